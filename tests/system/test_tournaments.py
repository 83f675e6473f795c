"""Tournaments on a whole server, as their organisers and entrants use them."""

import csv
import io
import json
import signal
from collections import Counter

import grpc
import pytest

from rig.crowd import Crowd, Member, Plan
from rig.waiting import wait_for
from showring.v1 import admin_pb2, ladders_pb2
from showring.v1 import tournaments_pb2 as pb
from showring.v1.tournaments_pb2_grpc import TournamentsStub
from tests.system.authors import Author, bot_that
from tests.system.wire import Wire


@pytest.fixture
def service(stack):
    return lambda server, token=None: TournamentsStub(stack.enter_context(server.calls(token)).channel)


def definition(**keys):
    return pb.CreateTournamentRequest(definition_json=json.dumps({"name": "Cup", "game": "plant", **keys}))


def once(stub, event_id, condition):
    def reached():
        shown = stub.GetTournament(pb.TournamentRequest(tournament_id=event_id))
        return condition(shown) and shown

    return wait_for(reached, f"tournament {event_id} to get there", 180, every=0.2)


def matches_of(tournament):
    return [match for pairing in tournament.pairings for match in pairing.matches]


def test_a_cron_event_fires_and_finishes_with_remote_bots_through_a_kill(start_server, stack, service, tmp_path):
    server, owners = start_server("--no-house"), ["ada", "bo", "cy", "di"]
    with server.calls(server.admin_token) as calls:
        calls.admin.SetLadderPaused(admin_pb2.SetLadderPausedRequest(ladder="plant", paused=True))
    members = [Member(server.sign_up(owner), "bot") for owner in owners]
    stack.enter_context(Crowd(tmp_path, "entrants", Plan([server.address], members, think_seconds=0.03)))
    stub, entrants = service(server, server.admin_token), [f"{owner}/bot" for owner in owners]
    request = definition(
        format="swiss", rounds=3, matches_per_pairing=2, entrants=entrants, schedule="* * * * *", bank_seconds=600
    )
    event = stub.CreateTournament(request).tournament.summary.id
    once(stub, event, lambda shown: shown.summary.round)
    repeat = stub.ListTournaments(pb.ListTournamentsRequest()).tournaments[0]
    assert (repeat.series_id, repeat.status) == (event, "scheduled")
    stub.CancelTournament(pb.TournamentRequest(tournament_id=repeat.id))

    once(stub, event, lambda shown: shown.matches_done and any(m.status == "running" for m in matches_of(shown)))
    server.stop(signal.SIGKILL)
    server.start()
    shown = once(service(server), event, lambda shown: shown.summary.status == "finished")

    with server.calls() as calls:
        stored = [calls.ladders.GetMatch(ladders_pb2.MatchRequest(match_id=m.match_id)) for m in matches_of(shown)]
        assert sorted(match.id for match in calls.matches("plant", None)) == sorted(match.id for match in stored)
    won = Counter()
    for match in stored:
        ranks = match.outcome.ranks
        for seat, player in enumerate(match.players):
            won[player] += 0.5 if ranks[0] == ranks[1] else ranks[seat] == 1
    assert {row.bot: (row.points, row.matches) for row in shown.standings} == {bot: (won[bot], 6) for bot in entrants}
    wait_for(lambda: server.metric("showring_tournaments", status="finished") == 1, "it to be counted")
    assert 'showring_tournaments{status="missed"} 0' in server.get("/metrics")
    assert server.audit()["problems"] == []


def test_an_organiser_creates_watches_and_exports_an_event(server, unique, tmp_path):
    token = server.sign_up(organiser := unique("organiser"))
    with server.calls(server.admin_token) as calls:
        calls.admin.SetRole(admin_pb2.SetRoleRequest(account=organiser, role="organiser"))
    file, entrants = tmp_path / "cup.toml", tmp_path / "entrants.csv"
    file.write_bytes(
        b'\xef\xbb\xbfName = "[bold]Cup"\r\ngame = "Plant"\r\nformat = "round_robin"\r\nrated = false\r\n'
        b'wait_seconds = 300\r\n[final]\r\nformat = "knockout"\r\ntop = 2\r\n'
    )
    entrants.write_text("Name;Bot\nOne;House/Greedy\nTwo;house/random\n", "utf-16")
    created = server.json("tournament", "create", file, "--entrants", entrants, token=token)
    assert created["match_count"] == 2

    watched = server.run("tournament", "show", created["id"], "--watch").stdout
    for part in ("[bold]Cup", "finished, round 2", "━━━", "round-robin\n", "Final: knockout", "┌ house/"):
        assert part in watched
    rows = csv.DictReader(io.StringIO(server.run("tournament", "show", created["id"], "--csv").stdout))
    exported = server.json("tournament", "show", created["id"])
    assert server.json("tournament", "list")[0] == exported
    assert [(row["rank"], row["bot"]) for row in rows] == [(str(r["rank"]), r["bot"]) for r in exported["standings"]]
    assert [(match["round"], sorted(match["players"])) for match in exported["matches"][:2]] == [
        (number, ["house/greedy", "house/random"]) for number in (1, 2)
    ]

    again = server.json("tournament", "rerun", created["id"], token=token)
    assert again["id"] != created["id"]
    assert {row["bot"] for row in again["standings"]} == {"house/greedy", "house/random"}
    first, second = (row["bot"] for row in exported["standings"])
    ruled = server.json("tournament", "disqualify", created["id"], first, "--reason", "an engine", token=token)
    assert (ruled["winners"], ruled["standings"][1]["reason"]) == ([second], "an engine")
    assert "struck out: an engine" in " ".join(server.run("tournament", "show", created["id"]).stdout.split())


def test_hosted_bots_are_started_for_their_event(bare_server, service, stack):
    authors = [Author(bare_server, stack) for _ in range(2)]
    for author in authors:
        stack.callback(author.hosting.Retire, author.bot)
        assert author.submit(bot_that()).status == "active"
    stub, entrants = service(bare_server, bare_server.admin_token), [f"{author.name}/bot" for author in authors]
    request = definition(format="round-robin", entrants=entrants, ladder=authors[0].ladder)
    shown = once(stub, stub.CreateTournament(request).tournament.summary.id, lambda shown: shown.matches_done)
    (match,) = matches_of(shown)
    assert (match.status, sorted(match.players)) == ("finished", sorted(entrants))
    assert authors[0].calls.replay(match.match_id).forfeits == []


def test_a_dry_run_and_a_faulty_file_create_nothing(bare_server, service, tmp_path):
    def create(text, *flags):
        (file := tmp_path / "cup.toml").write_text(f'name = "Cup"\ngame = "plant"\nformat = "swiss"\n{text}')
        return bare_server.run("tournament", "create", file, *flags, token=bare_server.admin_token)

    before = service(bare_server).ListTournaments(pb.ListTournamentsRequest())
    assert create('schedule = "0 19 * * FRI"', "--dry-run").stdout.count("Fri") == 3
    assert json.loads(create("", "--dry-run", "--json").stdout).keys() >= {"id", "status", "standings", "matches"}
    for text, cause in (
        ("round = 5", 'cup.toml: unknown key "round"; did you mean "rounds"?'),
        ('entrants = ["no/body", "no/one"]', 'no bot called "no/body", "no/one" plays plant'),
        ("starts_at = 2020-01-31T19:00:00", "is in the past"),
    ):
        refused = create(text)
        assert (refused.returncode, refused.stdout, refused.stderr.count("\n")) == (1, "", 1)
        assert cause in refused.stderr
    assert service(bare_server).ListTournaments(pb.ListTournamentsRequest()) == before


def test_a_player_is_told_of_an_event_and_may_enter_it_but_not_run_it(bare_server, service, stack, unique):
    token, admin = bare_server.sign_up(unique("player")), bare_server.admin_token
    request = definition(game="yugoslavia", format="swiss", schedule="0 0 29 2 *")
    with pytest.raises(grpc.RpcError) as refusal:
        service(bare_server, token).CreateTournament(request)
    assert refusal.value.code() is grpc.StatusCode.PERMISSION_DENIED
    event = service(bare_server, admin).CreateTournament(request).tournament.summary.id
    stack.callback(service(bare_server, admin).CancelTournament, pb.TournamentRequest(tournament_id=event))

    bot = stack.enter_context(Wire(bare_server.address, token, game="yugoslavia"))
    assert f"showring tournament enter {event} BOT" in bot.expect("notice").text
    entered = bare_server.json("tournament", "enter", event, "bot", token=token)
    assert [row["bot"] for row in entered["standings"]] == [bot.name]
    assert "this bot is entered" in bot.expect("notice").text
    assert bare_server.run("tournament", "pause", event, token=token).returncode == 1
    assert bare_server.json("tournament", "pause", event, token=admin)["status"] == "paused"
