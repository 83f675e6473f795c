"""Every route and every RPC that the server has, asked about a private competition by those who aren't in it."""

import json
import re
from contextlib import closing, suppress
from types import SimpleNamespace
from urllib.parse import quote, unquote

import grpc
import httpx
import pytest
from google.protobuf.descriptor_pool import DescriptorPool
from google.protobuf.message_factory import GetMessageClass
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase

from dashboard.assembly import assemble
from dashboard.site import Site
from ladder.bus import LocalBus
from ladder.store.accounts import accounts
from ladder.store.db import transfer
from ladder.store.db.database import Database
from rig.showring import Server
from tests.dashboard.serving import new_store, routes_of, serving
from tests.ladder.competitions.classroom import Classroom
from tests.ladder.store.filling import add_bot, play_matches, rate, start_matches

#: It is in every name that the competition has, and in no other.
SECRET = "quince"
LADDER, OWNER = "quince-101", "quince-101:quince-a"
BOT = f"{OWNER}/bot"
MEMBER = "quince-ann"
#: For what a route's path may hold besides the competition's own things. A new kind of parameter must be added here.
HARMLESS = {"game": "plant", "slug": "plant", "secret": "none", "token_id": 1}


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    """A finished final, a public match, private ones after it, and one of those under way."""
    folder = tmp_path_factory.mktemp("private")
    with new_store(folder) as database:
        with pytest.MonkeyPatch.context() as patch:
            room = Classroom(database, patch)
            room.connect("house", name="greedy", concurrency=4)
            room.open({MEMBER: "Quince A", "quince-bo": "Quince B"}, name="Quince 101", baselines=["house/greedy"])
            room.submit(MEMBER, "quince-bo")
            team = next(seat for match in room.play_to_the_end() for seat in match.seats if seat.name == BOT)
        house, outsider = add_bot(database, "house", "greedy"), add_bot(database, "outsider")
        (public,) = play_matches(database, [[house, outsider]])
        finished = play_matches(database, [[house, team]] * 3, LADDER)[-1]
        rate(database)
        with database.write() as connection:
            accounts.create(connection, "admin", accounts.Role.ADMIN)
            accounts.set_role(connection, "outsider", "organiser")
            tokens = {
                name: accounts.issue_token(connection, accounts.find(connection, name)) for name in ("outsider", MEMBER)
            }
        with closing(Database(f"sqlite:///{folder}/for-a-server.db")) as copy:
            transfer.copy(database, copy)
        _, (live,) = start_matches(database, [[house, team]], LADDER)
        yield SimpleNamespace(
            database=database, folder=folder, tokens=tokens, public=public, finished=finished, live=live.id
        )


def tells(answer, *asked):
    """Whether an answer has the secret, beyond repeating the question."""
    answer = unquote(unquote(answer))  # a link to sign in holds the address, which may be quoted already
    for text in asked:
        answer = answer.replace(text, "")
    return SECRET in answer.lower()


def requests_of(scene):
    """Each as its method, its address, and whether that names something private."""
    app = assemble(Site(scene.database, LocalBus(), lambda: "", True))
    private = {"owner": OWNER, "competition_id": 1, "event_id": 1, "ladder": LADDER}
    filters = {"ladder": LADDER, "q": SECRET[:-1], "against": BOT, "rival": BOT, "bot": BOT, "all": 1, "game": "plant"}
    for method, path, parameters in routes_of(app):
        names = re.findall(r"{(\w+)}", path)
        name = {"name": LADDER} if "/ladders/" in path else {}
        for given in ({"match_id": scene.finished}, {"match_id": scene.live}, {"owner": "house", "name": "greedy"}):
            secrets = {"match_id": scene.finished, **private, **name}
            values = {"name": "bot", **HARMLESS, **secrets, **given}
            address = path.format(**values)
            is_private = any(each in secrets and values[each] not in ("house", "greedy") for each in names)
            yield method, address, is_private
            for key in parameters & filters.keys():
                yield method, f"{address}?{key}={quote(str(filters[key]))}", is_private or filters[key] == LADDER
                yield method, f"{address}?{key}={quote(str(filters[key]).replace(SECRET, 'qvince'))}", is_private


def bearer(token):
    return {"authorization": f"Bearer {token}"} if token else {}


def test_no_route_shows_it_to_a_stranger_or_to_another_organiser(scene):
    asked, told = sorted(set(requests_of(scene))), set()
    with serving(scene.database) as site:
        for method, address, is_private in asked:
            # A member goes first, so that whatever is remembered for the next caller has been.
            if method == "GET" and tells(site.http.get(address, headers=bearer(scene.tokens[MEMBER])).text, BOT, OWNER):
                told.add(address)
            for token in (None, scene.tokens["outsider"]):
                answer = site.http.request(method, address, headers=bearer(token))
                assert answer.status_code < 500, address
                assert not tells(answer.text, *[BOT, OWNER, LADDER] * (SECRET in address)), address
                assert not (is_private and answer.is_success), address
    assert {"/", "/events/1", "/api/results", "/api/matches/live", "/api/bots/plant/house/greedy/matches"} <= told


def test_private_matches_leave_no_gap_in_a_page_of_public_ones(scene):
    with serving(scene.database) as site:
        for path in ("/results", "/matches", "/bots/plant/house/greedy/matches"):
            assert [match["id"] for match in site.json(f"{path}?limit=1")["items"]] == [scene.public]


def filled(message, values):
    """Sets each field that one of these values is for, at any depth. Returns the names of those."""
    found = set()
    for field in message.DESCRIPTOR.fields:
        held = getattr(message, field.name)
        if field.containing_oneof and message.WhichOneof(field.containing_oneof.name):
            continue
        if field.message_type:
            if not field.message_type.GetOptions().map_entry:
                found |= filled(held.add() if field.is_repeated else held, values)
        elif field.name in values:
            found.add(field.name)
            held.append(values[field.name]) if field.is_repeated else setattr(message, field.name, values[field.name])
        else:
            assert field.name == "before_id" or not field.name.endswith("_id"), f"give {field.full_name} a value"
    return found


def calls_to(server, scene, token):
    """By RPC, its status, all that it said, and whether it was asked about something private."""
    file = json.dumps({"name": "Cup", "game": "plant", "format": "swiss", "ladder": LADDER})
    private = {
        "competition_id": 1,
        "tournament_id": 1,
        "match_id": scene.finished,
        "ladder": LADDER,
        "definition_json": file,
    }
    private |= dict.fromkeys(("name", "bot", "bots", "rivals"), BOT)
    with grpc.insecure_channel(server.address) as channel:
        reflected = ProtoReflectionDescriptorDatabase(channel)
        names = [name for name in reflected.get_services() if name.startswith("showring.")]
        pool, answers = DescriptorPool(reflected), {}
        for method in (method for name in names for method in pool.FindServiceByName(name).methods):
            request, said = GetMessageClass(method.input_type)(), []
            is_private = bool(filled(request, private | {"game": "plant"}) - {"game"})
            rpc = f"/{method.containing_service.full_name}/{method.name}"
            call = channel.stream_stream(rpc)(iter([request.SerializeToString()]), 60, tuple(bearer(token).items()))
            with suppress(grpc.RpcError):
                said += (answer.decode(errors="replace") for answer in call)
            answers[method.name] = call.code().name, "".join(said) + (call.details() or ""), is_private
    return answers


def test_no_rpc_or_metric_shows_it_either(scene):
    with Server(scene.folder, "--no-house", "--database", f"sqlite:///{scene.folder}/for-a-server.db") as server:
        for token in (None, scene.tokens["outsider"]):
            for rpc, (status, said, is_private) in calls_to(server, scene, token).items():
                assert status != "INTERNAL", rpc
                assert not (is_private and status == "OK"), rpc
                assert not tells(said, *[BOT, LADDER] * is_private), rpc
        members = {
            rpc
            for rpc, (status, said, _) in calls_to(server, scene, scene.tokens[MEMBER]).items()
            if status == "OK" and tells(said)
        }
        assert {
            "ListLadders",
            "GetStandings",
            "GetReplay",
            "ListTournaments",
            "GetCompetition",
            "ListVersions",
        } <= members
        assert 'bot="outsider/bot"' in (metrics := server.get("/metrics"))
        assert not tells(metrics)


def test_a_private_server_shows_a_stranger_no_ladder_bot_or_match_at_all(scene):
    flags = "--no-house", "--private", "--database", f"sqlite:///{scene.folder}/for-a-server.db"
    with Server(scene.folder, *flags) as server, httpx.Client(base_url=f"http://{server.web}", trust_env=False) as http:
        stranger, known = (calls_to(server, scene, token) for token in (None, scene.tokens["outsider"]))
        assert {rpc for rpc, (status, *_) in stranger.items() if status == "OK"} == {"ListGames", "DescribeHosts"}
        assert (stranger["SignUp"][0], known["ListLadders"][0]) == ("PERMISSION_DENIED", "OK")
        assert [rpc for rpc, (_, said, _) in known.items() if "this server is private" in said] == []
        public = {f"/matches/{scene.public}", "/ladders/plant", "/bots/plant/outsider/bot", "/api/results"}
        for address in {address for method, address, _ in requests_of(scene) if method == "GET"} | {"/metrics"}:
            answer = http.get(address)
            assert (address, answer.status_code < 500, "outsider/bot" in answer.text) == (address, True, False)
        assert {http.get(address).status_code for address in public} == {401}
        assert all("outsider/bot" in http.get(each, headers=bearer(scene.tokens["outsider"])).text for each in public)
