"""The kinds of match, and the stages of one."""

from enum import StrEnum


class MatchKind(StrEnum):
    LADDER = "ladder"
    TOURNAMENT = "event"
    TRIAL = "trial"
    CHALLENGE = "challenge"


class Status(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    #: Over, and waiting for the rating task. Users see it as finished.
    PLAYED = "played"
    FINISHED = "finished"
    VOID = "void"

    @property
    def shown(self) -> str:
        return (Status.FINISHED if self is Status.PLAYED else self).value


OPEN = (Status.QUEUED, Status.RUNNING)
UNSETTLED = (*OPEN, Status.PLAYED)
DECIDED = (Status.PLAYED, Status.FINISHED)
