"""Every RPC, tried with every kind of token that isn't the admin's."""

import json
from contextlib import suppress
from types import SimpleNamespace

import grpc
import pytest
from google.protobuf.descriptor_pool import DescriptorPool
from google.protobuf.json_format import ParseDict
from google.protobuf.message_factory import GetMessageClass
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase

from rig.processes import find_program
from showring.v1 import accounts_pb2, admin_pb2, tournaments_pb2
from showring.v1.competitions_pb2 import CompetitionFile
from showring.v1.competitions_pb2_grpc import CompetitionsStub
from showring.v1.tournaments_pb2_grpc import TournamentsStub

CALLERS = ("nobody", "revoked", "other owner", "bot")
OK, WHO, NO = "OK", "UNAUTHENTICATED", "PERMISSION_DENIED"
PUBLIC, ANY_TOKEN, FORBIDDEN = (OK, OK, OK, OK), (WHO, WHO, OK, OK), (WHO, WHO, NO, NO)
#: A member whose token has lapsed would otherwise be told that there is no such competition.
NO_BAD_TOKEN = OK, WHO, OK, OK
#: No token is needed, and the match isn't there.
PUBLIC_MATCH = ("NOT_FOUND",) * 4, {"match_id": 10**9}

ADAS_BOT = {"game": "hickonomics", "name": "{ada}/prize"}
EVENT = {"tournament_id": "{event}"}
ENTRY = {**EVENT, "bot": "{ada}/prize"}
DEFINITION = {"name": "Guarded", "game": "hickonomics", "format": "knockout", "starts_at": "2099-01-01 12:00"}
COMPETITION = {"competition_id": 1}
COURSE = {"name": "Guarded", "game": "hickonomics", "deadline": "2099-01-01 12:00"}

#: The status that each of CALLERS gets, and the request. Ada owns the bot, whose own token is the last.
TABLE = {
    "Accounts/SignUp": (PUBLIC, {"name": "{new}"}),
    "Accounts/WhoAmI": (ANY_TOKEN, {}),
    "Accounts/CreateBotToken": ((WHO, WHO, "INVALID_ARGUMENT", NO), ADAS_BOT),
    "Accounts/CreateSignInLink": ((WHO, WHO, OK, NO), {}),
    "Accounts/RenameAccount": (FORBIDDEN, {"account": "{ada}", "new_name": "{new}"}),
    "Accounts/EraseAccount": (FORBIDDEN, {"account": "{ada}"}),
    "Admin/Invite": (FORBIDDEN, {"labels": ["one"]}),
    "Admin/SetBanned": (FORBIDDEN, {"account": "{ada}", "banned": True}),
    "Admin/SetRole": (FORBIDDEN, {"account": "{ada}", "role": "organiser"}),
    "Admin/RotateToken": (FORBIDDEN, {"account": "{ada}"}),
    "Admin/CreateLadder": (FORBIDDEN, {"name": "{new}", "setup": {"game": "plant"}}),
    "Admin/SetLadderPaused": (FORBIDDEN, {"ladder": "plant", "paused": True}),
    "Admin/StartSeason": (FORBIDDEN, {"ladder": "plant"}),
    "Admin/VoidMatch": (FORBIDDEN, {"match_id": 1}),
    "Competitions/ListCompetitions": (NO_BAD_TOKEN, {}),
    "Competitions/GetCompetition": (NO_BAD_TOKEN, COMPETITION),
    "Competitions/CreateCompetition": (FORBIDDEN, {"definition_json": json.dumps(COURSE)}),
    "Competitions/UpdateCompetition": (FORBIDDEN, {**COMPETITION, "definition_json": json.dumps(COURSE)}),
    "Competitions/JoinCompetition": (FORBIDDEN, {"invitation": "inv_0"}),
    "Competitions/ChangeTeam": (FORBIDDEN, {**COMPETITION, "name": "Red"}),
    "Competitions/InvitePeople": (FORBIDDEN, {**COMPETITION, "columns": ["name"], "rows": [{"cells": ["Bob"]}]}),
    "Competitions/ListPeople": (FORBIDDEN, COMPETITION),
    "Competitions/ResendInvitation": (FORBIDDEN, COMPETITION),
    "Competitions/RevokeInvitation": (FORBIDDEN, {**COMPETITION, "who": "admin"}),
    "Competitions/AddStaff": (FORBIDDEN, {**COMPETITION, "who": "{ada}"}),
    "Competitions/ExtendDeadline": (FORBIDDEN, COMPETITION),
    "Competitions/AcceptUpload": (FORBIDDEN, COMPETITION),
    "Competitions/DisqualifyTeam": (FORBIDDEN, COMPETITION),
    "Competitions/RerunFinal": (FORBIDDEN, COMPETITION),
    "Competitions/GetGrades": (FORBIDDEN, COMPETITION),
    "Competitions/ExportCompetition": (FORBIDDEN, COMPETITION),
    "Games/ListGames": (PUBLIC, {}),
    "Hosting/DescribeHosts": (PUBLIC, {}),
    "Hosting/Prune": (FORBIDDEN, {"bot": ADAS_BOT, "keep": 0}),
    "Hosting/Submit": ((WHO, WHO, "INVALID_ARGUMENT", NO), {"header": {"bot": ADAS_BOT}}),
    "Hosting/ListVersions": (FORBIDDEN, ADAS_BOT),
    "Hosting/RollBack": (FORBIDDEN, {"bot": ADAS_BOT}),
    "Hosting/Promote": (FORBIDDEN, {"bot": ADAS_BOT}),
    "Hosting/Challenge": (FORBIDDEN, {"bot": ADAS_BOT, "rivals": ["{ada}/prize"]}),
    "Hosting/GetChallenges": ((WHO, WHO, "NOT_FOUND", NO), {"ids": [10**9]}),
    "Hosting/GetNotes": ((WHO, WHO, "NOT_FOUND", NO), {"match_id": 10**9}),
    "Hosting/Retire": (FORBIDDEN, ADAS_BOT),
    "Hosting/GetLogs": (FORBIDDEN, {"bot": ADAS_BOT}),
    "Ladders/ListLadders": (PUBLIC, {}),
    "Ladders/GetStandings": (PUBLIC, {"ladder": "plant"}),
    "Ladders/ListMatches": (PUBLIC, {"ladder": "plant"}),
    "Ladders/ExportMatches": (PUBLIC, {"ladder": "plant"}),
    "Ladders/GetMatch": PUBLIC_MATCH,
    "Ladders/GetReplay": PUBLIC_MATCH,
    "Ladders/WatchMatch": PUBLIC_MATCH,
    "Referee/Play": ((WHO, WHO, "INVALID_ARGUMENT", NO), {"events": [{"hello": {**ADAS_BOT, "name": "{ada}/spare"}}]}),
    "Tournaments/CreateTournament": (FORBIDDEN, {"definition_json": json.dumps(DEFINITION)}),
    "Tournaments/ListTournaments": (PUBLIC, {}),
    "Tournaments/GetTournament": (PUBLIC, EVENT),
    "Tournaments/EnterTournament": (FORBIDDEN, ENTRY),
    "Tournaments/WithdrawFromTournament": (FORBIDDEN, ENTRY),
    "Tournaments/DisqualifyEntrant": (FORBIDDEN, {**ENTRY, "reason": "spite"}),
    "Tournaments/RerunTournament": (FORBIDDEN, EVENT),
    "Tournaments/PauseTournament": (FORBIDDEN, EVENT),
    "Tournaments/ResumeTournament": (FORBIDDEN, EVENT),
    "Tournaments/CancelTournament": (FORBIDDEN, EVENT),
}


@pytest.fixture(scope="module")
def scene(bare_server, unique):
    ada = unique("ada")
    revoked = bare_server.sign_up(ada)
    with bare_server.calls(bare_server.admin_token) as calls:
        current = calls.admin.RotateToken(admin_pb2.RotateTokenRequest(account=ada)).token
        request = tournaments_pb2.CreateTournamentRequest(definition_json=json.dumps(DEFINITION))
        TournamentsStub(calls.channel).CreateTournament(request)
        CompetitionsStub(calls.channel).CreateCompetition(CompetitionFile(definition_json=json.dumps(COURSE)))
        listed = TournamentsStub(calls.channel).ListTournaments(tournaments_pb2.ListTournamentsRequest()).tournaments
    with bare_server.calls(current) as calls:
        bots = calls.accounts.CreateBotToken(accounts_pb2.CreateBotTokenRequest(game="hickonomics", name="prize")).token
    tokens = dict(zip(CALLERS, (None, revoked, bare_server.sign_up(unique("bob")), bots), strict=True))
    with grpc.insecure_channel(bare_server.address) as channel:
        reflected = ProtoReflectionDescriptorDatabase(channel)
        pool = DescriptorPool(reflected)
        services = [pool.FindServiceByName(name) for name in reflected.get_services() if name.startswith("showring.")]
        methods = {f"{service.name}/{method.name}": method for service in services for method in service.methods}
        event = next(each.id for each in listed if each.name == DEFINITION["name"])
        yield SimpleNamespace(ada=ada, event=event, tokens=tokens, channel=channel, methods=methods)


def test_the_table_has_every_rpc_that_the_server_has(scene):
    assert TABLE.keys() == scene.methods.keys()


@pytest.mark.parametrize("rpc", TABLE)
def test_each_caller_gets_its_status(scene, unique, rpc):
    if rpc == "Hosting/Submit":
        find_program("bwrap", "bubblewrap")  # or every upload is refused alike

    def status_for(token):
        text = json.dumps(TABLE[rpc][1])
        for name, value in {"ada": scene.ada, "event": scene.event, "new": unique("new")}.items():
            text = text.replace(f"{{{name}}}", str(value))
        request = ParseDict(json.loads(text), GetMessageClass(scene.methods[rpc].input_type)())
        # On the wire, every kind of call is a stream both ways.
        call = scene.channel.stream_stream(f"/showring.v1.{rpc}")
        metadata = [("authorization", f"Bearer {token}")] if token else []
        answers = call(iter([request.SerializeToString()]), metadata=metadata, timeout=60)
        with suppress(grpc.RpcError):
            list(answers)
        return answers.code().name

    assert {caller: status_for(token) for caller, token in scene.tokens.items()} == dict(
        zip(CALLERS, TABLE[rpc][0], strict=True)
    )
