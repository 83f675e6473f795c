"""A bot's files as one zip: made from a file, a folder or another zip, and checked alike by client and server.

Everything happens in memory, so a bundle that is refused has written nothing.
"""

import codecs
import io
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from showring.bundle.manifest import MAIN_FILE, MANIFEST, Manifest, parse_manifest
from showring.errors import printable
from showring.files import BadFile

ARCHIVE_BYTES = 20 << 20
UNPACKED_BYTES = 100 << 20
MOST_FILES = 5_000
PATH_BYTES = 240

_LEFT_OUT = {
    *(".git", ".hg", ".idea", ".vscode", ".venv", "venv", ".env", "showring-data"),
    *("__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache"),
    *("__MACOSX", ".DS_Store", "Icon\r", "Thumbs.db", "desktop.ini"),
}
#: A folder that holds this file is a virtual environment, whatever its name.
_VENV_MARK, _MOST_VENVS = "pyvenv.cfg", 20
_ENTRY_MARK = b"PK\x01\x02"
_UTF8_FLAG, _ENCRYPTED_FLAG = 0x800, 0x1

Files = Mapping[str, bytes]


class BadBundle(BadFile):
    """These files can't be hosted."""


class _Member(NamedTuple):
    name: str
    is_plain: bool
    open: Callable[[], AbstractContextManager[IO[bytes]]]


def pack(path: Path) -> bytes:
    """The zip to upload. The same files always give the same zip."""
    if path.is_dir():
        files = _gather(_in_folder(path, ""))
    elif path.suffix.lower() == ".zip":
        with path.open("rb") as file:
            files = _read_zip(file)
    elif path.name.lower().endswith((".tar", ".gz", ".tgz", ".bz2", ".xz", ".7z", ".rar")):
        raise BadBundle(f"{path} is not a zip; unpack it, and submit the folder")
    else:
        files = _gather([_Member(path.name, stat.S_ISREG(path.stat().st_mode), partial(_open, path))])
    command_of(files)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name in sorted(files):
            archive.writestr(zipfile.ZipInfo(name), files[name], zipfile.ZIP_DEFLATED)
    check_size(packed.tell())
    return packed.getvalue()


def unpack(archive: bytes) -> Files:
    """An uploaded zip's files, by path."""
    check_size(len(archive))
    # Merely listing a zip of empty entries would take seconds. Folders are entries too, hence the slack.
    if archive.count(_ENTRY_MARK) > 4 * MOST_FILES:
        raise _too_many_files()
    return _read_zip(io.BytesIO(archive))


def check_size(archive_bytes: int) -> None:
    if archive_bytes > ARCHIVE_BYTES:
        raise BadBundle(f"a bundle may be {ARCHIVE_BYTES >> 20} MiB when zipped, and this is more")


def command_of(files: Files) -> list[str]:
    """What starts the bot, in the bundle's folder."""
    manifest = parse_manifest(files[MANIFEST]) if MANIFEST in files else Manifest()
    if command := manifest.command:
        if command[0] == "node" and _lacks_node_modules(files):
            raise BadBundle("package.json has dependencies, and there is no node_modules; run `npm install` first")
        return [f"./{command[0]}", *command[1:]] if command[0] in files else command
    if manifest.bot:
        spec = manifest.bot
    elif MAIN_FILE in files:
        spec = MAIN_FILE
    elif len(lone := _python_files(files)) == 1:
        spec = lone[0]
    elif len(files) == 1 and files[script := min(files)].startswith(b"#!"):
        return [f"./{script}"]
    else:
        raise BadBundle(f'nothing says what to run: add {MAIN_FILE}, or a {MANIFEST} with command = "..."')
    return ["python", "-P", "-m", "showring.hosted", spec]


def _python_files(files: Files) -> list[str]:
    """Those at the top, less any tests beside them."""
    names = [name for name in files if "/" not in name and name.lower().endswith(".py")]
    return [name for name in names if not name.startswith("test_")] or names


def _lacks_node_modules(files: Files) -> bool:
    has_dependencies = re.search(rb'"dependencies"\s*:\s*\{\s*"', files.get("package.json", b""))
    return bool(has_dependencies) and not any(name.startswith("node_modules/") for name in files)


def _in_folder(folder: Path, prefix: str) -> Iterator[_Member]:
    for entry in os.scandir(folder):
        name, path = prefix + entry.name, Path(entry)
        if not entry.is_dir(follow_symlinks=False):
            yield _Member(name, entry.is_file(follow_symlinks=False), partial(_open, path))
        elif _parts(name) and not (path / _VENV_MARK).exists():
            yield from _in_folder(path, f"{name}/")


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _read_zip(file: IO[bytes]) -> Files:
    try:
        with zipfile.ZipFile(file) as archive:
            return _gather(_in_zip(archive))
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OverflowError, NotImplementedError) as error:
        raise BadBundle(f"the zip is broken: {printable(str(error), 200) or 'it ends too soon'}") from error


def _in_zip(archive: zipfile.ZipFile) -> Iterator[_Member]:
    @contextmanager
    def opened(info: zipfile.ZipInfo) -> Iterator[IO[bytes]]:
        # With other methods, zipfile can't stop unpacking at a limit.
        if info.flag_bits & _ENCRYPTED_FLAG or info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise BadBundle("the zip has a password or an unusual compression; zip it plainly, or submit the folder")
        with archive.open(info) as file:
            yield file

    entries = [(_name_in_zip(info).replace("\\", "/"), info) for info in archive.infolist()]
    venvs = tuple(name.removesuffix(_VENV_MARK) for name, _ in entries if name.endswith(f"/{_VENV_MARK}"))[:_MOST_VENVS]
    for name, info in entries:
        kind = stat.S_IFMT(info.external_attr >> 16)
        if not (name.endswith("/") or kind == stat.S_IFDIR or name.startswith(venvs)):
            yield _Member(name, kind in (0, stat.S_IFREG), partial(opened, info))


def _name_in_zip(info: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8 without saying so."""
    try:
        return info.filename if info.flag_bits & _UTF8_FLAG else info.filename.encode("cp437").decode()
    except UnicodeError:
        return info.filename


def _gather(members: Iterable[_Member]) -> Files:
    files: dict[str, bytes] = {}
    room = UNPACKED_BYTES
    for member in members:
        if not (name := "/".join(_parts(member.name))):
            continue
        if not member.is_plain:
            raise BadBundle(f"{printable(name)} is a link or a special file; a bundle holds plain files only")
        if name in files:
            raise BadBundle(f"{printable(name)} is in the bundle twice")
        if len(files) == MOST_FILES:
            raise _too_many_files()
        with member.open() as file:
            data = file.read(room + 1)
        if (room := room - len(data)) < 0:
            raise BadBundle(f"a bundle may be {UNPACKED_BYTES >> 20} MiB when unpacked, and this is more")
        files[name] = _with_runnable_lines(name, data)
    if not files:
        raise BadBundle("there are no files to host")
    if both := files.keys() & {str(folder) for name in files for folder in PurePosixPath(name).parents}:
        raise BadBundle(f"{printable(min(both))} is both a file and a folder")
    while len({name.partition("/")[:2] for name in files}) == 1 and "/" in min(files):  # a wrapping folder
        files = {name.partition("/")[2]: data for name, data in files.items()}
    return files


def _parts(name: str) -> tuple[str, ...]:
    """A path's parts, or none if it is left out."""
    path = PurePosixPath(name.replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts or re.match(r"[A-Za-z]:", name):
        raise BadBundle(f"the path {printable(name)} leads out of the bundle")
    if _LEFT_OUT.intersection(path.parts) or path.name.startswith("._") or "node_modules/.bin/" in f"{path}/":
        return ()
    if len(name.encode(errors="replace")) > PATH_BYTES:
        raise BadBundle(f"the path {printable(name)} is over the limit of {PATH_BYTES} bytes")
    if any(unicodedata.category(char) in ("Cc", "Cs") for char in name):
        raise BadBundle(f"the path {printable(name)} has a control character, or is not UTF-8")
    return path.parts


def _with_runnable_lines(name: str, data: bytes) -> bytes:
    """Linux can't start a script that was saved with Windows's line ends or its byte order mark."""
    script = data.removeprefix(codecs.BOM_UTF8)
    if not (name.endswith(".sh") or script.startswith(b"#!")):
        return data
    # Where the first line ends plainly, a later CRLF may be data, as in a zipapp.
    return script.replace(b"\r\n", b"\n") if re.match(rb"[^\n]*\r\n", script) else script


def _too_many_files() -> BadBundle:
    return BadBundle(f"a bundle may hold {MOST_FILES:,} files, and this holds more")
