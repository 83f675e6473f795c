"""What a bot can see of the host's files: programs, libraries and the SDK, all read-only."""

import shutil
import site
import sys
from collections.abc import Sequence
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path

from showring.games.catalogue import ENTRY_POINT_GROUP

_SYSTEM = (
    *("bin", "lib", "lib64", "usr/bin", "usr/include", "usr/lib", "usr/lib64", "usr/libexec", "usr/share"),
    *("etc/alternatives", "etc/ld.so.cache"),
)
#: Debian's Java links to its settings here.
_JAVA_SETTINGS = "etc/java-*-openjdk"
_PATH = "/usr/bin:/bin"
_PROGRAMS, _PACKAGES, _SITES = Path("/runtime/bin"), Path("/runtime/packages"), Path("/runtime/sites")


class Runtime:
    """A checkout, a venv and a home folder are never shown whole, since any of them may hold the server's secrets."""

    def __init__(self) -> None:
        python, node = Path(sys.executable).resolve(), shutil.which("node")
        if python.is_relative_to(sys.prefix) and sys.prefix != sys.base_prefix:  # a venv made with --copies
            python = Path(sys.base_prefix, "bin", f"python3.{sys.version_info.minor}").resolve()
        self.programs = {"python": python, "python3": python, **({"node": Path(node).resolve()} if node else {})}
        # These stay at their own paths, by which they find their libraries.
        shown = [Path("/", name) for name in _SYSTEM] + sorted(Path("/").glob(_JAVA_SETTINGS))
        shown += [path for program in self.programs.values() for path in (program, program.parents[1] / "lib")]
        self._sources = {path: path for path in shown if path.exists()}
        sites = [*site.getsitepackages(), *([site.getusersitepackages()] if site.ENABLE_USER_SITE else [])]
        self._sites = {_SITES / str(place): Path(path) for place, path in enumerate(sites) if Path(path).is_dir()}
        self._sources |= self._sites | {_PACKAGES / path.name: path for path in _own_packages()}

    @property
    def sites(self) -> list[Path]:
        """The host's folders of Python packages."""
        return [*self._sites.values()]

    def find(self, program: str) -> Path | None:
        """What a bot would run by this name, if anything."""
        found = self.programs.get(program) or shutil.which(program, path=_PATH)
        is_shown = found and any(Path(found).resolve().is_relative_to(source) for source in self._sources)
        return Path(found) if found and is_shown else None

    @property
    def environment(self) -> dict[str, str]:
        return {"PATH": f"{_PROGRAMS}:{_PATH}", "PYTHONPATH": ":".join(map(str, [_PACKAGES, *self._sites]))}

    def mounts(self, private: Sequence[Path]) -> list[object]:
        """bubblewrap's arguments. A private folder inside one that is shown is covered over."""
        arguments: list[object] = []
        for inside, source in self._sources.items():
            if not any(parent in self._sources for parent in inside.parents):
                # Made by hand, a parent is open to the bot's user even where the real one, such as /root, is not.
                arguments += ["--dir", inside.parent, "--ro-bind", source, inside]
        for inside, source in self._sources.items():
            for folder in (path.resolve() for path in private if path.is_dir()):
                if folder.is_relative_to(source.resolve()):
                    covered = inside / folder.relative_to(source.resolve())
                    arguments += ["--tmpfs", covered, "--remount-ro", covered]
        for name, program in self.programs.items():
            arguments += ["--dir", _PROGRAMS, "--symlink", program, _PROGRAMS / name]
        return arguments


def _own_packages() -> list[Path]:
    """The SDK and plugged-in games, which an editable install keeps outside site-packages."""
    names = {"showring", *(entry.module.partition(".")[0] for entry in entry_points(group=ENTRY_POINT_GROUP))}
    specs = filter(None, map(find_spec, sorted(names)))
    return [Path(next(iter(spec.submodule_search_locations or [str(spec.origin)]))) for spec in specs]
