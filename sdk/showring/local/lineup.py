"""The bots that a local command names, in Python or not, made ready for the arena."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, chdir, closing, contextmanager
from pathlib import Path

from showring.bots import HOUSE_BOTS
from showring.bots.loading import load_bot, manifest_of, split_parameters, with_parameters
from showring.games import Game
from showring.local.arena import BotMaker
from showring.local.building import build_if_changed
from showring.local.own_process import OwnProcess
from showring.match import Clock


@contextmanager
def lined_up(
    specs: Iterable[str], game: Game, clock: Clock | None, *, build: bool = True
) -> Iterator[dict[str, BotMaker]]:
    """By spec. Programs run until the block ends, and with no clock are waited for however long they take.

    With no clock there must be only one bot. If it is in Python it runs in this process, where pdb can reach it.
    """
    makers: dict[str, BotMaker] = {}
    with ExitStack() as stack:
        for spec in dict.fromkeys(specs):
            if build:
                build_bot(spec)
            bot, parameters = split_parameters(spec)
            manifest, is_folder = manifest_of(bot), Path(bot).is_dir() and bot.removeprefix("house/") not in HOUSE_BOTS
            if manifest.program:
                from showring.local.processes import Launcher  # only these need protobuf, which is slow to import
                from showring.local.program import GrpcProgram, LineProgram

                launcher = stack.enter_context(
                    closing(Launcher(Path(bot), [*manifest.program, *map("=".join, parameters.items())]))
                )
                program = (LineProgram if manifest.run else GrpcProgram)(launcher, game, clock)
                makers[spec] = stack.enter_context(closing(program))
                program.start()
            elif is_folder and clock:
                makers[spec] = process = stack.enter_context(closing(OwnProcess(Path(bot), parameters)))
                process.launch()
            else:
                if is_folder:
                    stack.enter_context(chdir(bot := str(Path(bot).resolve())))
                makers[spec] = with_parameters(load_bot(bot), parameters)
        for maker in makers.values():
            if isinstance(maker, OwnProcess):
                maker.start()
        yield makers


def build_bot(spec: str) -> None:
    if manifest_of(bot := split_parameters(spec)[0]).build:
        build_if_changed(Path(bot))


def name_of(spec: str) -> str:
    """For a result, where "." would read badly."""
    return Path.cwd().name or spec if Path(spec) == Path() else spec
