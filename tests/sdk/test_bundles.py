"""Bots' files as people pack them, and the archives that are refused."""

import io
import os
import stat
import zipfile
from contextlib import suppress
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from showring.bundle import archives
from showring.bundle.limits import BadBundle, BundleLimits
from showring.files import BadFile

FILES = {"bot.py": b"import lib.moves\r\n", "lib/moves.py": b"", "données/été.bin": b"\0\r\n\xff"}
CLUTTER = [".git/config", ".venv/bin/python", "env/pyvenv.cfg", "env/lib/x.py", "lib/__pycache__/moves.pyc", ".env"]
HOSTED = ["python", "-P", "-m", "showring.hosted"]


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", compression) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


def link(name):
    info = zipfile.ZipInfo(name)
    info.external_attr = (stat.S_IFLNK | 0o777) << 16
    return info


def inside(folder, files):
    return {folder + name: data for name, data in files.items()}


def written(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def with_flags(archive, change):
    """The archive with other flags on each entry, in both of the places that hold them."""
    data = bytearray(archive)
    for mark, offset in ((b"PK\x03\x04", 6), (b"PK\x01\x02", 8)):
        for at in (at + offset for at in range(len(data)) if data.startswith(mark, at)):
            data[at : at + 2] = change(int.from_bytes(data[at : at + 2], "little")).to_bytes(2, "little")
    return bytes(data)


AS_PEOPLE_ZIP = {
    "stored": zipped(FILES, zipfile.ZIP_STORED),
    "a wrapping folder": zipped({"sprout/": b"", **inside("sprout/", FILES)}),
    "two wrapping folders": zipped(inside("My Bot/sprout-main/", FILES)),
    "dot slash": zipped(inside("./", FILES)),
    "Finder": with_flags(
        zipped({**inside("bot/", FILES), "__MACOSX/bot/._bot.py": b"x", ".DS_Store": b"x", "bot/Icon\r": b""}),
        lambda flags: flags & ~0x800,
    ),
    "PowerShell": zipped(
        {"bot\\lib\\": b"", "desktop.ini": b"x"} | {f"bot\\{n}".replace("/", "\\"): d for n, d in FILES.items()}
    ),
    "a whole checkout": zipped(
        inside("bot/", FILES | dict.fromkeys(CLUTTER, b"x"))
        | {link("bot/env/lib64"): b"lib", link("bot/.venv/x"): b"."}
    ),
}


@pytest.mark.parametrize("way", AS_PEOPLE_ZIP)
def test_a_zip_gives_the_same_bundle_as_the_clean_folder(way, tmp_path):
    (tmp_path / "BOT.ZIP").write_bytes(AS_PEOPLE_ZIP[way])
    assert archives.pack(tmp_path / "BOT.ZIP") == archives.pack(written(tmp_path / "clean", FILES))
    assert archives.unpack(AS_PEOPLE_ZIP[way]) == FILES


def test_a_folder_is_packed_without_its_clutter(tmp_path):
    written(tmp_path, FILES | dict.fromkeys([*CLUTTER, "node_modules/.bin/tool"], b"x"))
    (tmp_path / ".venv/lib64").symlink_to("lib")
    assert archives.unpack(archives.pack(tmp_path)) == FILES


@pytest.mark.parametrize(
    ("name", "saved", "hosted"),
    [
        ("run", b"#!/bin/sh\r\necho\r\n", b"#!/bin/sh\necho\n"),
        ("run", b"\xef\xbb\xbf#!/bin/sh\r\necho\r\n", b"#!/bin/sh\necho\n"),
        ("run.sh", b"cd lib\r\necho\r\n", b"cd lib\necho\n"),
        ("app.pyz", b"#!/bin/python\nPK\r\n", b"#!/bin/python\nPK\r\n"),
        ("Screenshot at 9.41\u202fAM.txt", b"\xef\xbb\xbfa\r\n", b"\xef\xbb\xbfa\r\n"),
    ],
)
def test_scripts_saved_on_windows_are_mended_and_nothing_else_is(name, saved, hosted):
    assert archives.unpack(zipped({name: saved})) == {name: hosted}


@pytest.mark.parametrize(
    ("files", "command"),
    [
        ({"mine.py": b""}, [*HOSTED, "mine.py"]),
        ({"test_me.py": b""}, [*HOSTED, "test_me.py"]),
        ({"mine.py": b"", "test_mine.py": b"", "lib/x.py": b""}, [*HOSTED, "mine.py"]),
        ({"bot.py": b"", "other.py": b""}, [*HOSTED, "bot.py"]),
        ({"bot.py": b"", "showring.toml": b'bot = "lib/x.py:Best"'}, [*HOSTED, "lib/x.py:Best"]),
        ({"play": b"#!/bin/sh\n"}, ["./play"]),
        ({"run": b"", "showring.toml": b"command = \"run --say 'a b'\""}, ["./run", "--say", "a b"]),
        ({"showring.toml": 'command = "node\xa0main.js"'.encode()}, ["node", "main.js"]),
        ({"showring.toml": b'command = ["node", "my bot.js"]'}, ["node", "my bot.js"]),
        ({"showring.toml": 'command = "node main.js"\r\n'.encode("utf-16")}, ["node", "main.js"]),
        ({"showring.toml": 'command = "node main.js"\r\n'.encode("utf-8-sig")}, ["node", "main.js"]),
    ],
)
def test_what_starts_a_bot(files, command):
    assert archives.command_of(files) == command


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"a.py": b"", "b.py": b""}, "nothing says what to run"),
        ({"showring.toml": b'comand = "x"'}, 'did you mean "command"'),
        ({"showring.toml": b"command = node main.js"}, "not valid TOML"),
        ({"showring.toml": b"command = 3"}, "needs text"),
        ({"showring.toml": b'command = ""'}, "needs text"),
        ({"showring.toml": b'command = "node \'x"'}, "can't be split"),
        ({"showring.toml": b'command = "x"\nbot = "y"'}, "not both"),
        ({"showring.toml": b'command = "x"\nrun = "y"'}, "command or run, not both"),
        ({"showring.toml": b'build = 3\nrun = "y"'}, "needs text"),
        ({"showring.toml": b'command = "node a.js"', "package.json": b'{"dependencies": {"x": "1"}}'}, "npm install"),
    ],
)
def test_a_bundle_that_cannot_start_says_why(files, words):
    with pytest.raises(BadFile, match=words):
        archives.command_of(files)


REFUSED = {
    "climbing": (lambda: zipped({"a/../../x.py": b""}), "leads out"),
    "climbing by backslash": (lambda: zipped({"..\\x.py": b""}), "leads out"),
    "absolute": (lambda: zipped({"/tmp/x.py": b""}), "leads out"),
    "a drive": (lambda: zipped({"C:\\x.py": b""}), "leads out"),
    "a link": (lambda: zipped({link("x.py"): b"../canary"}), "x.py is a link"),
    "twice": (lambda: zipped({"a/x.py": b"", "a\\x.py": b""}), "twice"),
    "file and folder": (lambda: zipped({"a": b"", "a/x.py": b""}), "both a file and a folder"),
    "a long path": (lambda: zipped({"x" * 300: b""}), "240 bytes"),
    "an escape": (lambda: zipped({"\x1b[2J.py": b""}), r"\\x1b\[2J.py has a control character"),
    "empty": (lambda: zipped({".git/config": b""}), "no files"),
    "cut short": (lambda: zipped(FILES)[:-30], "broken"),
    "a password": (lambda: with_flags(zipped(FILES), lambda flags: flags | 1), "password"),
    "bzip2": (lambda: zipped(FILES, zipfile.ZIP_BZIP2), "unusual compression"),
    "many files": (lambda: zipped(dict.fromkeys(map(str, range(5_001)), b""), zipfile.ZIP_STORED), "5,000 files"),
    "large unpacked": (lambda: zipped({"x.py": bytes((100 << 20) + 1)}), "100 MiB when unpacked"),
    "large zipped": (lambda: zipped({"x.py": bytes(20 << 20)}, zipfile.ZIP_STORED), "20 MiB when zipped"),
}


@pytest.mark.parametrize("fault", REFUSED)
def test_a_bad_archive_is_refused_by_its_cause_and_writes_nothing(fault, tmp_path, monkeypatch):
    make, words = REFUSED[fault]
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    with pytest.raises(BadBundle, match=words):
        archives.unpack(make())
    assert list(tmp_path.rglob("*")) == [tmp_path / "here"]


@pytest.mark.parametrize("make", [lambda path: path.symlink_to(path.parent), os.mkfifo], ids=["link", "pipe"])
def test_a_folder_may_hold_only_plain_files(make, tmp_path):
    make(written(tmp_path, FILES) / "odd")
    with pytest.raises(BadBundle, match="odd is a link or a special file"):
        archives.pack(tmp_path)


@pytest.mark.parametrize(
    ("limits", "words"),
    [
        (BundleLimits(unpacked_mb=2), r"2 MiB when unpacked, and this is 3.6 MiB; .* are lib/zeros \(2.0 MiB\), noise"),
        (BundleLimits(zipped_mb=1), r"1 MiB when zipped, and this is 1.6 MiB; its largest files are noise \(1.6 MiB"),
        (BundleLimits(files=4), "may hold 4 files, and this holds more, with 2 or more in lib/"),
    ],
)
def test_a_bundle_over_a_limit_is_told_its_size_and_its_largest_files(limits, words, tmp_path):
    written(tmp_path, FILES | {"lib/zeros": bytes(2 << 20), "noise": Random(1).randbytes(3 << 19)})
    with pytest.raises(BadBundle, match=words):
        archives.zip_up(archives.collect(tmp_path, limits), limits)


def test_a_tarball_is_told_what_to_do(tmp_path):
    with pytest.raises(BadBundle, match="unpack it, and submit the folder"):
        archives.pack(written(tmp_path, {"bot.tar.gz": b"\x1f\x8b"}) / "bot.tar.gz")


@settings(max_examples=300)
@given(st.dictionaries(st.integers(0, len(AS_PEOPLE_ZIP["dot slash"]) - 1), st.integers(0, 255), max_size=4))
def test_a_damaged_zip_is_refused_or_gives_only_true_contents(damage):
    archive = bytes(damage.get(at, byte) for at, byte in enumerate(AS_PEOPLE_ZIP["dot slash"]))
    with suppress(BadBundle):
        assert set(archives.unpack(archive).values()) <= set(FILES.values())
