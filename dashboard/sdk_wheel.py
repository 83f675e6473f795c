"""The SDK as a wheel, made from the `showring` package that this server runs, so that the two always match."""

import base64
import hashlib
import io
import tomllib
import zipfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import showring

#: The file is a link to sdk/pyproject.toml, so that an installed server has it too.
_PROJECT: dict[str, Any] = tomllib.loads(Path(__file__).with_name("sdk-project.toml").read_text("utf-8"))["project"]
VERSION: str = _PROJECT["version"]
_STEM = f"{_PROJECT['name'].replace('-', '_')}-{VERSION}"
FILE_NAME = f"{_STEM}-py3-none-any.whl"


@cache
def wheel() -> bytes:
    """Every dashboard of one release makes the same bytes."""
    package = Path(showring.__file__).parent
    files = {
        path.relative_to(package.parent).as_posix(): path.read_bytes()
        for path in sorted(package.rglob("*"))
        if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in path.relative_to(package).parts)
    }
    about = {
        "METADATA": _metadata(),
        "WHEEL": ["Wheel-Version: 1.0", "Generator: showring", "Root-Is-Purelib: true", "Tag: py3-none-any"],
        "entry_points.txt": _entry_points(),
    }
    files |= {f"{_STEM}.dist-info/{name}": "\n".join([*lines, ""]).encode() for name, lines in about.items()}
    record, rows = f"{_STEM}.dist-info/RECORD", [f"{name},{_hash(data)},{len(data)}\n" for name, data in files.items()]
    files[record] = "".join([*rows, f"{record},,\n"]).encode()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _metadata() -> Iterator[str]:
    yield from ("Metadata-Version: 2.1", f"Name: {_PROJECT['name']}", f"Version: {VERSION}")
    yield from (f"Summary: {_PROJECT['description']}", f"Requires-Python: {_PROJECT['requires-python']}")
    yield from (f"Requires-Dist: {needed}" for needed in _PROJECT["dependencies"])
    for extra, needs in _PROJECT.get("optional-dependencies", {}).items():
        yield f"Provides-Extra: {extra}"
        yield from (f"Requires-Dist: {needed}; extra == '{extra}'" for needed in needs)


def _entry_points() -> Iterator[str]:
    for group, entries in {"console_scripts": _PROJECT["scripts"], **_PROJECT.get("entry-points", {})}.items():
        yield f"[{group}]"
        yield from (f"{name} = {target}" for name, target in entries.items())


def _hash(data: bytes) -> str:
    return f"sha256={base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip('=')}"
