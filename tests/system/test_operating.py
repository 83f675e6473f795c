"""Back ends that are set up in other ways, or badly, and what a server and `showring doctor` say of them."""

import json
import resource

import grpc
import psutil
import psycopg
import pytest
import redis
from celery import Celery

from rig.backends import PgBouncer, Redis
from rig.certificates import self_signed
from rig.processes import find_program, start_together
from rig.showring import Server, run
from rig.waiting import free_port, wait_for
from showring.protocol import limits
from showring.v1 import accounts_pb2
from tests.system.test_serve import one_line
from tests.system.wire import Wire, create_ladder, play_out, seat_bots
from workers import broker
from workers.app import LONGEST_QUEUE, QUEUE

ANY_PORTS = ("--listen", "127.0.0.1:0", "--web", "127.0.0.1:0")


def rates_a_match(server, stack):
    play_out(*seat_bots(server, stack, create_ladder(server, "tried")))
    with server.calls() as calls:
        return wait_for(lambda: calls.standings("tried"), "a rating")


def problems(folder, *flags):
    done = run("doctor", "--json", "--host-capacity", 11, "--host-memory-mb", 128, *flags, folder=folder)
    found = json.loads(done.stdout)["problems"]
    assert done.returncode == bool(found)
    return found


def test_it_plays_through_pgbouncer_and_a_unix_socket_with_any_password(postgres, tmp_path_factory, stack):
    folder, pooler = tmp_path_factory.mktemp("u"), stack.enter_context(PgBouncer(postgres))
    stack.enter_context(Redis(folder, "--unixsocket", folder / "redis.sock", "--requirepass", "a;b@c"))
    database = postgres.new_database().replace(str(postgres.port), str(pooler.port))
    flags = ("--database", database, "--redis", f"unix://:a;b%40c@{folder}/redis.sock?db=3", "--no-house")
    server = Server(folder, *flags, environment={"CELERY_BROKER_URL": f"redis://127.0.0.1:{free_port()}"})
    assert rates_a_match(stack.enter_context(server), stack)
    assert [line for line in server.log.splitlines() if " INFO " not in line] == []
    assert server.audit()["problems"] == []


def test_celery_checks_the_certificate_of_redis(tmp_path, stack):
    (certificate, key), port = self_signed(tmp_path), free_port()
    tls = ("--tls-port", port, "--tls-cert-file", certificate, "--tls-key-file", key, "--tls-auth-clients", "no")
    stack.enter_context(Redis(tmp_path, *tls, "--requirepass", "a;b"))

    def connect(query):
        app = Celery(fixups=[])
        app.conf.update(broker.settings_for(f"rediss://:a;b@127.0.0.1:{port}/0{query}"))
        with app.connection_for_write() as connection:
            return connection.default_channel.client.ping()

    assert connect(f"?ssl_ca_certs={certificate}")
    with pytest.raises(Exception, match="CERTIFICATE_VERIFY_FAILED"):
        connect("")


def test_a_queue_with_no_worker_stops_growing_and_machines_need_not_agree_on_the_time(postgres, tmp_path, stack):
    url = stack.enter_context(Redis(tmp_path)).url
    flags = ("--database", postgres.new_database(), "--redis", url)
    referee, scheduler = (
        Server(tmp_path, *flags, role="referee"),
        Server(tmp_path, *flags, role="scheduler").skewed(-900),
    )
    start_together(stack, referee, scheduler)
    client = stack.enter_context(redis.Redis.from_url(url))
    task = wait_for(lambda: client.lindex(QUEUE, 0), "a task")
    client.lpush(QUEUE, *[task] * LONGEST_QUEUE)

    def looks():
        return client.info("commandstats")["cmdstat_llen"]["calls"]

    before = looks()
    wait_for(lambda: looks() > before + 2, "a beat that was under way to end")
    length, before = client.llen(QUEUE), looks()
    wait_for(lambda: looks() > before + 5, "more beats")
    assert client.llen(QUEUE) == length
    stack.enter_context(Server(tmp_path, *flags, role="worker").skewed(900))
    assert rates_a_match(referee, stack)


def test_a_database_that_cannot_be_used_is_one_line(postgres, tmp_path):
    without_encoding, anothers = (
        postgres.new_database("ENCODING 'SQL_ASCII' TEMPLATE template0"),
        postgres.new_database(),
    )
    with psycopg.connect(anothers) as connection:
        connection.execute("CREATE ROLE guest LOGIN")
    expected = {without_encoding: "SQL_ASCII", anothers.replace("showring@", "guest@"): "the database's owner"}
    for url, words in expected.items():
        assert words in one_line(run("serve", "--database", url, *ANY_PORTS, folder=tmp_path))
        assert words in problems(tmp_path, "--database", url)[0]


def test_the_doctor_passes_a_sound_server_and_says_what_to_change(postgres, tmp_path, stack):
    find_program("bwrap", "bubblewrap")
    flags = ("--database", postgres.new_database(), "--redis", stack.enter_context(Redis(tmp_path)).url)
    assert problems(tmp_path) == problems(tmp_path, *flags) == []
    assert not (tmp_path / "showring-data").exists()
    (tmp_path / "file").touch()
    risky = postgres.new_database("ENCODING 'LATIN1' TEMPLATE template0") + "?options=-c%20synchronous_commit%3Doff"
    wrong = ("--listen", "0.0.0.0:7420", "--data", "file", "--database", risky, "--host-memory-mb", 1 << 30)
    found = problems(tmp_path, *wrong, "--redis", f"redis://127.0.0.1:{free_port()}")
    expected = ("in the clear", "another --data", "LATIN1", "synchronous_commit", "Check --redis", "--host-capacity")
    assert [words in problem for words, problem in zip(expected, found, strict=True)] == [True] * 6
    assert "the setting pace is wrong" in problems(tmp_path, "--pace", -1)[0]


def test_the_limit_on_open_files_is_raised_and_reaching_it_is_logged(tmp_path, stack):
    server = Server(tmp_path, "--no-house")
    server.command[:0] = [find_program("prlimit", "util-linux"), "--nofile=100:201"]
    stack.enter_context(server)
    assert psutil.Process(server.pid).rlimit(resource.RLIMIT_NOFILE) == (201, 201)
    seat_bots(server, stack, "plant", 1)
    with Wire(server.address, server.sign_up("late")) as late:
        assert late.ending() == (grpc.StatusCode.UNAVAILABLE, "this referee is full")
    assert "the limit on open files leaves room for 1" in server.log


def test_nonsense_is_refused_with_no_traceback(start_server):
    server = start_server("--no-house")
    with grpc.insecure_channel(server.address) as channel:
        for method in ("showring.v1.Accounts/SignUp", "showring.v1.Ladders/WatchMatch", "grpc.health.v1.Health/Check"):
            call = channel.stream_stream(f"/{method}")(iter([b"\xff\xff"]), timeout=30)
            with pytest.raises(grpc.RpcError, match="that was not a" if "showring" in method else "UNKNOWN"):
                list(call)
    assert "Traceback" not in server.log


@pytest.mark.parametrize("proxies", ["127.0.0.0/8", "192.0.2.0/24"], ids=["trusted", "not trusted"])
def test_callers_behind_a_trusted_proxy_each_have_an_allowance(start_server, proxies):
    server = start_server("--no-house", "--trusted-proxies", proxies)
    with grpc.insecure_channel(server.address) as channel:

        def status(method, caller):
            sent = [("x-forwarded-for", f"made-up, {caller}")]
            request = accounts_pb2.WhoAmIRequest().SerializeToString()
            return channel.stream_stream(f"/showring.v1.{method}")(iter([request]), metadata=sent, timeout=60)

        def outcomes(count, method, caller):
            return {call.code().name for call in [status(method, caller) for _ in range(count)]}

        assert any(
            "RESOURCE_EXHAUSTED" in outcomes(200, "Accounts/WhoAmI", "one") for _ in range(limits.REQUEST_BURST // 10)
        )
        others = outcomes(200, "Accounts/WhoAmI", "two")
        assert ("RESOURCE_EXHAUSTED" in others) == (proxies != "127.0.0.0/8")
        assert any("UNAVAILABLE" in outcomes(200, "Referee/Play", "one") for _ in range(limits.REQUEST_BURST // 10))
