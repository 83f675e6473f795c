"""Fetches the libraries in a bundle's requirements.txt, as wheels for a host's platform.

pip would read each requirement's markers for this machine, and fetch what the host has already. So the requirements
are followed here, and pip is asked for one layer of them at a time.
"""

import posixpath
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib.metadata import Distribution, distributions
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from showring.bundle.archives import Files
from showring.bundle.limits import BadBundle
from showring.errors import printable
from showring.files import decode

REQUIREMENTS = "requirements.txt"
#: A host has loaded its own before it imports a bot, so no other version could take their place.
_ALWAYS_THE_HOSTS = {"showring", "showring-sdk", "grpcio", "msgspec", "protobuf", "typer"}
#: A second copy of onnxruntime, for C programs. With it, the library alone is over the default limit.
_NEVER_LOADED = "onnxruntime/capi/libonnxruntime.so*"
_PIP_OPTIONS = ("-i", "--index-url", "--extra-index-url", "--no-index", "-f", "--find-links", "--pre", "--trusted-host")


class Platform(NamedTuple):
    """A host's."""

    python: str
    machine: str
    glibc: str
    #: Versions, by name.
    libraries: Mapping[str, str]

    def needs(self, requirement: Requirement, extras: Sequence[str] = ()) -> bool:
        facts = {
            "os_name": "posix",
            "sys_platform": "linux",
            "platform_system": "Linux",
            "platform_machine": self.machine,
            "python_full_version": self.python,
            "python_version": self.python.rpartition(".")[0],
            "implementation_name": "cpython",
            "platform_python_implementation": "CPython",
        }
        marker = requirement.marker
        return not marker or any(marker.evaluate({**facts, "extra": extra}) for extra in ("", *extras))

    def pip_options(self) -> list[str]:
        newest = int(self.glibc.split(".")[1]) if self.glibc else 17
        tags = [*(f"manylinux_2_{minor}" for minor in range(newest, 4, -1)), "manylinux2014"]
        python = [f"--python-version={self.python}", "--implementation=cp", "--only-binary=:all:"]
        return [*python, *(f"--platform={tag}_{self.machine}" for tag in tags)]


def with_libraries(files: Files, host: Platform, folder: Path, tell: Callable[[str], None]) -> Files:
    """The files, and beside them each library that neither they nor the host have. Options' paths start at `folder`."""
    options: list[str] = []
    layer = [needed for needed in _read(files, REQUIREMENTS, options, ()) if host.needs(needed)]
    wanted: dict[str, SpecifierSet] = defaultdict(SpecifierSet)
    fetched: dict[str, Distribution] = {}
    followed: set[tuple[str, str, frozenset[str]]] = set()
    with TemporaryDirectory() as scratch:
        while layer:
            for needed in layer:
                wanted[_name(needed)] &= needed.specifier
            lacking = {
                name: f"{name} @ {needed.url}" if needed.url else f"{name}{wanted[name]}"
                for needed in layer
                if not _is_there(name := _name(needed), wanted[name], files, host, fetched)
            }
            if lacking:
                tell(f"Fetching {', '.join(lacking.values())} for the server's hosts")
                target = Path(scratch, str(len(list(Path(scratch).iterdir()))))
                _pip([*options, *host.pip_options(), f"--target={target}", *lacking.values()], folder)
                fetched |= {canonicalize_name(found.name): found for found in distributions(path=[str(target)])}
            asked, layer = layer, []
            for needed in asked:
                found = fetched.get(_name(needed))
                if found and (key := (found.name, found.version, frozenset(needed.extras))) not in followed:
                    followed.add(key)
                    layer += [r for r in map(Requirement, found.requires or ()) if host.needs(r, [*needed.extras])]
        return {name: data for found in fetched.values() for name, data in _files_of(found)} | dict(files)


def _name(requirement: Requirement) -> str:
    return canonicalize_name(requirement.name)


def _is_there(
    name: str, versions: SpecifierSet, files: Files, host: Platform, fetched: Mapping[str, Distribution]
) -> bool:
    module = name.replace("-", "_")
    own = re.compile(rf"{module}(-[^/]+\.dist-info/METADATA|/__init__\.py|\.py)", re.IGNORECASE)
    if name in _ALWAYS_THE_HOSTS or any(map(own.fullmatch, files)):
        return True
    version = fetched[name].version if name in fetched else host.libraries.get(name)
    return version is not None and versions.contains(version, prereleases=True)


def _read(files: Files, name: str, options: list[str], within: tuple[str, ...]) -> Iterator[Requirement]:
    if name not in files or name in within:
        raise BadBundle(f"{within[-1]} includes {printable(name)}, which is not in the bundle or includes it in turn")
    for line in re.sub(r"\\\r?\n", " ", decode(files[name], name)).splitlines():
        line = re.sub(r"(^|\s)#.*|\s--hash[= ]\S+", "", line).strip()
        option, value = [*re.split(r"[\s=]+", line, maxsplit=1), ""][:2]
        if option in ("-r", "--requirement"):
            included = posixpath.normpath(posixpath.join(posixpath.dirname(name), value))
            yield from _read(files, included, options, (*within, name))
        elif option in _PIP_OPTIONS:
            options += [option, *shlex.split(value)[:1]]
        elif line:
            yield _requirement(line, name)


def _requirement(line: str, file: str) -> Requirement:
    refusal = BadBundle(
        f'{file}: "{printable(line)}" can\'t be fetched; name a library, as in "numpy>=2", or copy it in'
    )
    try:
        requirement = Requirement(line)
    except InvalidRequirement as error:
        raise refusal from error
    is_source = requirement.url and not requirement.url.partition("#")[0].endswith(".whl")
    if is_source and _name(requirement) not in _ALWAYS_THE_HOSTS:
        raise refusal
    return requirement


def _pip(arguments: list[str], folder: Path) -> None:
    quietly = ["--quiet", "--disable-pip-version-check", "--no-deps", "--no-compile", "--no-input"]
    command = [sys.executable, "-P", "-m", "pip", "install", *quietly, *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode:
        cause = printable(done.stderr.strip().rpartition("\n")[2].removeprefix("ERROR: "), 400)
        raise BadBundle(f"a library in {REQUIREMENTS} can't be fetched as a wheel for the server's hosts: {cause}")


def _files_of(library: Distribution) -> Iterator[tuple[str, bytes]]:
    """Less its commands, and its RECORD, which lists them."""
    for path in library.files or ():
        if ".." not in path.parts and path.name != "RECORD" and not path.match(_NEVER_LOADED):
            yield path.as_posix(), path.read_binary()
