"""Why the server refuses something. Each kind has its own gRPC and HTTP status."""

from showring.errors import ShowringError


class Outage(ShowringError):
    """Something that the server stands on is away for now. Trying again later will help."""


class Invalid(ShowringError):
    """The request makes no sense, whatever the state of the server."""


class NotFound(ShowringError):
    """No such account, bot, ladder or match."""


class AlreadyExists(ShowringError):
    """The name is taken."""


class NotNow(ShowringError):
    """The request is sound, but not in the state that things are in."""


class Unauthenticated(ShowringError):
    """The token is missing, wrong or revoked."""


class Denied(ShowringError):
    """The caller is known, and may not do this."""


class OverLimit(ShowringError):
    """A stated limit has been reached."""
