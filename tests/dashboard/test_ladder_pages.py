"""Ladders, seasons and bots: each page keeps to the ladder and the season that it is about."""

from urllib.parse import urljoin

from dashboard.api.bots import VersionResult
from dashboard.pages.charts import results_chart
from ladder.setup import Setup
from ladder.store.db.locks import Lock
from ladder.store.matches import matches
from ladder.store.ratings import ladders, running_elo
from showring import games
from showring.match import Cause, Clock
from tests.dashboard.playing import Playing, add_bots, create_event, run_event
from tests.ladder.store.filling import add_bot


def listed(page):
    return [int(each.removeprefix("match-")) for each in page.values("id") if each.startswith("match-")]


def add_ladder(database, name):
    with database.write() as connection:
        ladders.create(connection, name, Setup.of(games.load("plant"), Clock()))


def test_links_to_a_bot_keep_the_ladder_and_the_season_and_lead_to_its_matches(site_on_each):
    site, table = site_on_each, add_bots(site_on_each.database, 2)
    add_ladder(site.database, "blitz")
    old = Playing.at(site.database, table, "blitz").play_out()
    with site.database.write(Lock.SCHEDULING, Lock.RATING) as connection:
        ladders.start_season(connection, "blitz")
    others = [Playing.at(site.database, table, ladder).win_for(0).id for ladder in ("blitz", "plant")]

    record = "/bots/plant/owner0/bot?ladder=blitz&season=1"
    for path in ("/ladders/blitz?season=1", "/matches?ladder=blitz&season=1", f"/matches/{old.id}", record):
        links = {link for link in site.page(path).values("href", **{"class": "name"}) if "owner0" in link}
        assert (path, links) == (path, {record})
    assert listed(site.page(record)) == [old.id]
    assert listed(site.page(f"{record}&all=1")) == [*reversed(others), old.id]


def test_form_outlasts_any_number_of_matches_on_another_ladder(site_on_each):
    site, table = site_on_each, add_bots(site_on_each.database, 2)
    add_ladder(site.database, "blitz")
    Playing.at(site.database, table).win_for(0)
    for _ in range(12):
        Playing.at(site.database, table, "blitz").win_for(1)
    Playing.at(site.database, table).win_for(0)
    leader = site.json("/ladders/plant/standings")["items"][0]
    assert [result["match"] for result in leader["form"]] == [1, 14]


def test_a_voided_match_is_not_counted(site_on_each):
    site, table = site_on_each, add_bots(site_on_each.database, 2)
    played = [Playing.at(site.database, table).win_for(0) for _ in range(3)]
    with site.database.write(Lock.RATING) as connection:
        running_elo.strike(connection, matches.get(connection, played[1].id), "collusion")
    assert site.json("/ladders/plant")["matches"] == 2
    assert "2 matches" in site.page("/ladders/plant").text


def test_a_partners_forfeit_is_no_win_and_a_cooperative_bot_has_a_chart_of_scores(site):
    table = add_bots(site.database, games.load("dung-and-dragons").seats, "dung-and-dragons")
    Playing.at(site.database, table, "dung-and-dragons").rank([1] * len(table))
    deserted = Playing.at(site.database, table, "dung-and-dragons")
    deserted.match.forfeit(1, Cause.CRASH)
    deserted.rank([1 + (seat == 1) for seat in range(len(table))])
    results = site.json("/bots/dung-and-dragons/owner0/bot")["results"]
    assert [result["verdict"] for result in results] == ["draw", "draw"]
    page = site.page("/bots/dung-and-dragons/owner0/bot")
    assert {"win", "rank first"}.isdisjoint(page.values("class"))
    assert "Mean score over 10 matches" in page.text


def test_ladders_games_and_bots_are_listed_and_a_bot_is_found_by_name(site_on_each):
    site = site_on_each
    for owner, name in (("ada", "sprout"), ("bea", "spr_ut"), ("cy", "turnip")):
        add_bot(site.database, owner, name)
    assert "/ladders/parched" in site.page("/ladders").values("href")
    assert "/games/parched" in site.page("/games").values("href")
    found = {"SPR": ["ada/sprout", "bea/spr_ut"], "r_u": ["bea/spr_ut"], "cy/": ["cy/turnip"], "%25": [], "%00": []}
    for letters, names in found.items():
        assert [row["name"] for row in site.json(f"/bots?q={letters}")["items"]] == names
        assert site.page(f"/bots?q={letters}&game=").values("href", **{"class": "name"}) == [
            f"/bots/plant/{n}" for n in names
        ]
    assert site.json("/bots?game=parched")["items"] == []


def test_a_match_names_its_ladder_its_event_and_the_versions(site_on_each):
    site = site_on_each
    add_bot(site.database, "owner0", label="first")
    bots = add_bots(site.database, 2)
    event = create_event(site.database, bots, format="knockout")
    run_event(site.database, event, bots, lambda playing: playing.play_out())
    live = Playing.at(site.database, bots).move()
    for match_id in (1, live.id):
        text = site.page(f"/matches/{match_id}").text
        assert all(words in text for words in ("The plant ladder, season 1", "owner0/bot v2", "owner1/bot v1"))
    assert "In Harvest Cup" in site.page("/matches/1").text
    match = site.json("/matches/1")
    assert (match["rated_on"], match["event"]) == (
        {"ladder": "plant", "season": 1},
        {"id": event, "name": "Harvest Cup"},
    )


def test_head_to_head_links_to_the_matches_that_it_counts(site):
    bot, often, once = add_bots(site.database, 3)
    met = [Playing.at(site.database, [bot, rival]).win_for(0).id for rival in (often, once, often)]
    path = "/bots/plant/owner0/bot"
    links = [urljoin(path, link).partition("#")[0] for link in site.page(path).values("href") if "against" in link]
    assert [listed(site.page(link)) for link in links] == [[met[2], met[0]], [met[1]]]


def test_a_chart_marks_every_version_and_names_those_that_there_is_room_for():
    versions = [1] * 20 + [2] + [3] * 40 + [4] * 40
    results = [VersionResult(match=1, verdict="win", rank=1, score=1, elo=1500, version=each) for each in versions]
    chart = results_chart(results, cooperative=False)
    assert chart.changes == [(20, 2), (21, 3), (61, 4)]
    assert chart.labels == [(21, 3), (61, 4)]
