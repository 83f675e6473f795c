"""Starting and stopping a server, its errors, TLS and backups."""

import json
import signal
import socket
import stat

import grpc
import httpx
import pytest
from celery import Celery
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase
from prometheus_client.parser import text_string_to_metric_families

from ladder.store.db.database import Database
from rig.certificates import self_signed
from rig.processes import is_alive
from rig.showring import Server, run
from rig.waiting import free_port, wait_for
from workers.app import QUEUE


def one_line(done):
    assert done.returncode != 0
    (line,) = done.stderr.splitlines()
    return line


@pytest.mark.parametrize("backend_and_signal", [("sqlite", signal.SIGINT), ("postgres", signal.SIGTERM)])
def test_an_idle_server_plays_nothing_and_stops_cleanly_with_its_children(start_server, backend_and_signal):
    backend, number = backend_and_signal
    server = start_server("--log-json", backend=backend)
    wait_for(lambda: server.metric("showring_bots_connected") == 4 * 13, "the house bots")
    swept = server.metric("showring_tasks_total", task="matchmake", outcome="done")
    wait_for(lambda: server.metric("showring_tasks_total", task="matchmake", outcome="done") > swept + 1, "two sweeps")
    assert server.metric("showring_matches") == 0
    assert stat.S_IMODE((server.data / "admin.token").stat().st_mode) == 0o600
    family = server.family()
    assert len(family) > 2
    assert server.stop(number) == 0
    assert not any(map(is_alive, family))
    lines = map(json.loads, server.log.splitlines())
    # Without bubblewrap, the host rightly warns.
    assert {line["level"] for line in lines if line["logger"] != "workers.hosting.host"} == {"info"}


def test_a_worker_stops_even_if_a_task_is_stuck(start_server):
    worker = start_server(role="worker", backend="postgres")
    database, redis_url = Database(worker.database_url), worker.command[worker.command.index("--redis") + 1]
    waiting = "SELECT count(*) FROM pg_locks JOIN pg_database ON oid = database AND datname = current_database()"
    with database.write(slow=True) as connection:
        connection.exec_driver_sql("LOCK TABLE match")
        Celery(broker=redis_url).send_task("rate", queue=QUEUE)
        wait_for(lambda: connection.exec_driver_sql(f"{waiting} WHERE NOT granted").scalar(), "the task to be stuck")
        family = worker.family()
        assert worker.stop() == 0
        assert not any(map(is_alive, family))


def test_every_metric_is_named_as_ours_and_probes_answer_head(bare_server):
    names = {family.name for family in text_string_to_metric_families(bare_server.get("/metrics"))}
    assert "showring_process_resident_memory_bytes" in names
    assert [name for name in names if not name.startswith("showring_")] == []
    for probe in ("healthz", "readyz"):
        assert httpx.head(f"http://{bare_server.web}/{probe}", trust_env=False).status_code == 200


def test_health_checking_and_reflection_are_on(bare_server):
    with grpc.insecure_channel(bare_server.address) as channel:
        check = health_pb2_grpc.HealthStub(channel).Check
        wait_for(
            lambda: check(health_pb2.HealthCheckRequest()).status == health_pb2.HealthCheckResponse.SERVING, "health"
        )
        reflected = ProtoReflectionDescriptorDatabase(channel)
        assert "showring.v1.Referee" in reflected.get_services()
        assert reflected.FindFileContainingSymbol("showring.v1.Referee").service[0].method[0].name == "Play"


@pytest.mark.parametrize("flag", ["--listen", "--web"])
def test_a_taken_port_is_one_line(tmp_path, flag):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        flags = {"--listen": "127.0.0.1:0", "--web": "127.0.0.1:0", flag: address}
        line = one_line(run("serve", *(part for pair in flags.items() for part in pair), folder=tmp_path))
    assert line == f"showring: can't listen on {address}: address already in use; choose another address with {flag}"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (
            ("serve", "--database", "postgresql://ada:hunter2@127.0.0.1:{port}/x"),
            "can't use the database postgresql://ada:***@",
        ),
        (("serve", "--redis", "redis://:hunter2@127.0.0.1:{port}"), "can't reach Redis"),
        (("serve", "--role", "worker"), "need --redis"),
        (("standings", "plant", "--server", "127.0.0.1:99999"), "must be from 1 to 65535"),
        (("audit",), "there is no database at"),
        (("standings", "plant", "--server", "127.0.0.1:{port}"), "can't reach a server at 127.0.0.1:"),
        (
            ("connect", "random", "--game", "plant", "--name", "a", "--server", "127.0.0.1:{port}"),
            "can't reach a server",
        ),
    ],
)
def test_something_unreachable_is_one_line(tmp_path, arguments, message):
    line = one_line(run(*(argument.format(port=free_port()) for argument in arguments), folder=tmp_path))
    assert message in line
    assert "hunter2" not in line


@pytest.mark.parametrize("addresses", ["{down},{up}", "{up},{down}"])
def test_a_command_uses_whichever_listed_referee_is_up(bare_server, addresses):
    listed = addresses.format(up=bare_server.address, down=f"127.0.0.1:{free_port()}")
    assert bare_server.json("standings", "parched", "--server", listed) == []


def test_a_wrong_token_or_name_is_one_line(bare_server):
    connect = ("connect", "random", "--name", "a", "--game")
    assert "the token is wrong" in one_line(bare_server.run(*connect, "plant", token="sr_wrong"))
    assert "the token is wrong" in one_line(bare_server.run("login", token="sr_wrong"))
    assert "admin.token" in one_line(bare_server.run("admin", "invite"))
    assert "this needs a token" in one_line(bare_server.run("tournament", "pause", 1))
    (bare_server.folder / "cup.toml").write_text('name = "Cup"\ngame = "plant"\nformat = "swiss"')
    by_a_player = bare_server.run("tournament", "create", "cup.toml", token=bare_server.sign_up("no-organiser"))
    assert "showring admin role NAME organiser" in one_line(by_a_player)
    assert 'unknown game "chess"' in one_line(bare_server.run(*connect, "chess"))
    assert 'did you mean "plant"?' in one_line(bare_server.run("standings", "plnt"))
    assert "there is no match 999999" in one_line(bare_server.run("replay", 999_999))
    assert "another server is using" in one_line(run("serve", "--data", bare_server.data, folder=bare_server.folder))


def test_bots_play_over_tls_and_a_plain_client_is_refused(start_server, tmp_path):
    certificate, key = self_signed(tmp_path)
    server = start_server("--tls-cert", certificate, "--tls-key", key)
    assert "can't reach a server" in one_line(server.run("signup", "ada"))
    assert "can't reach a server" in one_line(server.run("signup", "ada", "--server", f"https://{server.address}"))
    token = server.json("signup", "ada", "--tls-ca", certificate)["token"]
    with server.connect("greedy", "plant", "safe", token):  # the saved login remembers the certificate
        wait_for(lambda: server.metric("showring_matches", status="finished"), "a match")


def test_a_backup_of_a_live_sqlite_ladder_is_restored_into_postgres_whole(start_server, postgres, tmp_path, stack):
    old = start_server("--exhibition", "plant,parchd", "--pace", 120)
    assert 'names no ladder with "parchd"; did you mean "parched"?' in old.log
    token = old.sign_up("ada")
    wait_for(lambda: old.metric("showring_matches", status="finished") > 5, "some matches")
    first = old.json(
        "replay", next(m["id"] for m in reversed(old.json("matches", "plant", "--limit", 999)) if m["ranks"])
    )
    assert old.run("backup", "ladder.db", "--data", old.data).returncode == 0
    assert "nothing is ever overwritten" in one_line(old.run("backup", "ladder.db", "--data", old.data))
    old.stop()

    url = postgres.new_database()
    assert old.run("restore", "ladder.db", "--database", url).returncode == 0
    assert "not empty" in one_line(old.run("restore", old.data, "--database", url))
    new = stack.enter_context(Server(tmp_path, "--database", url))
    assert new.json("replay", first["id"]) == first
    assert new.json("login", token=token)["account"] == "ada"
    assert len(new.json("standings", "plant")) >= 2
    wait_for(lambda: not new.metric("showring_matches", status="running"), "the matches that were under way to end")
    report = new.audit()
    assert (report["matches"] > 5, report["problems"]) == (True, [])
