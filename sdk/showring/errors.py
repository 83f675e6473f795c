"""The errors that are shown to people as they stand."""

import signal
from collections.abc import Iterable
from difflib import get_close_matches


class ShowringError(Exception):
    """A mistake that a user can mend. Its message is one line that says what happened and what to do."""


def suggest(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown word: the nearest known one, or else all of them."""
    choices = list(known)
    if near := get_close_matches(word.lower(), choices, n=1):
        return f'did you mean "{near[0]}"?'
    return f"choose from {', '.join(choices)}" if choices else "there are none"


def printable(text: str, longest: int = 80) -> str:
    """Somebody else's text, made fit to quote on one line of a terminal or a log."""
    shown = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text[:longest])
    return shown + "..." if len(text) > longest else shown


def exit_in_words(status: int) -> str:
    """A negative status is a signal, as `subprocess` gives it."""
    if -status in signal.valid_signals():
        return f"was ended by signal {-status} ({signal.strsignal(-status)})"
    return f"exited with status {status}"
