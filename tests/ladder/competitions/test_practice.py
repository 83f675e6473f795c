import json

import pytest

from ladder.actions import bots, challenges
from ladder.actions.competitions import organising, people
from ladder.errors import Denied, Invalid, NotNow, OverLimit
from ladder.store.ratings import ratings
from tests.ladder.competitions.classroom import FILE
from tests.ladder.store.filling import caller_named
from tests.workers.showground import at


def connect_house(room, *names):
    for name in names:
        room.connect("house", name=name, concurrency=4)


def test_the_ladder_holds_its_baselines_at_their_versions_and_gives_them_no_place(room):
    connect_house(room, "greedy", "random")
    room.submit("judge", "judge", name="hard")
    room.open({"ann": "Alder"}, baselines=["house/greedy", "judge/hard@1"]).submit("ann")
    played = room.play(12, lambda players: [1 + name.startswith("ai-101") for name in players])
    assert {(seat.name, seat.version) for match in played for seat in match.seats} == {
        ("ai-101:alder/bot", 1),
        ("house/greedy", 1),
        ("judge/hard", 1),
    }
    with room.database.read() as connection:
        rows = ratings.standings_of(connection, room.ladder().id)
        assert [(row.rank, row.baseline) for row in rows] == [(0, True), (0, True), (1, False)]
        assert ratings.standings_of(connection, room.ladder().id, 1, 2) == rows[2:]
    with pytest.raises(NotNow, match="is a competition's baseline"):
        room.do(bots.prune, "hard", "judge", "plant", [1], None)


def test_the_daily_limit_is_the_teams_goes_by_its_zone_and_spares_a_failed_trial(room):
    room.open(submissions_per_day=2).now = at("2031-03-02T23:30+01:00")
    room.submit("ann")
    room.submit("al", passes=False)
    room.submit("al", "bo")
    with pytest.raises(OverLimit, match="2 uploads for today; the next is allowed from Mon 2031-03-03 00:00 CET"):
        room.upload("ann")
    assert [room.seen_by(who).own.uploads_left_today for who in ("ann", "bo")] == [0, 1]
    room.now = at("2031-03-03T00:00+01:00")
    assert room.upload("ann").versions[0].number == 4


def test_a_members_upload_goes_to_the_team_whatever_it_is_called(room):
    made = room.open().upload("ann", name="sprout")
    assert (made.bot, made.versions[0].ladder, made.competition_id) == ("ai-101:alder/bot", "ai-101", room.id)
    assert room.upload("al", name="other").versions[0].number == 2


def test_an_upload_that_could_go_two_ways_asks_which(room):
    assert room.open().upload("ann", name="mine", ladder="plant").bot == "ann/mine"
    with pytest.raises(Invalid, match=r"which do you mean.*give --ladder ai-101 or plant"):
        room.upload("ann", name="mine")
    room.open({})
    room.do(people.join, room.invite({"bo": "B"})[0].invitation, "bo")
    with pytest.raises(Invalid, match="give --ladder ai-101 or ai-101-2"):
        room.upload("bo")
    assert room.upload("bo", ladder="ai-101-2").bot == "ai-101-2:b/bot"


def test_only_its_teams_join_the_ladder_and_they_join_no_other(room):
    room.open(private=False).sign_up("outsider")
    with pytest.raises(Denied, match="is for the teams of competition"):
        room.upload("outsider", ladder="ai-101")
    with pytest.raises(Denied, match="is for the teams of competition"):
        bots.connect(room.database, caller_named(room.database, "outsider"), "bot", "plant", "", "ai-101")
    with pytest.raises(Denied, match="plays only on ai-101"):
        room.upload("ann", name="ai-101:alder/bot", ladder="plant")
    with pytest.raises(Denied, match="owner alone"):
        room.upload("bo", name="ai-101:alder/bot")


def test_a_member_challenges_with_the_teams_draft(room):
    room.open().submit("ann", "bo")
    room.submit("al", draft=True)
    assert len(room.do(challenges.challenge, "bot@2", "ann", "plant", ["ai-101:birch/bot"], 0)) == 2
    with pytest.raises(NotNow, match="is its owner's draft"):
        room.do(challenges.challenge, "bot", "bo", "plant", ["ai-101:alder/bot@2"], 0)
    assert room.seen_by("ann").own.version == 1


@pytest.mark.parametrize(
    ("keys", "refusal"),
    [
        ({"deadlin": 1}, 'unknown key "deadlin"; did you mean "deadline"'),
        ({"deadline": "2031-03-14"}, 'deadline "2031-03-14" is not a date with a time of day'),
        ({"deadline": "2031-02-01 12:00"}, "is in the past"),
        ({"final": {"entrants": []}}, r'unknown key "entrants" in \[final\]'),
        ({"final": {"format": "ladder"}}, r'in \[final\], unknown format "ladder"'),
        ({"baselines": ["judge/bot"]}, "judge/bot dials in"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(room, keys, refusal):
    room.connect("judge")
    with pytest.raises(Invalid, match=refusal):
        room.do(organising.create, json.dumps(FILE | keys), "judge")
