"""Bots that misbehave on trial, each beside a neighbour whose match must go on."""

import socket
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
import pytest

from rig.processes import is_alive
from rig.waiting import wait_for
from tests.system.authors import PATIENCE_SECONDS, Author, bot_that, zipped

WAIT = "threading.Event().wait()"


@pytest.fixture(scope="module")
def neighbour(bare_server):
    with ExitStack() as stack:
        author = Author(bare_server, stack)
        assert author.submit(bot_that()).status == "active"
        yield author
        author.hosting.Retire(author.bot)


@pytest.fixture
def try_out(bare_server, neighbour, stack):
    """Puts a bot on trial while the neighbour plays a move at each look. Returns its verdict's reason and its log."""
    rival = stack.enter_context(neighbour.rival())

    def exchange_moves():
        while (event := rival.next())[0] != "turn":
            if event[0] == "match_ended":
                assert neighbour.calls.replay(event[1].match_id).forfeits == []
        rival.move(event[1])

    def try_out(files, meanwhile=lambda: None, **clock):
        author = Author(bare_server, stack, **clock)
        exchange_moves()
        author.upload(zipped(files))

        def verdict():
            exchange_moves()
            meanwhile()
            return author.verdict()

        reason = wait_for(verdict, "a verdict", PATIENCE_SECONDS, every=0.25).reason
        assert neighbour.calls.replay(rival.play_out().match_id).forfeits == []
        return reason, author.log()

    return try_out


def test_a_bot_that_loops_loses_on_time(try_out):
    assert try_out(bot_that("while True: pass"), move_ms=1_000)[0] == "it ran out of time"


@pytest.mark.parametrize("in_openings", [False, True])
def test_a_bot_that_hoards_memory_is_stopped(try_out, in_openings):
    assert (
        try_out(bot_that(f"hoard = b'x' * (520 << 20); {WAIT}", in_openings))[0]
        == "it used more than 512 MiB of memory"
    )


def test_a_bot_that_floods_its_output_is_stopped_and_little_is_kept(try_out):
    reason, log = try_out(bot_that("while True: print('x' * 100_000)"))
    assert reason == "it flooded its output"
    assert "bytes left out]\nxxx" in log
    assert len(log) < 1 << 20


def test_a_bot_that_fills_its_scratch_folder_runs_out_of_room_and_then_of_files(try_out):
    deed = f"""
        try:
            open("/tmp/large", "wb").write(bytes(40 << 20))
        except OSError as error:
            print(error.strerror, "at", os.path.getsize("/tmp/large") >> 20, "MiB")
        for name in range(5_000):
            os.mkdir(f"/tmp/{{name}}")
        {WAIT}
    """
    reason, log = try_out(bot_that(deed))
    assert "No space left on device at 32 MiB" in log
    assert reason == "it made more than 4,000 scratch files"


def bundles_in_use(server):
    found = []
    for process in server.family():
        with suppress(psutil.NoSuchProcess):
            if "workers.hosting.supervisor" in process.cmdline():
                found.append(Path(process.cwd(), "bot"))
    return found


def test_a_bot_reaches_no_canary_and_no_listener(try_out, bare_server, stack, tmp_path):
    anothers_bundle = wait_for(lambda: bundles_in_use(bare_server), "the neighbour to start")[-1]
    canaries = [folder / "canary" for folder in (tmp_path, bare_server.data, anothers_bundle)]
    for canary in canaries:
        canary.write_text("secret")
        stack.callback(canary.unlink, missing_ok=True)
    listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
    deed = f"""
        print([os.path.exists(path) for path in {[*map(str, canaries)]}], os.listdir())
        print("connected" if socket.socket().connect_ex({listener.getsockname()}) == 0 else "refused")
    """
    reason, log = try_out(bot_that(deed))
    assert (reason, log) == ("", "[False, False, False] ['bot.py']\nrefused\n")
    listener.setblocking(False)
    with pytest.raises(BlockingIOError):
        listener.accept()


def test_a_bot_that_forks_meets_a_limit_and_leaves_nothing_when_it_exits(try_out, bare_server):
    children = set()

    def end_the_last_child_once_it_appears():
        for process in bare_server.family():
            with suppress(psutil.NoSuchProcess):
                if process.name() == "sleep":
                    children.add(process)
                    if process.cmdline() == ["sleep", "601"]:
                        process.kill()

    forker = """#!/usr/bin/env python
import subprocess
children = []
try:
    while len(children) < 200:
        children.append(subprocess.Popen(["sleep", "600"], start_new_session=True))
except BlockingIOError:
    print("no more")
children[-1].kill()
children[-1].wait()
subprocess.run(["sleep", "601"])
"""
    reason, log = try_out({"forker": forker}, meanwhile=end_the_last_child_once_it_appears)
    assert (reason, log.splitlines()[0]) == ("it exited with status 0", "no more")
    assert 50 < len(children) < 128
    wait_for(lambda: not any(map(is_alive, children)), "its children to end")
