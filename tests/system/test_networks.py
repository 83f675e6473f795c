"""Bots on slow and broken links, and referees that are cut from what they stand on."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from rig.backends import Redis
from rig.links import Link
from rig.processes import start_together
from rig.showring import Server, run
from rig.waiting import wait_for
from showring.v1 import admin_pb2
from tests.system.wire import Wire, create_ladder, first_turn, play_out, seat_bots

NEARLY_ALL = """
import time
from showring import Bot

class Thorough(Bot):
    moves = 0

    def act(self, turn):
        self.moves += 1
        time.sleep(turn.time_left - 0.25 if self.moves < 4 else 0)
        return turn.legal_actions[0]
"""


def is_serving(server):
    with grpc.insecure_channel(server.address) as channel:
        answer = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest(), timeout=30)
    return answer.status == health_pb2.HealthCheckResponse.SERVING


def sdk_bot(server, stack, unique, ladder, address, bot="random"):
    flags = ("--ladder", ladder, "--server", address)
    return stack.enter_context(server.connect(bot, "plant", "sdk", server.sign_up(unique("ada")), *flags))


def test_a_bot_can_use_its_time_left_across_a_slow_link(bare_server, stack, unique):
    ladder, link = (
        create_ladder(bare_server, unique("far"), move_ms=1_000),
        stack.enter_context(Link(bare_server.address)),
    )
    link.delay_seconds = 0.15
    (bare_server.folder / "thorough.py").write_text(NEARLY_ALL)
    sdk_bot(bare_server, stack, unique, ladder, link.address, "thorough.py")
    (rival,) = seat_bots(bare_server, stack, ladder, 1)
    assert rival.play_out().outcome.reason == "no field could be placed"


def test_a_silent_break_costs_no_time_though_the_bank_is_spent(bare_server, stack, unique):
    ladder, link = (
        create_ladder(bare_server, unique("spent"), move_ms=2_000),
        stack.enter_context(Link(bare_server.address)),
    )
    sdk = sdk_bot(bare_server, stack, unique, ladder, link.address)
    (rival,) = seat_bots(bare_server, stack, ladder, 1)
    turn = rival.expect("turn")
    link.stall()
    rival.move(turn)
    ending = stack.enter_context(ThreadPoolExecutor(1)).submit(rival.play_out)
    wait_for(lambda: "lost the server" in sdk.log, "the SDK to notice")
    link.mend()
    assert ending.result().outcome.reason == "no field could be placed"


def test_a_match_whose_bots_are_all_cut_off_is_void(start_server, stack, unique):
    """So is one against a house bot, since the other guests were lost at the same time."""
    server = start_server()
    link, against_the_house = stack.enter_context(Link(server.address)), create_ladder(server, "lone")
    with server.calls(server.admin_token) as calls:
        calls.admin.SetLadderPaused(admin_pb2.SetLadderPausedRequest(ladder=create_ladder(server, "pair"), paused=True))
    bots = [*seat_bots(server, stack, "pair", addresses=[link.address] * 2, heartbeats=True)]
    bots += seat_bots(server, stack, against_the_house, addresses=[link.address], heartbeats=True)
    stopped = threading.Event()
    stack.callback(stopped.set)

    def beat():
        while not stopped.wait(0.5):
            for bot in bots:
                bot.send(heartbeat={})

    threading.Thread(target=beat, daemon=True).start()
    duel = {
        "name": "Duel",
        "game": "plant",
        "format": "knockout",
        "ladder": "pair",
        "entrants": [b.name for b in bots[:2]],
    }
    (server.folder / "duel.toml").write_text("\n".join(f"{key} = {json.dumps(value)}" for key, value in duel.items()))
    server.json("tournament", "create", "duel.toml", token=server.admin_token)
    wait_for(lambda: server.metric("showring_matches", status="running") == 2, "both matches")
    link.stall()
    wait_for(lambda: server.metric("showring_voids_total", cause="network") == 2, "both to be void", 120, every=1)
    assert server.metric("showring_forfeits_total") == 0


def test_no_unanswered_ping_ends_a_stream(bare_server, stack, unique):
    """A program that is thinking answers none, and nor does one whose upload fills its link."""
    ladder, link = create_ladder(bare_server, unique("deaf")), stack.enter_context(Link(bare_server.address))
    bots = seat_bots(bare_server, stack, ladder, addresses=[link.address] * 2)
    (bystander,) = seat_bots(bare_server, stack, create_ladder(bare_server, unique("empty")), 1)
    first, second, turn = first_turn(bare_server, bots, ladder)
    link.stall()
    for _ in range(10):  # 20 s
        bystander.expect("heartbeat")
    link.mend()
    first.move(turn)
    assert play_out(first, second)[0].outcome.reason == "no field could be placed"


def test_a_dead_bot_behind_a_proxy_loses_one_match_and_is_gone(bare_server, stack, unique):
    ladder, link = (
        create_ladder(bare_server, unique("dead"), move_ms=6_000),
        stack.enter_context(Link(bare_server.address)),
    )
    (dead,) = seat_bots(bare_server, stack, ladder, addresses=[link.address])
    link.sever()
    (rival,) = seat_bots(bare_server, stack, ladder, 1)
    assert "ran out of time" in rival.play_out().outcome.reason
    wait_for(lambda: dead.name not in bare_server.get(f"/api/ladders/{ladder}").partition("available")[2], "it to go")


@pytest.mark.parametrize("lost", ["redis", "postgres"])
def test_a_referee_that_is_cut_off_sends_its_bots_and_matches_to_another(postgres, tmp_path, stack, lost):
    url, redis = postgres.new_database(), stack.enter_context(Redis(tmp_path))
    flags, port = f"--database {url} --redis {redis.url}", {"redis": redis, "postgres": postgres}[lost].port
    link = stack.enter_context(Link(port))
    cut = Server(tmp_path, *flags.replace(f"127.0.0.1:{port}", link.address).split(), role="referee")
    other, *rest = [Server(tmp_path, *flags.split(), role=role) for role in ("referee", "worker", "scheduler")]
    start_together(stack, cut, other, *rest)
    ladder = create_ladder(other, "slow")
    first, second, turn = first_turn(other, seat_bots(cut, stack, ladder), ladder)

    link.stall()
    why = f"this referee can't reach {'Redis' if lost == 'redis' else 'its database'}"
    assert first.ending() == second.ending() == (grpc.StatusCode.UNAVAILABLE, why)
    wait_for(lambda: not (is_serving(cut) or cut.is_ready()), "it to say that it isn't serving")
    wait_for(lambda: cut.metric("showring_backend_up") == 1, "one back end to count as down")
    first, second = [stack.enter_context(Wire(other.address, bot.token, ladder=ladder)) for bot in (first, second)]
    assert {ended.match_id for ended in play_out(first, second)} == {turn.match_id}
    assert other.metric("showring_forfeits_total") == other.metric("showring_voids_total") == 0

    link.mend()
    wait_for(lambda: is_serving(cut) and cut.is_ready(), "it to serve again")
    seat_bots(cut, stack, ladder, 1)


def test_play_goes_on_after_a_failover_that_leaves_every_connection_silent(postgres, tmp_path, stack):
    url, redis = postgres.new_database(), stack.enter_context(Redis(tmp_path))
    links = [stack.enter_context(Link(backend.port)) for backend in (postgres, redis)]
    flags = (
        "--database",
        url.replace(f"127.0.0.1:{postgres.port}", links[0].address),
        "--redis",
        f"redis://{links[1].address}",
    )
    server = stack.enter_context(Server(tmp_path, *flags, "--no-house", "--pace", 0))
    bots = seat_bots(server, stack, create_ladder(server, "slow"))
    first, second, turn = first_turn(server, bots, "slow")
    for link in links:
        link.sever()
    first.move(turn)
    for _ in range(3):  # the match under way, and then some that must be made
        assert play_out(first, second)[0].outcome.reason == "no field could be placed"
    assert "Postgres has not answered for 6 s" in server.log

    def rated():
        with suppress(OSError):
            return json.loads(server.get("/api/ladders/slow"))["matches"] >= 3

    wait_for(rated, "their ratings")


def test_a_proxy_in_the_environment_is_not_used_for_loopback(bare_server, stack):
    proxy = f"http://{stack.enter_context(Link(bare_server.web)).address}"  # which is no proxy
    done = run(
        "standings", "plant", "--server", bare_server.address, folder=bare_server.folder, https_proxy=proxy, no_proxy=""
    )
    assert (done.returncode, done.stderr) == (0, "")
