"""`make bench`, or python -m benchmarks.speed [PART...] [--comprl PYTHON]."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from benchmarks.speed import crowds, growth, moves, overheads
from benchmarks.speed.run import Run

PARTS: dict[str, Callable[[Run], None]] = {
    part.__name__: part
    for part in (
        *(moves.throughput, moves.latency, moves.local),
        *(crowds.crowd, crowds.hosted, crowds.viewers),
        *(growth.lists, growth.refit, growth.neighbours),
        *(overheads.idle, overheads.command),
    )
}


def main(
    parts: Annotated[list[str] | None, typer.Argument(help=", ".join(PARTS))] = None,
    rounds: int = 3,
    seconds: float = 8,
    peers: Path = Path(".venv/peers/bin/python"),
    comprl: Annotated[Path | None, typer.Option(help="A Python that has comprl installed.")] = None,
    bots: Annotated[int, typer.Option(help="The size of the crowd.")] = 10_000,
) -> None:
    for name in parts or PARTS:
        with TemporaryDirectory(prefix="showring-bench-") as folder:
            PARTS[name](Run(rounds, seconds, Path(folder), peers, comprl, bots))


if __name__ == "__main__":
    typer.run(main)
