import re
from datetime import datetime

import pytest

from ladder.errors import OverLimit
from ladder.setup import Setup
from ladder.tournaments.definition import count_matches, read_definition
from ladder.tournaments.formats.model import Format, Stage, TieBreak
from showring import games
from showring.errors import ShowringError
from showring.match import Clock

NOW = datetime.fromisoformat("2031-03-01T12:00Z").timestamp()


def read(**changes):
    values = {"name": "Cup", "game": "plant", "format": "round-robin", "entrants": ["a/a", "b/b"]} | changes
    kept = {key: value for key, value in values.items() if value is not None}
    return read_definition(kept, NOW, lambda game, ladder: Setup.of(games.load(game), Clock()))


@pytest.mark.parametrize(
    "spelling",
    [
        {"format": "round_robin"},
        {"format": "Round Robin"},
        {"format": "ROUNDROBIN"},
        {"format": "all-play-all"},
        {"game": " Plant "},
        {"Matches Per Pairing": "1"},
        {"rated": "Yes"},
        {"timezone": "utc"},
        {"tie-breaks": ["Head to head", "Sonneborn\u2013Berger"]},
    ],
)
def test_spellings_of_the_same_thing_give_the_same_plan(spelling):
    assert read(**spelling) == read()


def test_a_file_sets_its_own_table_clock_and_stages():
    final = {"format": "double elimination", "top": 4, "matches_per_pairing": 3}
    plan = read(format="swiss", rounds=5, tie_breaks=["buchholz"], final=final, seats=3, move_seconds=0.25).plan
    assert plan.stages == (Stage(Format.SWISS, 1, 5, (TieBreak.BUCHHOLZ,)), Stage(Format.DOUBLE_KNOCKOUT, 3, top=4))
    assert (plan.sides, plan.setup.clock) == (3, Clock(250, Clock().bank_ms))


def test_a_name_may_hold_a_joined_emoji():
    name = "Cup \U0001f469\u200d\U0001f33e"
    assert read(name=name).plan.name == name


def test_a_key_without_effect_is_remarked_on():
    assert read(rounds=5).remarks == ["rounds has no effect on this round-robin"]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ({"round": 5}, 'unknown key "round"; did you mean "rounds"?'),
        ({"final": {"formt": "swiss"}}, 'unknown key "formt" in [final]; did you mean "format"?'),
        ({"final": {"format": "knockout"}}, "[final] needs top"),
        ({"format": "swis"}, 'unknown format "swis"; did you mean "swiss"?'),
        ({"game": "plnat"}, 'unknown game "plnat"; did you mean "plant"?'),
        ({"game": None}, 'the key "game" is missing'),
        ({"name": " "}, "name is empty"),
        ({"name": "a\x1b[2J"}, "name must be one line"),
        ({"Name": "Twice"}, "there twice"),
        ({"rounds": 2.5}, "rounds must be a whole number, not 2.5"),
        ({"matches_per_pairing": True}, "must be a number from 1 to 100, not true"),
        ({"rated": "perhaps"}, "rated must be true or false"),
        ({"seats": 9}, "9"),
        ({"options": {"rounds": 3}}, "move it above [options]"),
        ({"options": {"colour": 3}}, "colour"),
        ({"entrants": "a/a, b/b"}, "entrants must be a list"),
        ({"entrants": ["a/a"]}, "at least two"),
        ({"entrants": None, "format": "gauntlet"}, "a gauntlet needs entrants"),
        ({"game": "dung-and-dragons", "format": "knockout"}, "is cooperative"),
        ({"starts_at": "2031-03-01 11:59"}, "is in the past: it is Sat 2031-03-01 12:00 UTC"),
        ({"starts_at": "2031-03-02 12:00", "schedule": "@daily"}, "not both"),
        ({"starts_at": "2031-03-01 12:30", "entrants": None, "entry_closes_minutes": 30}, "closed already"),
    ],
)
def test_a_mistake_is_named(mistake, message):
    with pytest.raises(ShowringError, match=re.escape(message)):
        read(**mistake)


@pytest.mark.parametrize(
    ("changes", "entrants", "message"),
    [
        ({}, 101, "at most 100 entrants"),
        ({"format": "swiss"}, 1_001, "at most 1,000 entrants"),
        ({"matches_per_pairing": 4}, 100, "19,800 matches"),
    ],
)
def test_an_event_past_a_limit_is_refused(changes, entrants, message):
    with pytest.raises(OverLimit, match=message):
        count_matches(read(**changes).plan, entrants)
