"""Shows an author what went wrong in their bot, and none of our own code."""

import sys
from pathlib import Path
from traceback import TracebackException

from showring.bot import Bot, Turn
from showring.games import Outcome

_SDK_FOLDER = str(Path(__file__).parents[1])


class CrashedElsewhere(Exception):
    """A bot in another process raised. The text is its author's traceback."""


def answer_of(bot: Bot, turn: Turn) -> str:
    action = bot.act(turn)
    if not isinstance(action, str):
        raise TypeError(f"{type(bot).__name__}.act returned {action!r:.60}; it must return one of turn.legal_actions")
    return action


def say_goodbye(bot: Bot, outcome: Outcome | None) -> None:
    """The result stands, whatever the bot does with it."""
    try:
        bot.on_match_end(outcome)
    except (Exception, SystemExit) as error:
        print(f"Your bot raised in on_match_end:\n{authors_traceback(error)}", end="", file=sys.stderr, flush=True)


def authors_traceback(error: BaseException) -> str:
    """The traceback from the first frame that is the author's."""
    if isinstance(error, CrashedElsewhere):
        return str(error)
    trace = TracebackException.from_exception(error)
    while trace.stack and trace.stack[0].filename.startswith((_SDK_FOLDER, "<frozen")):
        del trace.stack[0]
    return "".join(trace.format())


def report_crash(error: BaseException, match: str, seat: int) -> None:
    sys.stderr.write(f"Your bot raised in match {match}, and forfeits seat {seat}:\n{authors_traceback(error)}")
    sys.stderr.flush()
