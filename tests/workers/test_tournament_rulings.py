"""Named versions, given seeds, striking out and running again."""

import json

import pytest

from ladder.actions import tournaments as organising
from ladder.errors import Invalid, NotFound, NotNow
from ladder.store.accounts import accounts
from tests.ladder.competitions.classroom import Classroom

pytestmark = pytest.mark.parametrize("backend", ["sqlite"], indirect=True, scope="session")


@pytest.fixture
def ground(database, monkeypatch):
    return Classroom(database, monkeypatch)


def ban(ground, owner, banned=True):
    with ground.database.write() as connection:
        accounts.set_banned(connection, owner, banned)


def places(shown):
    return [(row.rank, row.bot[0]) for row in shown.standings]


def seeds(shown):
    return "".join(row.bot[0] for row in sorted(shown.standings, key=lambda row: row.seed))


@pytest.mark.parametrize("kind", ["round-robin", "knockout"])
def test_a_winner_who_is_banned_afterwards_is_struck_out(ground, kind):
    ground.connect(*"abc")
    number = ground.play_out(ground.create("abc", format=kind, seeds=["a/bot", "b/bot"])).id
    ban(ground, "a")
    shown = ground.show(number)
    assert (places(shown), shown.winners) == ([(1, "b"), (2, "c"), (0, "a")], ["b/bot"])
    assert (shown.standings[-1].reason, shown.stage_standings) == ("its owner is banned", [shown.standings])
    ban(ground, "a", False)
    assert ground.show(number).winners == ["a/bot"]


def test_a_bot_that_is_disqualified_midway_plays_no_more_and_has_cost_nobody_a_point(ground):
    ground.connect(*"abcd")
    number = ground.create("abcd")
    ground.finish(ground.sweep())
    ground.do(organising.disqualify, number, "judge", "a/bot", "it used an engine")
    shown = ground.play_out(number)
    assert places(shown) == [(1, "b"), (2, "c"), (3, "d"), (0, "a")]
    assert [row.points for row in shown.standings] == [3, 2, 1, 0]
    assert (shown.standings[-1].played, shown.standings[-1].reason) == (1, "it used an engine")


def test_naming_a_banned_bot_says_so_and_points_at_no_other(ground):
    ground.connect("eve", "ben", "ann")
    ban(ground, "eve")
    with pytest.raises(NotNow, match=r"^eve/bot can't be entered, since its owner is banned$"):
        ground.create(["eve/bot", "ann/bot"])
    with pytest.raises(NotFound, match='did you mean "ben/bot"'):
        ground.create(["bem/bot", "ann/bot"])


def test_given_seeds_come_before_those_by_rating(ground):
    ground.connect(*"abcd")
    ground.create("abcd", matches_per_pairing=2)
    ground.play(8)
    assert seeds(ground.play_out(ground.create("abcd", format="knockout", seeds=["d/bot", "c/bot"]))) == "dcab"
    assert seeds(ground.play_out(ground.create("cabd", format="gauntlet", seeds=["d/bot"]))) == "cdab"
    assert seeds(ground.play_out(ground.create(format="knockout", seeds=["c/bot"]))) == "cabd"
    with pytest.raises(Invalid, match="d/bot is among the seeds, but not among the entrants"):
        ground.create("abc", seeds=["d/bot"])


def test_a_named_version_plays_and_a_rerun_plays_the_same_versions_and_seeds(ground):
    for owner in "abc":
        ground.sign_up(owner)
    ground.submit("a", "a", "b", "c")
    first = ground.play_out(ground.create(["a/bot@1", "b/bot", "c/bot"], seeds=["c/bot", "b/bot"]))
    ground.submit("a", "b")
    ground.do(organising.disqualify, first.id, "judge", "c/bot", "copied")
    again = ground.do(organising.rerun, first.id, "judge")
    assert again.definition.remarks == ["c/bot is left out: copied"]
    assert {(seat.name, seat.version) for match in ground.play(2) for seat in match.seats} == {
        ("a/bot", 1),
        ("b/bot", 1),
    }
    assert (seeds(first), seeds(ground.show(again.id))) == ("cba", "ba")
    with pytest.raises(NotFound, match='a/bot has no version "9"'):
        ground.create(["a/bot@9", "b/bot"])


def test_a_repeat_keeps_named_versions_and_takes_the_newest_of_the_rest(ground):
    for owner in "ab":
        ground.sign_up(owner)
    ground.submit("a", "b")
    ground.create(["a/bot@1", "b/bot"], schedule="@hourly")
    ground.finish(ground.sweep(3_600))
    ground.play()
    ground.submit("a", "b")
    assert {(seat.name, seat.version) for seat in ground.sweep(3_600)[0].seats} == {("a/bot", 1), ("b/bot", 2)}


@pytest.mark.parametrize(
    ("keys", "advice"),
    [
        ({"game": "yugoslavia", "seats": 3, "matches_per_pairing": 4}, ["matches_per_pairing = 6 would"]),
        ({"game": "yugoslavia", "seats": 3, "matches_per_pairing": 3}, []),
        ({"game": "seeds-of-war"}, ["matches_per_pairing = 2 would"]),
        ({"game": "plant"}, []),
    ],
)
def test_creating_warns_if_seats_matter_and_a_pairing_does_not_go_round_the_table(ground, keys, advice):
    created = ground.do(
        organising.create, json.dumps({"name": "Cup", "format": "swiss", **keys}), "judge", dry_run=True
    )
    assert [remark.rpartition("; ")[2] for remark in created.definition.remarks] == advice
