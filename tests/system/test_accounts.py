"""Accounts, the admin's commands, and the stated limits."""

import csv

import grpc
import pytest

from ladder import limits
from ladder.store.accounts import accounts, bots
from ladder.store.db.database import Database
from rig.waiting import wait_for
from showring.protocol import limits as protocol_limits
from showring.v1 import accounts_pb2, ladders_pb2
from showring.v1 import play_pb2 as pb
from showring.v1.play_pb2_grpc import RefereeStub
from tests.system.wire import Wire, create_ladder, first_turn, play_out, seat_bots

Code = grpc.StatusCode


def admin(server, *arguments):
    done = server.run("admin", *arguments, token=server.admin_token)
    assert done.returncode == 0, done.stderr
    return done.stdout


def refusal(call, request):
    with pytest.raises(grpc.RpcError) as refused:
        call(request)
    return refused.value.code()


def test_a_class_signs_up_by_invitation_and_no_secret_is_stored_or_logged(start_server):
    server = start_server("--signup", "invitation", "--no-house", "--log-level", "debug")
    assert "by invitation" in server.run("signup", "ada").stderr
    (server.folder / "class.csv").write_text(
        "Name;Email\r\nA\u200cda;a@example.org\r\n\r\n=Bob;b@example.org\r\n", "utf-16"
    )
    rows = list(csv.reader(admin(server, "invite", "--from", "class.csv").splitlines()))
    assert [row[:2] for row in rows] == [["Name", "Email"], ["A\u200cda", "a@example.org"], ["'=Bob", "b@example.org"]]
    assert "is taken" in server.run("signup", "house", "--invitation", rows[1][2]).stderr
    token = server.json("signup", "Ada", "--invitation", rows[1][2])["token"]
    assert "has been used" in server.run("signup", "bob", "--invitation", rows[1][2]).stderr
    with Wire(server.address, token) as bot:
        assert bot.expect("welcome").bot == "ada/bot"
    written = b"".join(file.read_bytes() for file in (server.log_file, *server.data.glob("showring.db*")))
    assert b"ada" in written
    assert not any(secret.encode() in written for secret in (token, server.admin_token, rows[2][2]))


def test_a_ban_or_a_rotation_ends_open_streams(bare_server, unique):
    name = unique("ada")
    token = bare_server.sign_up(name)
    with Wire(bare_server.address, token, game="farm-feud") as bot:
        bot.expect("welcome")
        newer = admin(bare_server, "rotate", name).strip()
        assert bot.ending()[0] == Code.UNAUTHENTICATED
    with Wire(bare_server.address, newer, game="farm-feud") as bot:
        bot.expect("welcome")
        admin(bare_server, "ban", name)
        assert "banned" in bot.ending()[1]
    with bare_server.calls(newer) as calls:
        assert refusal(calls.accounts.WhoAmI, accounts_pb2.WhoAmIRequest()) == Code.PERMISSION_DENIED
        admin(bare_server, "ban", name, "--lift")
        assert calls.accounts.WhoAmI(accounts_pb2.WhoAmIRequest()).account == name


def test_a_bots_token_plays_only_as_that_bot(bare_server, unique):
    owner = unique("ada")
    token = bare_server.json("token", "--game", "parched", "--name", "mine", token=bare_server.sign_up(owner))["token"]
    with Wire(bare_server.address, token, name="other", game="parched") as bot:
        assert bot.ending() == (Code.PERMISSION_DENIED, f"this token can only play parched as {owner}/mine")
    with Wire(bare_server.address, token, name="", game="") as bot:
        assert bot.expect("welcome").bot == f"{owner}/mine"


def test_the_admin_opens_a_ladder_pauses_it_voids_a_match_and_starts_a_season(bare_server, stack, unique):
    server, ladder = bare_server, unique("club")
    admin(server, "create-ladder", ladder, "--game", "plant", "--move-seconds", 50, "--bank-seconds", 7)
    first, second, turn = first_turn(server, seat_bots(server, stack, ladder), ladder)
    assert turn.time_left_ms == 57_000
    admin(server, "pause", ladder)
    first.move(turn)
    play_out(first, second)
    wait_for(lambda: server.json("standings", ladder), "the rating")
    assert [match["status"] for match in server.json("matches", ladder)] == ["finished"]
    (server.folder / "results.csv").write_text(server.run("matches", ladder, "--csv").stdout)
    assert {row["player"] for row in server.json("rate", "results.csv")} == {first.name, second.name}
    admin(server, "new-season", ladder)
    assert (server.json("standings", ladder), len(server.json("standings", ladder, "--season", 1))) == ([], 2)
    admin(server, "void", turn.match_id, "--reason", "a test")
    assert server.json("standings", ladder, "--season", 1) == []
    admin(server, "resume", ladder)
    assert play_out(first, second)[0].match_id > turn.match_id


@pytest.mark.parametrize("name", ["", "a" * (limits.NAME_LENGTH + 1), "<b>", "a/b", "a\0", "=1+1", "\N{KELVIN SIGN}im"])
def test_a_bad_name_is_refused(bare_server, unique, name):
    with bare_server.calls() as calls:
        assert refusal(calls.accounts.SignUp, accounts_pb2.SignUpRequest(name=name)) == Code.INVALID_ARGUMENT
    with Wire(bare_server.address, bare_server.sign_up(unique("ada")), name=name) as bot:
        assert bot.ending()[0] == Code.INVALID_ARGUMENT


def test_sizes_past_their_limits_are_refused(bare_server, unique):
    token, ladder = bare_server.sign_up(unique("ada")), create_ladder(bare_server, unique("empty"))
    with bare_server.calls() as calls:
        huge = accounts_pb2.SignUpRequest(name="a" * protocol_limits.MESSAGE_BYTES)
        assert refusal(calls.accounts.SignUp, huge) == Code.RESOURCE_EXHAUSTED
        page = ladders_pb2.ListMatchesRequest(ladder="plant", page_size=limits.PAGE_SIZE + 1)
        assert refusal(calls.ladders.ListMatches, page) == Code.INVALID_ARGUMENT
        assert refusal(calls.ladders.GetMatch, ladders_pb2.MatchRequest(match_id=2**64 - 1)) == Code.NOT_FOUND
        assert calls.ladders.GetStandings(ladders_pb2.GetStandingsRequest(ladder=ladder, offset=2**32 - 1)).rows == []
    with Wire(bare_server.address, token, concurrency=limits.MATCHES_PER_BOT + 1) as bot:
        assert bot.ending() == (Code.RESOURCE_EXHAUSTED, "a bot may play 64 matches at once, not 65")
    beat = pb.BotEvent(heartbeat=pb.Heartbeat())
    floods = {
        "at most 1,000 events": [[beat] * (protocol_limits.EVENTS_PER_MESSAGE + 1)],
        "too many events answered no turn": [[beat] * 900] * 3,
        "larger than max": [[pb.BotEvent(move=pb.Move(action="x" * protocol_limits.MESSAGE_BYTES))]],
    }
    for message, flood in floods.items():
        with Wire(bare_server.address, token, ladder=ladder) as bot:
            for events in flood:
                bot.send(*events)
            code, why = bot.ending()
            assert (code, message in why) == (Code.RESOURCE_EXHAUSTED, True), why


def test_a_stream_that_is_refused_while_its_welcome_is_being_written_still_gets_its_status(bare_server, unique):
    metadata = [("authorization", f"Bearer {bare_server.sign_up(unique('ada'))}")]
    hello, beat = pb.BotEvent(hello=pb.Hello(game="farm-feud", name="bot")), pb.BotEvent(heartbeat=pb.Heartbeat())
    too_long = pb.BotMessage(events=[hello, *[beat] * (protocol_limits.EVENTS_PER_MESSAGE + 1)])
    with grpc.insecure_channel(bare_server.address) as channel:
        for _ in range(20):
            call = RefereeStub(channel).Play(iter([too_long]), metadata=metadata, timeout=20)
            assert refusal(list, call) == Code.RESOURCE_EXHAUSTED


def test_an_owner_has_only_so_many_bots_and_streams(bare_server, stack, unique):
    owner, ladder = unique("ada"), create_ladder(bare_server, unique("crowded"), "yugoslavia")
    token = bare_server.sign_up(owner)
    with Database(bare_server.database_url).write() as connection:
        for number in range(limits.BOTS_PER_OWNER):
            bots.find_or_create(connection, accounts.find(connection, owner), f"bot{number}", "yugoslavia")

    def connect(number):
        return stack.enter_context(Wire(bare_server.address, token, f"bot{number}", "yugoslavia", ladder=ladder))

    assert connect(limits.BOTS_PER_OWNER).ending() == (
        Code.RESOURCE_EXHAUSTED,
        "an account may have 500 bots; use one of their names again",
    )
    for bot in [connect(number) for number in range(limits.STREAMS_PER_OWNER)]:
        bot.expect("welcome")
    assert connect(limits.STREAMS_PER_OWNER).ending() == (
        Code.RESOURCE_EXHAUSTED,
        "an account may have 200 bots connected at once",
    )


def test_one_callers_flood_is_refused_and_costs_others_nothing(bare_server, unique):
    request = accounts_pb2.WhoAmIRequest()
    with bare_server.calls(bare_server.sign_up(unique("ada"))) as calls:
        calls.accounts.WhoAmI(request)
    with grpc.insecure_channel(bare_server.address) as channel:
        # Nonsense counts like any call, and is quick enough to outrun the allowance on a slow machine.
        flooder, codes = channel.unary_unary("/showring.v1.Accounts/WhoAmI"), []
        while Code.RESOURCE_EXHAUSTED not in codes and len(codes) < 10 * protocol_limits.REQUEST_BURST:
            flood = [flooder.future(b"\xff", metadata=calls.endpoint.metadata) for _ in range(200)]
            codes += [future.code() for future in flood]
    assert set(codes) == {Code.INVALID_ARGUMENT, Code.RESOURCE_EXHAUSTED}
    with bare_server.calls(bare_server.sign_up(other := unique("bob"))) as calls:
        assert calls.accounts.WhoAmI(request).account == other
