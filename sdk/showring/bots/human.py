"""A person at the terminal."""

import sys

from showring.bot import Bot, Turn
from showring.errors import printable
from showring.games import IllegalAction

SHORT_LIST = 12


class Human(Bot):
    """Talks on standard error, which leaves standard output to the result."""

    def act(self, turn: Turn) -> str:
        _say(f"\n{turn.game.text(turn.view)}\n")
        legal = turn.legal_actions
        verbs = ", ".join(dict.fromkeys(action.split()[0] for action in legal))
        _say(_numbered(legal, legal) if len(legal) <= SHORT_LIST else f"{verbs}; such as {legal[0]}. ? lists them all.")
        while True:
            _say(f"seat {turn.seat}> ", end="")
            if not (line := sys.stdin.readline()):
                raise KeyboardInterrupt
            typed = " ".join(line.lower().split())
            if typed in legal:
                return typed
            if typed.isdecimal() and 1 <= int(typed[:9]) <= len(legal):
                return legal[int(typed[:9]) - 1]
            near = [action for action in legal if action.startswith(typed.removesuffix("?").strip())]
            _say(_numbered(near, legal) if near else _refusal(turn, typed))


def _numbered(shown: list[str], legal: list[str]) -> str:
    return "  ".join(f"[{legal.index(action) + 1}] {action}" for action in shown)


def _refusal(turn: Turn, typed: str) -> str:
    try:
        turn.sample_state().check(turn.seat, typed)
    except IllegalAction as refusal:
        return str(refusal)
    return f"{printable(typed)} is not legal"


def _say(text: str, end: str = "\n") -> None:
    print(text, end=end, file=sys.stderr, flush=True)
