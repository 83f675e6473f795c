"""A bundle's build, in the sandbox."""

import threading

import pytest

from rig.processes import find_program
from showring.bundle import archives
from showring.bundle.limits import BundleLimits
from workers.hosting.building import Build, Interrupted
from workers.hosting.limits import BotFault, Limits


@pytest.fixture
def source(tmp_path):
    find_program("bwrap", "bubblewrap")
    (tmp_path / "bot").mkdir()
    (tmp_path / "bot/bot.c").write_text("source")
    return tmp_path / "bot"


def built(source, line, stopping=None, **limits):
    build = Build(Limits(**limits), BundleLimits(unpacked_mb=1), [])
    return archives.unpack(build.run(line, source, stopping or threading.Event()))


def test_it_works_on_a_copy_at_the_bots_own_path_with_no_network(source):
    files = built(source, "pwd > where; ln -s bot.c link; echo ! >> bot.c; grep -o '[a-z0-9]*:' /proc/net/dev > net")
    assert files == {"bot.c": b"source!\n", "link": b"source!\n", "where": b"/bot\n", "net": b"lo:\n"}
    assert [(path.name, path.read_text()) for path in source.iterdir()] == [("bot.c", "source")]


def test_a_link_is_followed_only_inside_the_sandbox(source, tmp_path):
    (tmp_path / "canary").write_text("secret")
    assert built(source, f"ln -s {tmp_path}/canary stolen") == {"bot.c": b"source"}


def test_make_does_not_trust_a_program_that_was_compiled_elsewhere(source):
    (source / "Makefile").write_text("bot: bot.c\n\tcp bot.c bot\n")
    (source / "bot").write_bytes(b"\xcf\xfa\xed\xfe\0 for macOS")
    assert built(source, "make")["bot"] == b"source"


@pytest.mark.parametrize(
    ("line", "limits", "verdict"),
    [
        ("exit 3", {}, "its build failed: it exited with status 3"),
        ("tractor", {}, "its build failed: .*tractor: not found"),
        ("seq 99; echo 'a.rs: error: first'; seq 99; echo 'error: last'; false", {}, "failed: a.rs: error: first"),
        ("sleep 600", {"build_seconds": 0.3}, "it took more than 0.3 s"),
        (
            "python -c 'x = b\"x\" * (99 << 20); import time; time.sleep(600)'",
            {"build_memory_mb": 64},
            "64 MiB of memory",
        ),
        ("yes", {"spare_output_bytes": 1 << 20}, "printed more than 1 MiB"),
        ("head -c 2000000 /dev/zero > table", {}, r"1 MiB when unpacked, and this is 2.0 MiB; .* table \(2.0 MiB\)"),
        ("mkfifo pipe", {}, "pipe is a link or a special file"),
    ],
)
def test_a_build_that_fails_or_passes_a_limit_gets_a_verdict(source, line, limits, verdict):
    with pytest.raises(BotFault, match=verdict):
        built(source, line, **limits)


def test_a_host_that_stops_blames_no_bot(source):
    (stopping := threading.Event()).set()
    with pytest.raises(Interrupted):
        built(source, "sleep 600", stopping)
