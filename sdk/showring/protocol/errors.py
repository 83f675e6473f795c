"""Why a stream is ended."""

from showring.errors import ShowringError

#: Trailing metadata that tells a server's own UNAVAILABLE from one that the network caused.
OWN_REFUSAL = ("showring-refusal", "1")


class StreamError(ShowringError):
    """The bot broke the protocol."""

    #: The name of its gRPC status.
    status = "INVALID_ARGUMENT"


class TooMuch(StreamError):
    """The bot went past a stated limit."""

    status = "RESOURCE_EXHAUSTED"


class Revoked(StreamError):
    status = "UNAUTHENTICATED"


class Replaced(StreamError):
    status = "ABORTED"

    def __init__(self) -> None:
        super().__init__("a newer stream has taken over this bot; run one copy of it, or give each its own name")


class ComeBack(StreamError):
    """Another stream will mend it."""

    status = "UNAVAILABLE"


class Silent(ComeBack):
    """Nothing has come from the bot for too long."""
