"""Hosts that stop, die or lose their sandbox. No bot may lose by it."""

import os
import shutil
import subprocess
from contextlib import ExitStack, suppress
from pathlib import Path

import grpc
import psutil
import pytest

from rig.backends import Redis
from rig.processes import Process, find_program, is_alive, start_together
from rig.showring import Server
from rig.waiting import wait_for
from tests.system.authors import NPM_SETTINGS, PATIENCE_SECONDS, Author, bot_that, zipped


def sandboxes_of(server):
    found = []
    for process in server.family():
        with suppress(psutil.NoSuchProcess):
            if process.name() == "bwrap" and "workers.hosting.supervisor" in process.parent().cmdline():
                found.append(process)
    return found


def dial_in_from_node(server, folder):
    shutil.copytree(Path(__file__).parents[1] / "releases/node-starter-0.1.0", folder, dirs_exist_ok=True)
    install = [find_program("npm", "npm"), "install"]
    subprocess.run(install, cwd=folder, env=os.environ | NPM_SETTINGS, check=True, capture_output=True)
    login = {"SHOWRING_SERVER": server.address, "SHOWRING_TOKEN": server.sign_up("bo")}
    return Process([find_program("node", "nodejs"), "main.js"], folder / "node.log", login)


def test_a_server_stops_cleanly_under_its_bots_and_they_come_back(start_server, stack, tmp_path):
    server = start_server("--no-house")
    node = stack.enter_context(dial_in_from_node(server, tmp_path))
    author = Author(server, stack)
    author.submit(bot_that())
    with author.rival() as rival:
        turn = rival.expect("turn", PATIENCE_SECONDS)
        wait_for(lambda: "is on the plant ladder" in node.log, "the Node bot to connect")
        family = server.family()
        assert sandboxes_of(server)
        assert server.stop() == 0
    assert not any(map(is_alive, family))
    assert [line for line in server.log.splitlines() if " INFO " not in line] == []

    server.start()
    with author.rival() as rival:
        rival.expect("welcome")
        replay = author.finish(rival)
    assert (replay.id, replay.forfeits) == (turn.match_id, [])
    wait_for(lambda: node.log.count("is on the plant ladder") > 1, "the Node bot to reconnect")


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    """All of a host's PATH, so that a test can take bubblewrap away."""
    folder = tmp_path_factory.mktemp("programs")
    for name in ("bwrap", "setpriv", "prlimit", "choom"):
        (folder / name).symlink_to(find_program(name, "bubblewrap util-linux"))
    return folder


@pytest.fixture(scope="module")
def cluster(postgres, programs, tmp_path_factory):
    """A referee and a host, which share no folder, with the other roles that they need."""
    folder = tmp_path_factory.mktemp("cluster")
    with ExitStack() as stack:
        flags = "--database", postgres.new_database(), "--redis", stack.enter_context(Redis(folder)).url
        referee = Server(folder, *flags, role="referee")
        start_together(stack, referee, *(Server(folder, *flags, role=role) for role in ("worker", "scheduler")))
        host = Server(
            tmp_path_factory.mktemp("host"),
            *(*flags, "--referee", referee.address),
            role="host",
            environment={"PATH": str(programs)},
        )
        yield referee, stack.enter_context(host)


def test_a_match_outlives_its_sandbox_and_its_host_and_an_idle_bot_is_stopped(cluster, stack):
    referee, host = cluster
    author = Author(referee, stack)
    assert author.submit(bot_that()).status == "active"
    with author.rival() as rival:
        turn = rival.expect("turn", PATIENCE_SECONDS)
        (sandbox,) = sandboxes_of(host)
        sandbox.kill()
        wait_for(lambda: host.metric("showring_host_faults_total"), "the host to notice")
        rival.move(turn)
        turn = rival.expect("turn", PATIENCE_SECONDS)

        family = host.family()
        family[0].kill()
        wait_for(lambda: not any(map(is_alive, family)), "the bot to end with its host")
        host.start()
        replay = author.finish(rival, turn)
    assert (replay.id, replay.forfeits, author.log()) == (turn.match_id, [], "")
    wait_for(lambda: not sandboxes_of(host), "the idle bot to be stopped", every=0.5)


def test_without_a_sandbox_matches_are_void_and_uploads_refused_until_it_is_back(cluster, programs, stack):
    referee, host = cluster
    author, latecomer = Author(referee, stack), Author(referee, stack)
    (programs / "bwrap").unlink()
    author.upload(zipped(bot_that()))
    wait_for(lambda: "uploaded bots can't run here" in host.log, "the host to notice")

    def refusal():
        with pytest.raises(grpc.RpcError) as raised:
            latecomer.upload(b"no zip")
        return raised.value.code() == grpc.StatusCode.FAILED_PRECONDITION and raised.value.details()

    assert "install the package bubblewrap" in wait_for(refusal, "uploads to be refused")
    (programs / "bwrap").symlink_to(shutil.which("bwrap"))
    assert wait_for(author.verdict, "a verdict", PATIENCE_SECONDS, every=0.25).status == "active"
    assert author.log() == ""
