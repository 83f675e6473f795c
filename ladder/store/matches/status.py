"""The kinds of match, and the stages of one."""

from enum import StrEnum


class MatchKind(StrEnum):
    LADDER = "ladder"
    TOURNAMENT = "event"
    TRIAL = "trial"
    CHALLENGE = "challenge"
    #: A person against a bot, in a browser.
    CASUAL = "casual"
    #: A team against one of its competition's baselines, for its grade.
    BASELINE = "baseline"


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


#: These are in no public list of matches.
UNLISTED = (MatchKind.TRIAL, MatchKind.CASUAL)
OPEN = (Status.QUEUED, Status.RUNNING)
UNSETTLED = (*OPEN, Status.PLAYED)
DECIDED = (Status.PLAYED, Status.FINISHED)
