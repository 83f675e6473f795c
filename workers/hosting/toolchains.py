"""Finds the languages and libraries that a bot would have in this host's sandbox."""

import platform
import re
import subprocess
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from ladder.languages import KNOWN_PROGRAMS, LANGUAGES, Offer
from workers.hosting.runtime import Runtime

ASKING_SECONDS = 10


def find() -> Offer:
    """This runs no program, so that a server starts quickly. Of the languages, only Python has its version yet."""
    runtime = Runtime()
    programs = {program for program in KNOWN_PROGRAMS if runtime.find(program)}
    languages = {name: "" for name, language in LANGUAGES.items() if language.programs[0] in programs}
    languages["python"] = platform.python_version()
    return Offer(languages, _libraries(runtime), programs, platform.machine(), platform.libc_ver()[1])


def with_versions(offer: Offer) -> Offer:
    runtime = Runtime()
    return replace(offer, languages={name: known or _version(runtime, name) for name, known in offer.languages.items()})


def _version(runtime: Runtime, name: str) -> str:
    program, *arguments = LANGUAGES[name].asking or (LANGUAGES[name].programs[0], "--version")
    with suppress(OSError, subprocess.SubprocessError):
        said = subprocess.check_output(
            [program, *arguments], executable=runtime.find(program), cwd="/", env={}, timeout=ASKING_SECONDS
        )
        return next((found.decode() for found in re.findall(rb"\d+\.\d+(?:\.\d+)?", said)), "")
    return ""


def _libraries(runtime: Runtime) -> dict[str, str]:
    installed: list[Path] = [path for site in reversed(runtime.sites) for path in site.glob("*-*.dist-info")]
    named = (path.name.removesuffix(".dist-info").rpartition("-") for path in installed)
    return dict(sorted({re.sub(r"[-_.]+", "-", name).lower(): version for name, _, version in named}.items()))
