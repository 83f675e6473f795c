"""Turns the BOT of a command line into a class: a house bot's name, a folder, `path.py[:Class]` or `module:Class`."""

import inspect
import re
import sys
from ast import literal_eval
from collections.abc import Mapping
from hashlib import sha256
from importlib import import_module
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from traceback import extract_tb
from types import ModuleType

from showring.bot import Bot
from showring.bots import HOUSE_BOTS
from showring.bundle.manifest import MAIN_FILE, MANIFEST, Manifest, manifest_in
from showring.errors import ShowringError, suggest


class BadBot(ShowringError):
    """A bot can't be found or imported."""


def load_bot(spec: str) -> type[Bot]:
    if house := HOUSE_BOTS.get(spec.removeprefix("house/")):
        return house
    manifest = manifest_of(spec)
    if manifest.command:
        raise BadBot("that folder's program dials in by itself; run it with SHOWRING_SERVER and SHOWRING_TOKEN set")
    if manifest.run:
        raise BadBot(f"{spec} is a program of its own, and only a Python bot will do here")
    if Path(spec).is_dir():
        sys.path.insert(0, str(Path(spec).resolve()))
        named = manifest.bot or MAIN_FILE
        spec = str(Path(spec, named)) if named.partition(":")[0].lower().endswith(".py") else named
    source, _, class_name = spec.rpartition(":")
    if not source or not class_name.isidentifier():  # no class is named; the colon may be a Windows drive's
        source, class_name = spec, ""
    path = Path(source)
    if path.suffix.lower() == ".py":
        if not path.is_file():
            raise BadBot(f"{path}: no such file")
    elif not class_name:
        raise BadBot(
            f'unknown bot "{spec}": give path.py, module:Class, a folder or a house bot; {suggest(spec, HOUSE_BOTS)}'
        )
    try:
        module = _import_file(path) if path.suffix.lower() == ".py" else _import_module(source)
    except (Exception, SystemExit) as error:
        raise BadBot(f"{source} doesn't import: {_one_line(error)}") from error
    return _bot_in(module, source, class_name)


def split_parameters(spec: str) -> tuple[str, dict[str, str]]:
    """From `bot.py,k=3,style=bold`, the bot and its parameters."""
    bot, *pairs = [spec] if Path(spec).exists() else re.split(r",(?=\w+=)", spec)
    return bot, dict(pair.split("=", 1) for pair in pairs)


def with_parameters(bot: type[Bot], parameters: Mapping[str, str]) -> type[Bot]:
    """A subclass with other values for some of the class's attributes."""
    known = [name for name in dir(bot) if not (name.startswith("_") or callable(getattr(bot, name)))]
    values: dict[str, object] = {}
    for name, text in parameters.items():
        if name not in known:
            raise BadBot(f'{bot.__name__} has no class attribute "{name}" to set; give it one, as in `{name} = 1`')
        try:
            values[name] = text if isinstance(getattr(bot, name), str) else literal_eval(text)
        except (ValueError, SyntaxError) as error:
            raise BadBot(f'{name} needs a Python value, such as {getattr(bot, name)!r}, not "{text}"') from error
    return type(bot.__name__, (bot,), values) if values else bot


def manifest_of(spec: str) -> Manifest:
    """An empty one, unless the bot is a folder that has its own."""
    return Manifest() if spec in HOUSE_BOTS else manifest_in(Path(spec))


def source_label(bot: type[Bot]) -> str:
    """A version label that changes when the bot's file does."""
    source = Path(inspect.getfile(bot)).read_bytes().replace(b"\r\n", b"\n")
    return sha256(bot.__name__.encode() + source).hexdigest()[:10]


def _import_file(path: Path) -> ModuleType:
    path = path.resolve()
    # Named by its whole path, since two versions of a bot are often both called bot.py.
    name = f"showring_bot_{sha256(bytes(path)).hexdigest()[:12]}"
    if name in sys.modules:
        return sys.modules[name]
    loader = SourceFileLoader(name, str(path))
    spec = spec_from_loader(name, loader)
    assert spec
    module = sys.modules[name] = module_from_spec(spec)
    _prefer_folder(path.parent)
    try:
        loader.exec_module(module)
    except BaseException:
        del sys.modules[name]
        raise
    return module


_bot_folders: set[Path] = set()


def _prefer_folder(folder: Path) -> None:
    """Let a bot import the files beside it, even where an earlier bot had files of the same names."""
    for name, module in list(sys.modules.items()):
        top, file = name.partition(".")[0], getattr(module, "__file__", None)
        clashes = file and ((folder / f"{top}.py").exists() or (folder / top / "__init__.py").exists())
        if clashes and any(
            Path(str(file)).is_relative_to(other / top) or file == str(other / f"{top}.py")
            for other in _bot_folders - {folder}
        ):
            del sys.modules[name]
    _bot_folders.add(folder)
    sys.path.insert(0, str(folder))


def _import_module(name: str) -> ModuleType:
    sys.path.insert(0, str(Path.cwd()))
    return import_module(name)


def _one_line(error: BaseException) -> str:
    if isinstance(error, SyntaxError):
        return f"{type(error).__name__}: {error.msg} (line {error.lineno})"
    frames = [frame for frame in extract_tb(error.__traceback__) if frame.name == "<module>"]
    where = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {' '.join(str(error).split())}{where}"


def _bot_in(module: ModuleType, source: str, class_name: str) -> type[Bot]:
    bots = {
        name: value
        for name, value in vars(module).items()
        if inspect.isclass(value) and issubclass(value, Bot) and not inspect.isabstract(value)
    }
    if class_name:
        if class_name not in bots:
            raise BadBot(f'{source} has no Bot called "{class_name}"; {suggest(class_name, bots)}')
        return bots[class_name]
    own = [name for name, bot in bots.items() if bot.__module__ == module.__name__] or list(bots)
    if not own:
        raise BadBot(f"{source} has no bot: define a subclass of showring.Bot with an act method")
    if len(own) > 1:
        advice = f'name one, as in {source}:{own[-1]}, or for an upload with bot = "..." in {MANIFEST}'
        raise BadBot(f"{source} has several bots ({', '.join(own)}); {advice}")
    return bots[own[0]]
