"""A bot's files as one zip: made from a file, a folder or another zip, and checked alike by client and server.

Everything happens in memory, so a bundle that is refused has written nothing.
"""

import codecs
import io
import os
import re
import stat
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple, cast

from showring.bundle.last_build import NOTE, LastBuild, is_binary
from showring.bundle.limits import DEFAULT_LIMITS, BadBundle, BundleLimits
from showring.bundle.manifest import MAIN_FILE, MANIFEST, manifest_in
from showring.errors import printable

PATH_BYTES = 240

_LEFT_OUT = {
    *(".git", ".hg", ".idea", ".vscode", ".venv", "venv", ".env", "showring-data", NOTE),
    *("__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache"),
    *("__MACOSX", ".DS_Store", "Icon\r", "Thumbs.db", "desktop.ini"),
}
#: A folder that holds this file is a virtual environment, whatever its name.
_VENV_MARK, _MOST_VENVS = "pyvenv.cfg", 20
#: A folder that holds this file is a build tool's own, such as Cargo's `target`.
_CACHE_MARK = "CACHEDIR.TAG"
_OTHER_ARCHIVES = (".tar", ".gz", ".tgz", ".bz2", ".xz", ".7z", ".rar")
_ENTRY_MARK = b"PK\x01\x02"
_UTF8_FLAG, _ENCRYPTED_FLAG = 0x800, 0x1

Files = Mapping[str, bytes]


class _Member(NamedTuple):
    name: str
    is_plain: bool
    size: int
    open: Callable[[], AbstractContextManager[IO[bytes]]]


def collect(path: Path, limits: BundleLimits = DEFAULT_LIMITS) -> Files:
    """The files to upload, from a file, a folder or a zip."""
    if path.is_dir():
        # What was compiled here may not run on a host, which builds its own.
        made = LastBuild.read(path).made if manifest_in(path).build else set()
        sources = ((name, file) for name, file in paths_in(path) if not (name in made and is_binary(file)))
        files = _gather((_on_disk(name, file, file.lstat()) for name, file in sources), limits)
    elif path.suffix.lower() == ".zip":
        with path.open("rb") as file:
            files = _read_zip(file, limits)
    elif path.name.lower().endswith(_OTHER_ARCHIVES):
        raise BadBundle(f"{path} is not a zip; unpack it, and submit the folder")
    else:
        files = _gather([_on_disk(path.name, path, path.stat())], limits)
    command_of(files)
    return files


def collect_sent(sent: Files, limits: BundleLimits) -> Files:
    """The same, from what a browser sends: one zip, or some files."""
    lone = min(sent) if len(sent) == 1 else ""
    if lone.lower().endswith(".zip"):
        return unpack(sent[lone], limits)
    if lone.lower().endswith(_OTHER_ARCHIVES):
        raise BadBundle(f"{printable(lone)} is not a zip; unpack it, and zip the folder")
    return _gather((_Member(name, True, len(data), partial(io.BytesIO, data)) for name, data in sent.items()), limits)


def pack(path: Path) -> bytes:
    return zip_up(collect(path))


def zip_up(files: Files, limits: BundleLimits = DEFAULT_LIMITS) -> bytes:
    """The same files always give the same zip."""
    limits.check_unpacked({name: len(data) for name, data in files.items()})
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name in sorted(files):
            archive.writestr(zipfile.ZipInfo(name), files[name], zipfile.ZIP_DEFLATED)
    limits.check_zipped(packed.tell(), {info.filename: info.compress_size for info in archive.infolist()})
    return packed.getvalue()


def unpack(archive: bytes, limits: BundleLimits = DEFAULT_LIMITS) -> Files:
    """An uploaded zip's files, by path."""
    limits.check_upload(len(archive))
    # Merely listing a zip of empty entries would take seconds. Folders are entries too, hence the slack.
    if archive.count(_ENTRY_MARK) > 4 * max(limits.files, DEFAULT_LIMITS.files):
        raise BadBundle(f"a bundle may hold {limits.files:,} files, and this holds more")
    return _read_zip(io.BytesIO(archive), limits)


def read_tar(file: IO[bytes], limits: BundleLimits) -> Files:
    """The files of a plain tar, as a host takes them out of a build."""
    file.seek(0)
    try:
        with tarfile.open(fileobj=file, mode="r:") as tar:
            opened = cast(Callable[[tarfile.TarInfo], IO[bytes]], tar.extractfile)
            members = (_Member(i.name, i.isfile(), i.size, partial(opened, i)) for i in tar if not i.isdir())
            return _gather(members, limits)
    except (tarfile.TarError, ValueError) as error:
        raise BadBundle(f"the files can't be read: {printable(str(error), 200)}") from error


def paths_in(folder: Path) -> Iterator[tuple[str, Path]]:
    """All but its clutter, each with its name in a bundle."""
    return _in_folder(folder, "", (_VENV_MARK, _CACHE_MARK) if manifest_in(folder).build else (_VENV_MARK,))


def command_of(files: Files) -> list[str]:
    """What starts the bot, in the bundle's folder."""
    manifest = manifest_in(files)
    if command := manifest.program:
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
        raise BadBundle(f'nothing says what to run: add {MAIN_FILE}, or a {MANIFEST} with run = "..."')
    return ["python", "-P", "-m", "showring.hosted", spec]


def _python_files(files: Files) -> list[str]:
    """Those at the top, less any tests beside them."""
    names = [name for name in files if "/" not in name and name.lower().endswith(".py")]
    return [name for name in names if not name.startswith("test_")] or names


def _lacks_node_modules(files: Files) -> bool:
    has_dependencies = re.search(rb'"dependencies"\s*:\s*\{\s*"', files.get("package.json", b""))
    return bool(has_dependencies) and not any(name.startswith("node_modules/") for name in files)


def _in_folder(folder: Path, prefix: str, marks: tuple[str, ...]) -> Iterator[tuple[str, Path]]:
    for entry in os.scandir(folder):
        name, path = prefix + entry.name, Path(entry)
        if not _parts(name):
            continue
        if not entry.is_dir(follow_symlinks=False):
            yield name, path
        elif not any((path / mark).exists() for mark in marks):
            yield from _in_folder(path, f"{name}/", marks)


def _on_disk(name: str, path: Path, facts: os.stat_result) -> _Member:
    return _Member(name, stat.S_ISREG(facts.st_mode), facts.st_size, lambda: path.open("rb"))


def _read_zip(file: IO[bytes], limits: BundleLimits) -> Files:
    try:
        with zipfile.ZipFile(file) as archive:
            return _gather(_in_zip(archive), limits)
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
            yield _Member(name, kind in (0, stat.S_IFREG), info.file_size, partial(opened, info))


def _name_in_zip(info: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8 without saying so."""
    try:
        return info.filename if info.flag_bits & _UTF8_FLAG else info.filename.encode("cp437").decode()
    except UnicodeError:
        return info.filename


def _gather(members: Iterable[_Member], limits: BundleLimits) -> Files:
    kept: dict[str, _Member] = {}
    for member in members:
        if not (name := "/".join(_parts(member.name))):
            continue
        if not member.is_plain:
            raise BadBundle(f"{printable(name)} is a link or a special file; a bundle holds plain files only")
        if name in kept:
            raise BadBundle(f"{printable(name)} is in the bundle twice")
        kept[name] = member
        limits.check_count(kept)
    limits.check_unpacked({name: member.size for name, member in kept.items()})
    files = {}
    for name, member in kept.items():
        with member.open() as file:  # a zip that understates a size fails its checksum
            files[name] = _with_runnable_lines(name, file.read(member.size + 1))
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
