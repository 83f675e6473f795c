"""The bots that a local command names, in Python or not, made ready for the arena."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from showring.bots.loading import load_bot, manifest_of
from showring.games import Game
from showring.local.arena import BotMaker
from showring.local.building import build_if_changed
from showring.match import Clock


@contextmanager
def lined_up(
    specs: Iterable[str], game: Game, clock: Clock | None, *, build: bool = True
) -> Iterator[dict[str, BotMaker]]:
    """By spec. Programs run until the block ends, and with no clock are waited for however long they take."""
    makers: dict[str, BotMaker] = {}
    with ExitStack() as stack:
        for spec in dict.fromkeys(specs):
            if build:
                build_bot(spec)
            manifest = manifest_of(spec)
            if manifest.program:
                from showring.local.processes import Launcher  # only these need protobuf, which is slow to import
                from showring.local.program import GrpcProgram, LineProgram

                launcher = stack.enter_context(closing(Launcher(Path(spec), manifest.program)))
                program = (LineProgram if manifest.run else GrpcProgram)(launcher, game, clock)
                makers[spec] = stack.enter_context(closing(program))
                program.start()
            else:
                makers[spec] = load_bot(spec)
        yield makers


def build_bot(spec: str) -> None:
    if manifest_of(spec).build:
        build_if_changed(Path(spec))


def name_of(spec: str) -> str:
    """For a result, where "." would read badly."""
    return Path.cwd().name or spec if Path(spec) == Path() else spec
