"""What the JSON API says of a store whose results are known."""

import json
import re
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest

from ladder.actions.competitions import organising
from ladder.actions.competitions.people import invite
from ladder.bus import RedisBus
from ladder.store.accounts import accounts
from ladder.store.db.database import Database
from ladder.store.db.locks import Lock
from ladder.store.matches import matches
from ladder.store.ratings import ladders, running_elo
from ladder.store.tables import people
from rig.waiting import free_port
from showring.match import Cause
from showring.replay import Replay
from tests.dashboard.playing import Playing, add_bots, create_event, lowest_name_wins, presence_of, run_event
from tests.dashboard.serving import serving
from tests.ladder.competitions.classroom import FILE
from tests.ladder.store.filling import add_bot, caller_named


def every_page(site, path, parameter):
    items, following = [], 0
    while following is not None:
        page = site.json(f"{path}?limit=2&{parameter}={following}")
        assert 1 <= len(page["items"]) <= 2
        items, following = items + page["items"], page["next"]
    return items


def test_standings_show_form_and_who_is_online(site_on_each):
    site = site_on_each
    first, second, newcomer = add_bots(site.database, 3)
    for winner in (0, 0, 0, 1, 0):
        Playing.at(site.database, [first, second]).win_for(winner)
    Playing.at(site.database, [first, second]).forfeit(1, Cause.TIMEOUT)
    Playing.at(site.database, [first, second]).void("a fault of ours")
    site.bus.announce("referee", presence_of([first, newcomer]))

    rows = site.json("/ladders/plant/standings")["items"]
    assert [(row["rank"], row["bot"], row["matches"], row["availability"]) for row in rows] == [
        (1, first.name, 6, "online"),
        (2, second.name, 6, "offline"),
    ]
    assert [[result["verdict"] for result in row["form"]] for row in rows] == [
        ["win", "win", "loss", "win", "win"],
        ["loss", "loss", "win", "loss", "forfeit"],
    ]
    ladder = site.json("/ladders/plant")
    assert (ladder["matches"], ladder["leader"], ladder["newcomers"]) == (6, first.name, [newcomer.name])


def test_a_bots_record_follows_its_versions_rivals_and_faults(site_on_each):
    site = site_on_each
    bot, often, once = add_bots(site.database, 3)
    Playing.at(site.database, [bot, often]).win_for(0)
    Playing.at(site.database, [often, bot]).win_for(0)
    renewed = add_bot(site.database, "owner0", label="second try")
    Playing.at(site.database, [renewed, often]).win_for(0)
    crashed = Playing.at(site.database, [renewed, once]).forfeit(0, Cause.CRASH)

    record = site.json("/bots/plant/owner0/bot")
    assert [(result["version"], result["rank"]) for result in record["results"]] == [(1, 1), (1, 2), (2, 1), (2, 2)]
    assert record["results"][-1]["elo"] == record["standing"]["elo"]
    assert record["rivals"] == [
        {"bot": often.name, "ahead": 2, "level": 0, "behind": 1, "matches": [3, 2, 1]},
        {"bot": once.name, "ahead": 0, "level": 0, "behind": 1, "matches": [4]},
    ]
    assert record["faults"] == [{"cause": "crash", "matches": [crashed.id]}]
    versions = site.json("/bots/plant/owner0/bot/versions")["items"]
    assert [(each["number"], each["label"], each["active"]) for each in versions] == [
        (2, "second try", True),
        (1, "", False),
    ]


def test_paging_gives_each_row_once(site_on_each):
    site = site_on_each
    hub, *others = add_bots(site.database, 5)
    played = [Playing.at(site.database, [hub, other]).win_for(0).id for other in others]
    elsewhere = Playing.of(site.database, "parched").win_for(0).id
    held = [create_event(site.database, [], format="swiss") for _ in range(3)]
    for label in "abc":
        add_bot(site.database, "owner0", label=label)

    assert [row["rank"] for row in every_page(site, "/ladders/plant/standings", "offset")] == [1, 2, 3, 4, 5]
    assert [row["id"] for row in every_page(site, "/matches", "before")] == [elsewhere, *reversed(played)]
    assert [row["id"] for row in site.json("/matches?ladder=plant")["items"]] == played[::-1]
    assert [row["id"] for row in every_page(site, "/bots/plant/owner0/bot/matches", "before")] == played[::-1]
    assert [row["number"] for row in every_page(site, "/bots/plant/owner0/bot/versions", "offset")] == [4, 3, 2, 1]
    assert [row["id"] for row in every_page(site, "/events", "before")] == held[::-1]


def test_a_closed_season_keeps_its_standings(site):
    table = add_bots(site.database, 2)
    Playing.at(site.database, table).win_for(0)
    with site.database.write(Lock.SCHEDULING, Lock.RATING) as connection:
        ladders.start_season(connection, "plant")
    Playing.at(site.database, table).win_for(1)

    for season, winner in enumerate(table, 1):
        leader = site.json(f"/ladders/plant/standings?season={season}")["items"][0]
        assert (leader["bot"], [result["verdict"] for result in leader["form"]]) == (winner.name, ["win"])
    assert site.page("/ladders/plant?season=1").values("data-live") == []
    assert site.page("/ladders/plant").values("href", **{"aria-current": "page"}) == ["?season=2"]


def test_the_replay_verifies_until_the_match_is_struck_out(site):
    played = Playing.of(site.database, "plant").play_out()
    replay = Replay.parse(site.get(f"/api/matches/{played.id}/replay").text, "the API")
    replay.verify()
    assert replay.seed == played.stored.seed
    site.get(f"/matches/{played.id}/picture.svg")

    with site.database.write(Lock.RATING) as connection:
        running_elo.strike(connection, matches.get(connection, played.id), "collusion")
    assert site.refusal(f"/matches/{played.id}/replay")[0] == 409
    assert site.http.get(f"/matches/{played.id}/picture.svg").status_code == 409
    assert "void, and counts for nobody: collusion" in site.page(f"/matches/{played.id}").text


def test_a_banned_owners_bots_leave_the_ladder(site):
    Playing.of(site.database, "plant").win_for(0)
    with site.database.write() as connection:
        banned = people.accounts.c.id == accounts.find(connection, "owner0")
        connection.execute(people.accounts.update().where(banned).values(banned=True))
    assert [row["bot"] for row in site.json("/ladders/plant/standings")["items"]] == ["owner1/bot"]
    assert site.refusal("/bots/plant/owner0/bot") == (404, "owner0/bot is no longer on this server")


def test_every_answer_fits_the_openapi_description(site):
    bots = add_bots(site.database, 4)
    match = Playing.at(site.database, bots[:2]).play_out()
    event = create_event(site.database, bots, format="swiss", rounds=2, final={"format": "knockout", "top": 2})
    run_event(site.database, event, bots, lowest_name_wins)
    Playing.at(site.database, bots[:2]).move()
    with site.database.write() as connection:
        accounts.set_role(connection, "owner0", "organiser")
    course = '{"name": "AI 101", "game": "plant", "deadline": "2099-01-01 12:00"}'
    competition = organising.create(site.database, owner := caller_named(site.database, "owner0"), course).id
    invite(site.database, owner, competition, [{"team": "Owls"}])

    description = site.json("/openapi.json")
    assert {method for methods in description["paths"].values() for method in methods} == {"get"}
    assert [name for name in description["components"]["schemas"] if "__" in name] == []
    values = {"slug": "plant", "game": "plant", "owner": "owner0", "match_id": match.id, "event_id": event}
    values["competition_id"] = competition
    for path, methods in description["paths"].items():
        answer = site.get(path.format(**values, name="bot" if "owner" in path else "plant")).json()
        schema = methods["get"]["responses"]["200"]["content"]["application/json"]["schema"]
        assert answer, path
        jsonschema.validate(answer, {**schema, "components": description["components"]})


REFUSALS = {
    "/ladders/plnt": (404, 'unknown ladder "plnt"; did you mean "plant"?'),
    "/ladders/plant?season=2": (404, "the ladder plant is only in season 1"),
    "/games/chess": (404, 'unknown game "chess"'),
    "/bots/plant/nobody/bot": (404, 'no bot called "nobody/bot" plays plant'),
    "/bots/pl%00ant/no%00body/b%00t": (404, "no bot called"),
    "/ladders/%00": (404, "unknown ladder"),
    f"/matches/{10**30}": (404, f"there is no match {10**30}"),
    f"/events/{10**30}": (404, f"there is no tournament {10**30}"),
    "/matches/first": (400, "match_id: input should be a valid integer"),
    "/matches?limit=201": (400, "limit: input should be less than or equal to 200"),
    f"/matches?before={10**30}": (400, "before: input should be less than"),
    "/ladders/plant/standings?offset=-1": (400, "offset: input should be greater than or equal to 0"),
    "/matches/1/position?move=9999": (404, "so there is no move 9999"),
    "/matches/1/position?seat=2": (404, "this match has seats 0 to 1, so there is no seat 2"),
    "/matches?offset=25": (400, "offset: this request doesn't take that; it takes ladder, season, game, limit, before"),
    "/matches?season=1": (400, "season: each ladder counts its own seasons, so give ladder too"),
    "/matches?game=plnt": (404, 'unknown game "plnt"; did you mean "plant"?'),
    "/matches?ladder=plant&game=parched": (400, "game: the ladder plant plays plant, not parched"),
    "/nothing": (404, "there is nothing at /api/nothing"),
}


def test_bad_requests_get_one_line_that_names_the_cause(site_on_each):
    Playing.of(site_on_each.database, "plant").play_out()
    for path, (status, words) in REFUSALS.items():
        refusal = site_on_each.refusal(path)
        assert (path, refusal[0], words in refusal[1]) == (path, status, True), refusal
    assert site_on_each.json(f"/events?before={10**18}") == {"items": [], "next": None}
    assert site_on_each.http.post("/api/matches").json() == {
        "error": "the dashboard is read-only, and answers GET alone"
    }


def test_matches_are_narrowed_to_a_game(site_on_each):
    site = site_on_each
    wanted = [Playing.at(site.database, add_bots(site.database, seats)).win_for(0).id for seats in (2, 3, 2)]
    Playing.of(site.database, "parched").win_for(0)
    live = [Playing.of(site.database, game).id for game in ("parched", "plant")]
    first = site.json("/matches?game=plant&limit=2&_=a-cache-buster")
    rest = site.json(f"/matches?game=plant&before={first['next']}")
    assert [match["id"] for match in first["items"] + rest["items"]] == wanted[::-1]
    assert [match["id"] for match in site.json("/matches/live?game=plant")] == live[1:]


def test_a_parameter_that_only_other_requests_take_is_refused(shared_site):
    requests = {
        path: methods["get"].get("parameters", [])
        for path, methods in shared_site.json("/openapi.json")["paths"].items()
    }
    everywhere = {each["name"] for listed in requests.values() for each in listed if each["in"] == "query"}
    assert {"game", "offset", "season", "after"} <= everywhere
    for path, listed in requests.items():
        address = path.format(
            **{each["name"]: each["schema"]["examples"][0] for each in listed if each["in"] == "path"}
        )
        for name in everywhere - {each["name"] for each in listed if each["in"] == "query"}:
            assert shared_site.http.get(f"{address}?{name}=1").json()["error"].startswith(f"{name}: this request"), path


def with_what_the_examples_name(site):
    bots = [add_bot(site.database, "house", name) for name in ("greedy", "random")]
    run_event(site.database, create_event(site.database, bots, format="knockout"), bots, Playing.play_out)


def test_the_reference_has_paging_limits_status_codes_and_examples_that_work(site):
    with_what_the_examples_name(site)
    with site.database.write() as connection:
        accounts.create(connection, "judge", accounts.Role.ORGANISER)
    organising.create(site.database, caller_named(site.database, "judge"), json.dumps(FILE | {"private": False}))
    text = site.page("/api").text
    assert all(words in text for words in ("Paging", "At most 200. By default, 25.", "Status codes"))
    examples = re.findall(r"For example: (\S+)", text)
    assert len(examples) == len(site.json("/openapi.json")["paths"])
    for address in examples:
        site.get(address)


@pytest.mark.parametrize("backend", ["postgres"], indirect=True)
def test_schemathesis_finds_nothing(site_on_each, tmp_path):
    """On Postgres, which refuses more text and numbers than SQLite does."""
    with_what_the_examples_name(site_on_each)
    # A schema can't say that `season` needs `ladder`, or that `game` has to be the ladder's.
    (tmp_path / "schemathesis.toml").write_text(
        '[[operations]]\ninclude-path-regex = "^/api/matches(/live)?$"\n'
        "checks.positive_data_acceptance.expected-statuses = [200, 400, 404]\n"
    )
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{site_on_each.url}/api/openapi.json"]
    flags = ["--checks", "all", "--max-examples", "10", "--seed", "1", "--phases", "examples,coverage,fuzzing"]
    done = subprocess.run([*command, *flags], cwd=tmp_path, capture_output=True, text=True, timeout=240)
    assert done.returncode == 0, done.stdout


def test_results_are_shown_while_redis_is_away(site):
    Playing.of(site.database, "plant").win_for(0)
    with serving(site.database, RedisBus(f"redis://127.0.0.1:{free_port()}")) as cut_off:
        rows = cut_off.json("/ladders/plant/standings")["items"]
    assert [row["availability"] for row in rows] == ["offline", "offline"]


@pytest.mark.parametrize("path", ["/", "/api/ladders"])
def test_a_database_that_is_away_is_not_named(tmp_path, path):
    with serving(Database(f"sqlite:///{tmp_path}/gone/private.db")) as site:
        response = site.http.get(path)
    assert response.status_code == 503
    assert "the database is away" in response.text
    assert "private" not in response.text
