"""What a host and a supervisor tell each other, as one line of JSON each."""

from enum import StrEnum

import msgspec

from workers.hosting.limits import Limits

#: The bot's files, inside the folder in which a supervisor starts.
BUNDLE_FOLDER = "bot"


class Job(msgspec.Struct):
    command: list[str]
    speaks_lines: bool
    game: str
    name: str
    trial_seat: int | None
    server: str
    token: str
    tls_ca: str | None
    limits: Limits
    private: list[str]
    #: For a trial's openings: an encoded Welcome, and a MatchStarted with the setup and the players.
    trial: bytes = b""


class News(StrEnum):
    OUTPUT = "output"
    BOT_FAULT = "bot fault"
    HOST_FAULT = "host fault"


class Message(msgspec.Struct):
    news: News
    text: str
    #: 0 if the supervisor knows of none.
    match_id: int = 0
