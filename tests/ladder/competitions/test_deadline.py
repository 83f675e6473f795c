import json

import pytest

from ladder import limits
from ladder.actions import bots, challenges, tournaments
from ladder.actions.competitions import organising, people, rulings, showing
from ladder.errors import Denied, Invalid, NotNow
from ladder.store.hosting import uploads
from ladder.store.hosting.bundles import DEFAULT_UPLOAD_LIMITS
from ladder.store.matches import queue
from tests.ladder.competitions.classroom import DEADLINE, FILE
from tests.ladder.store.filling import caller_named
from tests.system.authors import zipped
from workers.hosting.placing import place

DAY = 86_400


def versions_in(played):
    """In the final."""
    seats = (seat for match in played if match.kind == "event" for seat in match.seats)
    return {(seat.name.removeprefix("ai-101:").removesuffix("/bot"), seat.version) for seat in seats}


def test_the_time_of_arrival_decides_and_the_final_waits_for_a_trial(room):
    room.open().submit("ann", "bo")
    room.now = DEADLINE + 5
    room.upload("ann", arrived_at=DEADLINE)
    room.upload("bo", arrived_at=DEADLINE + 0.001)
    room.sweep(600)
    assert (room.seen_by("ann").status, room.seen_by("ann").own.on_trial) == ("closed", [2])
    room.end_trials()
    assert [(v.status, v.counts) for v in room.do(bots.list_versions, "bot", "bo", "plant").versions] == [
        ("late", False),
        ("active", True),
    ]
    assert versions_in(room.play_to_the_end()) == {("alder", 2), ("birch", 1)}
    assert room.grades("version", "uploaded_at")["al"] == (2, "2031-03-14T23:59:00+01:00")


def test_a_teams_upload_outlasts_an_absent_host_and_trials_that_our_faults_void(room):
    room.open().now = DEADLINE
    more = "plant", zipped({"bot.py": ""}), "", "", DEFAULT_UPLOAD_LIMITS
    with pytest.raises(NotNow, match="no host role is running"):
        room.do(bots.submit, "own", "judge", *more)
    room.do(bots.submit, "bot", "ann", *more)
    (trial,) = room.queued()
    room.now += 3_600
    place(room.context())
    assert room.queued() == [trial]
    for _ in range(limits.ATTEMPTS):
        with room.database.write() as connection:
            queue.void(connection, room.queued()[0].id, "a fault of ours")
    place(room.context())
    room.end_trials()
    assert room.seen_by("ann").own.version == 1


def test_a_failed_trial_leaves_the_version_before_and_a_rollback_chooses_another(room):
    room.open().submit("ann", "ann", "ann")
    room.submit("ann", passes=False)
    assert room.seen_by("al").own.version == 3
    room.upload("ann")
    room.now += 1
    room.do(bots.roll_back, "bot", "al", "plant", 2)
    room.end_trials()
    assert [
        v.number for v in room.do(bots.list_versions, "bot", "al", "plant").versions if v.counts or v.status == "active"
    ] == [2]


def test_after_the_deadline_a_team_can_change_nothing_and_play_no_late_upload(room):
    room.open().submit("ann", "ann", "bo")
    room.submit("ann", draft=True)
    room.now = DEADLINE
    room.submit("ann")
    for action, more in [
        (bots.roll_back, [1]),
        (bots.roll_back, [4]),
        (bots.promote, [3]),
        (bots.retire, []),
        (bots.prune, [[1], None]),
    ]:
        with pytest.raises(NotNow, match="the deadline passed on Fri 2031-03-14 23:59 CET"):
            room.do(action, "bot", "ann", "plant", *more)
    with pytest.raises(NotNow, match="arrived after the deadline"):
        room.do(challenges.challenge, "bot@4", "ann", "plant", ["ai-101:birch/bot"], 0)


def test_an_extension_is_one_teams_excuses_what_came_by_then_and_holds_the_final_back(room):
    room.open().submit("ann", "bo")
    room.now = DEADLINE
    room.submit("ann", "bo")
    room.staff(rulings.extend, "birch", "2031-03-15 23:59")
    assert [(e.version, e.late) for e in room.seen_by("judge").entries] == [(1, [2]), (2, []), (None, [])]
    assert {match.kind for match in room.play(2) + room.sweep(DAY - 60)} == {"ladder"}
    room.submit("bo")
    room.now += 120
    assert versions_in(room.play_to_the_end()) == {("alder", 1), ("birch", 3)}
    with pytest.raises(Invalid, match="can't end before the deadline"):
        room.staff(rulings.extend, "birch", "2031-03-13 23:59")


def test_the_final_waits_for_no_extension_of_a_team_that_is_out_or_has_nobody_left(room):
    room.open().submit("ann")
    for team in ("Birch", "Cedar"):
        room.staff(rulings.extend, team, "2032-01-01 12:00")
    room.staff(rulings.disqualify, "Birch", "copied")
    room.staff(people.revoke, "cy")
    room.sweep(DEADLINE + 60 - room.now)
    assert room.seen_by("ann").final


def test_a_later_deadline_excuses_everyone_and_the_game_cannot_change(room):
    room.open().now = DEADLINE
    room.submit("ann")
    room.staff(organising.update, json.dumps(FILE | {"deadline": "2031-03-21 23:59"}))
    assert room.seen_by("ann").own.version == 1
    with pytest.raises(NotNow, match="can't change"):
        room.staff(organising.update, json.dumps(FILE | {"seats": 3}))


def test_a_rerun_plays_the_same_versions_and_a_late_one_only_once_it_is_accepted(room):
    room.open().submit("ann", "bo")
    room.play_to_the_end()
    room.submit("ann", "cy")
    room.staff(rulings.rerun)
    assert versions_in(room.play_to_the_end()) == {("alder", 1), ("birch", 1)}
    room.staff(rulings.accept, "Cedar")
    assert room.grades("version", "late", "place")["cy"] == (1, True, None)
    room.staff(rulings.rerun)
    assert versions_in(room.play_to_the_end()) == {("alder", 1), ("birch", 1), ("cedar", 1)}
    assert room.grades("version", "late", "place") == {
        "ann": (1, False, 1),
        "al": (1, False, 1),
        "bo": (1, False, 2),
        "cy": (1, True, 3),
    }


def test_only_uploads_play_the_final_even_if_paused_or_retired(room):
    room.open().submit("ann", "bo")
    dialled = bots.connect(room.database, caller_named(room.database, "cy"), "any", "plant", "", "ai-101")
    room.streams["cy"] = dialled.presence("", 0, 1)
    assert "ai-101:cedar/bot" in {name for match in room.play(6) for name in match.players}
    room.do(bots.retire, "bot", "ann", "plant")
    with room.database.write() as connection:
        uploads.pause(connection, uploads.versions_of(connection, dialled.bot_id - 1)[0].id, "it forfeits")
    assert versions_in(room.play_to_the_end()) == {("alder", 1), ("birch", 1)}


@pytest.mark.parametrize("when", ["before", "during", "after"])
def test_a_disqualified_team_takes_no_place(room, when):
    room.open().submit("ann", "bo", "cy")
    if when != "before":
        room.now = DEADLINE + 60
        room.play(1 if when == "during" else 8)
        assert room.seen_by("judge").status == {"during": "final", "after": "finished"}[when]
    with pytest.raises(Invalid, match="give a reason"):
        room.staff(rulings.disqualify, "Alder", " ")
    room.staff(rulings.disqualify, "Alder", "copied")
    room.play_to_the_end()
    assert room.grades("disqualified", "place") == {
        "ann": ("copied", None),
        "al": ("copied", None),
        "bo": (None, 1),
        "cy": (None, 2),
    }
    assert room.show(room.seen_by("bo").final).winners == ["ai-101:birch/bot"]
    with pytest.raises(Denied, match="Alder is disqualified from AI 101: copied"):
        room.upload("ann")
    room.staff(rulings.reinstate, "Alder")
    room.staff(rulings.rerun)
    room.play_to_the_end()
    assert room.grades("disqualified", "place")["ann"] == (None, 1)


def test_a_final_is_ruled_on_through_its_competition(room):
    room.open().submit("ann", "bo")
    room.now = DEADLINE + 60
    room.sweep()
    first = room.seen_by("ann").final
    with pytest.raises(NotNow, match="showring competition disqualify"):
        room.do(tournaments.withdraw, first, "ann", "ai-101:alder/bot")
    room.staff(rulings.rerun)
    room.play_to_the_end()
    assert (room.show(first).status, room.show(room.seen_by("ann").final).status) == ("cancelled", "finished")


def test_grades_give_each_stages_points_and_the_score_against_each_baseline_over_all_seats(room):
    room.connect("house", name="greedy", concurrency=4)
    final = {"format": "round-robin", "final": {"format": "knockout", "top": 2}}
    room.open(baselines=["house/greedy"], baseline_matches=3, final=final).submit("ann", "bo", "cy")
    room.invite({"di": ""})

    def result(players):
        """Only Alder beats the house in both seats."""
        return (
            [1, 2]
            if "house/greedy" in players and "ai-101:alder/bot" not in players
            else [1 + (n != min(players)) for n in players]
        )

    room.play_to_the_end(result)
    assert room.staff(showing.grades).columns[:5] == ["Name", "Email", "Team", "account", "team"]
    assert room.grades(
        "place", "qualifier_points", "final_points", "score against house/greedy", "matches against house/greedy"
    ) == {
        "ann": (1, 2, 1, 1, 4),
        "al": (1, 2, 1, 1, 4),
        "bo": (2, 1, 0, 0.5, 4),
        "cy": (3, 0, None, 0.5, 4),
        None: (None,) * 5,
    }
    rated = room.grades("rating", "interval")
    assert rated["ann"][0] > rated["cy"][0]
    assert rated["ann"][1] > 0
    assert room.play(3) == []


def test_house_bots_that_fill_a_finals_table_get_no_rating_on_its_ladder(room):
    room.connect("house", name="greedy", concurrency=4)
    room.open(seats=3).submit("ann", "bo")
    assert [(match.ladder_id, "house/greedy" in match.players) for match in room.play_to_the_end()] == [(None, True)]
