"""Uploads, versions and logs, as an owner meets them."""

import json

import grpc
import pytest

from rig.waiting import wait_for
from showring.v1 import hosting_pb2 as pb
from showring.v1.hosting_pb2_grpc import HostingStub
from showring.v1.ladders_pb2 import MatchRequest
from tests.system.authors import PATIENCE_SECONDS, Author, bot_that, zipped
from tests.system.wire import Wire, first_turn

# It speaks Play by itself, and passes its trial, in which every seat has its own name.
CRASHES_IN_COMPANY = """
import os, queue, grpc
from showring.v1 import play_pb2 as pb, play_pb2_grpc

outbox = queue.SimpleQueue()
outbox.put(pb.BotMessage(events=[pb.BotEvent(hello=pb.Hello())]))
channel = grpc.insecure_channel(os.environ["SHOWRING_SERVER"])
for message in play_pb2_grpc.RefereeStub(channel).Play(iter(outbox.get, None)):
    for event in message.events:
        if len(set(event.match_started.players)) > 1:
            print("stage fright")
            os._exit(3)
        if (turn := event.turn).legal_actions:
            move = pb.Move(match_id=turn.match_id, seat=turn.seat, turn=turn.turn, action=turn.legal_actions[0])
            outbox.put(pb.BotMessage(events=[pb.BotEvent(move=move)]))
"""


@pytest.fixture
def author(bare_server, stack):
    return Author(bare_server, stack)


def refusal_of(call, *arguments):
    with pytest.raises(grpc.RpcError) as raised:
        call(*arguments)
    return raised.value.code(), raised.value.details()


def version_in(author, match_id):
    match = author.calls.ladders.GetMatch(MatchRequest(match_id=match_id))
    return dict(zip(match.players, match.versions, strict=True))[f"{author.name}/bot"]


def test_a_broken_upload_is_refused_with_its_cause_and_the_old_version_plays_on(author, tmp_path):
    assert author.submit(bot_that()).status == "active"
    for archive, cause in [
        (zipped(bot_that())[:-30], "the zip is broken"),
        (zipped({"../bot.py": ""}), "leads out of the bundle"),
        (bytes(21 << 20), "20 MiB"),
    ]:
        code, details = refusal_of(author.upload, archive)
        assert (code, cause in details) == (grpc.StatusCode.INVALID_ARGUMENT, True)
    assert author.statuses() == ["active"]

    (tmp_path / "lone.py").write_text("print('\\x1b[2Jwaking')\nimport torch\n")
    done = author.run("submit", tmp_path / "lone.py", "--json")
    assert (done.returncode, json.loads(done.stdout)["status"]) == (1, "failed")
    assert "| \\x1b[2Jwaking" in done.stderr
    assert "No module named 'torch'" in done.stderr
    assert done.stderr.endswith(f"version 2 of {author.name}/bot failed its trial: it exited with status 1\n")
    assert "has not passed" in refusal_of(author.hosting.RollBack, pb.RollBackRequest(bot=author.bot, version=2))[1]

    with author.rival() as rival:
        replay = author.finish(rival, rival.expect("turn", PATIENCE_SECONDS))
    assert (replay.forfeits, version_in(author, replay.id)) == ([], 1)


def test_a_result_belongs_to_the_version_that_played(author):
    author.submit(bot_that("print('I am one')"))
    with author.rival() as rival:
        turn = rival.expect("turn", PATIENCE_SECONDS)
        author.submit(bot_that("print('I am two')"))
        assert author.statuses() == ["ready", "active"]
        rival.move(turn)
        first = rival.play_out().match_id
        second = author.finish(rival, rival.expect("turn", PATIENCE_SECONDS)).id
    assert (version_in(author, first), version_in(author, second)) == (1, 2)
    assert [match.id for match in author.calls.matches(author.ladder, 10)] == [second, first]  # and no trial
    for match_id, said in ((first, (1, "I am one\n")), (second, (2, "I am two\n"))):
        request = pb.GetLogsRequest(bot=author.bot, match_id=match_id)
        entries = wait_for(lambda request=request: author.hosting.GetLogs(request).entries, "the match's output")
        assert (entries[0].version, "".join(entry.text for entry in entries)) == said

    assert author.statuses() == ["ready", "ready"]
    for statuses in (["ready", "active"], ["active", "ready"]):
        author.hosting.RollBack(pb.RollBackRequest(bot=author.bot))
        assert author.statuses() == statuses
    with Wire(author.server.address, author.token) as dialling:
        assert "retire it first" in dialling.ending()[1]


def test_a_bot_that_keeps_crashing_is_paused_and_its_owner_sees_why(author):
    files = {
        "Bot\\showring.toml": 'command = "run"\r\n',
        "Bot\\run": "#!/bin/sh\r\nexec python src/main.py\r\n",
        "Bot\\src\\main.py": CRASHES_IN_COMPANY,
    }
    assert author.submit(files).status == "active"
    with author.rival() as rival:
        lost = [rival.play_out().match_id for _ in range(5)]
        wait_for(lambda: author.hosting.ListVersions(author.bot).paused_reason, "a pause")
    shown = author.run("logs").stdout
    for match_id in lost:
        assert f"match {match_id}\n  | stage fright\n  ! it exited with status 3\n  ! forfeited seat" in shown
    assert f"Paused: version 1 forfeited 5 matches in a row, the last being match {lost[-1]} (crash)" in shown
    assert not author.hosting.RollBack(pb.RollBackRequest(bot=author.bot, version=1)).paused_reason


def test_a_bot_that_dials_in_has_versions_and_faults_that_only_its_owner_sees(author, bare_server, unique):
    with Wire(bare_server.address, author.token, version="old", ladder=author.ladder) as bot:
        bot.expect("welcome")
    with Wire(bare_server.address, author.token, ladder=author.ladder, version="new") as bot, author.rival() as rival:
        for wire in (bot, rival):
            wire.expect("welcome")
        first, _, turn = first_turn(bare_server, [bot, rival], author.ladder)
        first.move(turn, "nonsense" if first is bot else None)
        for _ in range(3 - (first is bot)):
            bot.move(bot.expect("turn"), "nonsense")
        bot.expect("match_ended")
        author.hosting.Retire(author.bot)
    versions = author.hosting.ListVersions(author.bot).versions
    assert [(version.number, version.label, version.hosted) for version in versions] == [
        (2, "new", False),
        (1, "old", False),
    ]
    assert author.log().endswith("it sent 3 illegal actions")

    theirs = pb.OwnBot(game="plant", name=f"{author.name}/bot")
    for token, code in ((bare_server.sign_up(unique("eve")), "PERMISSION_DENIED"), (None, "UNAUTHENTICATED")):
        with bare_server.calls(token) as calls:
            hosting = HostingStub(calls.channel)
            assert refusal_of(hosting.GetLogs, pb.GetLogsRequest(bot=theirs))[0].name == code
            assert refusal_of(hosting.Retire, theirs)[0].name == code
