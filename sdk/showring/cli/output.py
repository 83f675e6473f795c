"""What commands print. Users' text is never read as markup."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from time import monotonic

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

out = Console(markup=False, highlight=False, emoji=False)
#: For progress and remarks, which must stay out of JSON and CSV.
err = Console(markup=False, highlight=False, emoji=False, stderr=True, soft_wrap=True)


PROGRESS_SECONDS = 2
#: A shell's status for a command that Ctrl-C ended.
INTERRUPTED = 130


def print_json(value: object) -> None:
    print(json.dumps(value), flush=True)


def report(as_json: bool, value: object, text: str) -> None:
    print(json.dumps(value) if as_json else text, flush=True)


@contextmanager
def printing_aside() -> Iterator[None]:
    """Send all that bots print to standard error, even from a child process or a C library, to leave JSON alone."""
    sys.stdout.flush()
    # The descriptor isn't put back, since C flushes its buffer there as the process ends.
    ours = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    try:
        yield
    finally:
        sys.stdout = ours


@contextmanager
def progress(first: str) -> Iterator[Callable[[str], None]]:
    """One line that changes, on a terminal. Elsewhere, a new line now and then."""
    printed_at = monotonic()

    def show(text: str) -> None:
        nonlocal printed_at
        if err.is_terminal:
            status.update(Text(text))
        elif monotonic() - printed_at > PROGRESS_SECONDS:
            printed_at = monotonic()
            err.print(text)

    with err.status(first) as status:
        yield show


def table(headers: Sequence[str], rows: Iterable[Sequence[object]], title: str | None = None) -> Table:
    """A table. A header that starts with ">" has its column set to the right."""
    drawn = Table(title=title and Text(title, "bold"), title_justify="left", box=box.SIMPLE_HEAD, show_edge=False)
    for header in headers:
        drawn.add_column(
            Text(header.removeprefix(">")), justify="right" if header.startswith(">") else "left", overflow="fold"
        )
    for row in rows:
        drawn.add_row(*(Text(str(cell)) for cell in row))
    return drawn
