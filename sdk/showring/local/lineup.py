"""The bots that a local command names, in Python or not, made ready for the arena."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from showring.bots.loading import load_bot, manifest_of
from showring.games import Game
from showring.local.arena import BotMaker
from showring.match import Clock


@contextmanager
def lined_up(specs: Iterable[str], game: Game, clock: Clock | None) -> Iterator[dict[str, BotMaker]]:
    """By spec. Programs run until the block ends, and with no clock are waited for however long they take."""
    makers: dict[str, BotMaker] = {}
    with ExitStack() as stack:
        for spec in dict.fromkeys(specs):
            if command := manifest_of(spec).command:
                from showring.local.program import Program  # only these need gRPC, which is slow to import

                makers[spec] = program = stack.enter_context(closing(Program(Path(spec), command, game, clock)))
                program.start()
            else:
                makers[spec] = load_bot(spec)
        yield makers


def name_of(spec: str) -> str:
    """For a result, where "." would read badly."""
    return Path.cwd().name or spec if Path(spec) == Path() else spec
