"""Runs a bot's `build` on this machine, when its files have changed."""

import hashlib
import subprocess
import sys
from pathlib import Path

from showring.bots.loading import BadBot
from showring.bundle.archives import paths_in
from showring.bundle.last_build import LastBuild, is_binary
from showring.bundle.manifest import manifest_in
from showring.errors import printable


def build_if_changed(folder: Path) -> None:
    if not (line := manifest_in(folder).build):
        return
    last, before = LastBuild.read(folder), _digests(folder)
    if last.files == before and _has_its_program(folder):
        return
    print(f"Building {folder}: {printable(line, 400)}", file=sys.stderr, flush=True)
    status = subprocess.call(line, shell=True, cwd=folder, stdin=subprocess.DEVNULL, stdout=sys.__stderr__)
    after = _digests(folder)
    changed = {name for name in after if after[name] != before.get(name)}
    made = (last.made & after.keys()) | {name for name in changed if name not in before or is_binary(folder / name)}
    # Source is noted as it was beforehand, so that an edit during the build brings another.
    files = {name: after[name] if name in made else before[name] for name in after}
    LastBuild({} if status else files, made).write(folder)
    if status:
        raise BadBot(f"the build of {folder} failed: `{printable(line)}` exited with status {status}")


def folder_label(folder: Path) -> str:
    """A version label that changes when the folder's source does."""
    made = LastBuild.read(folder).made
    source = sorted(item for item in _digests(folder).items() if item[0] not in made)
    return hashlib.sha256(repr(source).encode()).hexdigest()[:10]


def _has_its_program(folder: Path) -> bool:
    """It may be in a folder that isn't watched, such as Cargo's."""
    program = (manifest_in(folder).program or [""])[0]
    return "/" not in program or (folder / program).exists()


def _digests(folder: Path) -> dict[str, str]:
    found = {}
    for name, path in paths_in(folder):
        if path.is_file():
            with path.open("rb") as file:
                found[name] = hashlib.file_digest(file, "sha256").hexdigest()
    return found
