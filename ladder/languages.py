"""The languages that a host looks for, and what hosts offer an uploaded bot."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple, Self

import msgspec

from ladder.errors import NotNow
from showring.bundle.manifest import Manifest


class Language(NamedTuple):
    title: str
    #: A host has the language if it has the first.
    programs: tuple[str, ...]
    #: What makes it print its version.
    asking: tuple[str, ...] = ()


LANGUAGES = {
    "python": Language("Python", ("python", "python3")),
    "cpp": Language("C++", ("g++", "c++", "clang++")),
    "rust": Language("Rust", ("rustc", "cargo")),
    "go": Language("Go", ("go",), ("go", "version")),
    "java": Language("Java", ("javac", "java"), ("java", "--version")),  # javac is slow to start
    "node": Language("Node", ("node",)),
    "c": Language("C", ("gcc", "cc", "clang")),
    "shell": Language("Shell", ("bash",)),
    "csharp": Language("C#", ("mcs", "mono", "dotnet")),
    "haskell": Language("Haskell", ("ghc",)),
    "lua": Language("Lua", ("lua", "luajit"), ("lua", "-v")),
    "ocaml": Language("OCaml", ("ocaml", "ocamlopt")),
    "ruby": Language("Ruby", ("ruby",)),
}
#: Any other program may be on a host too, and a trial finds out.
KNOWN_PROGRAMS = {"make", "cmake", *(program for language in LANGUAGES.values() for program in language.programs)}


class Offer(msgspec.Struct):
    """What a host has. Languages and Python's libraries are given with their versions."""

    languages: dict[str, str] = {}
    libraries: dict[str, str] = {}
    programs: set[str] = set()
    #: As in "x86_64", and "2.36" for its C library.
    machine: str = ""
    glibc: str = ""

    @classmethod
    def common_to(cls, offers: Sequence[Self]) -> Self:
        """What a bot can count on, whichever host runs it. Hosts should be alike; versions are the first one's."""
        if not offers:
            return cls()
        first = offers[0]
        return cls(
            {name: version for name, version in first.languages.items() if all(name in o.languages for o in offers)},
            {name: version for name, version in first.libraries.items() if all(name in o.libraries for o in offers)},
            first.programs.intersection(*(offer.programs for offer in offers)),
            first.machine,
            first.glibc,
        )

    def check_has(self, manifest: Manifest, own_files: Collection[str]) -> None:
        """Refuse a bot that is built or started with a program that is known to be missing."""
        steps = [step.split() for step in re.split(r"[;&|\n]", manifest.build or "")]
        for program, *_ in filter(None, [*steps, manifest.program]):
            if self.programs and program in KNOWN_PROGRAMS - self.programs and program not in own_files:
                of = "".join(f" ({each.title})" for each in LANGUAGES.values() if program in each.programs)
                titles = ", ".join(LANGUAGES[name].title for name in self.languages if name in LANGUAGES)
                raise NotNow(f"this server's hosts have no {program}{of}; they have {titles}; `showring connect` works")
