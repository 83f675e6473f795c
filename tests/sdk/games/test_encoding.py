"""The kit checks that each game's encoding fits it. These check what the numbers mean, and that they stay put."""

from hashlib import sha256

import pytest

from showring import games
from showring.games.encoding import LARGEST, ByName, BySeat, Counts, Encoding, Number, Record, Seat
from showring.testing.play import random_play

#: Trained policies depend on these, so an encoding may change only with its game's rules_version.
FIXED = {
    "dung-and-dragons": "7ba23b94",
    "farm-feud": "8424be6f",
    "farmers-fields": "a7997e7e",
    "fierce-farmers": "f39f6dc3",
    "goody-two-shoos": "bec8a07d",
    "hickonomics": "76b2f325",
    "parched": "28a45b25",
    "plant": "d344ad41",
    "reap-what-you-sow": "5816b81f",
    "seeds-of-war": "f944af6d",
    "sow-and-grow": "e09b584f",
    "wheat-and-weeds": "e2774dea",
    "yugoslavia": "a137c470",
}


def meanings(encoding, view, seat):
    return {name: x for name, x in zip(encoding.names, encoding.features(view, seat), strict=True) if x}


def digest(game):
    state, encoding = game.start(1), game.encoding()
    arrays = [encoding.features(state.view(1), 1) for step, _ in enumerate(random_play(state, 1)) if step % 20 == 5]
    return sha256(repr((encoding.actions, encoding.names, arrays)).encode()).hexdigest()[:8]


@pytest.mark.parametrize("slug", games.slugs())
def test_the_numbers_stay_as_they_were(slug):
    assert digest(games.load(slug)) == FIXED[slug]


def test_seats_are_counted_from_the_one_that_looks():
    encoding = Encoding(3, [], Record(leader=Seat(3), coins=BySeat(3, Number(4))))
    seen = meanings(encoding, {"leader": 0, "coins": [1, None, 2]}, 2)
    assert seen == {"seat.2": 1, "leader.+1": 1, "coins.+0": 0.5, "coins.+1": 0.25}


def test_counts_come_from_lists_and_tables_and_are_kept_in_range():
    encoding = Encoding(1, [], ByName("abc", Counts("xy", 2)))
    seen = meanings(encoding, {"a": ["y", "x", "y"], "c": {"x": -1, "y": 999}}, 0)
    assert seen == {"seat.0": 1, "a.x": 0.5, "a.y": 1, "c.x": -0.5, "c.y": LARGEST}


def test_plant_as_the_seat_to_move_sees_it():
    game = games.load("plant")
    state = game.start(1)
    state.apply({1: "farm a2"})
    seen = {name for name in meanings(game.encoding(), state.view(0), 0) if not name.startswith("supply")}
    assert seen == {"seat.0", "to_move.+0", "board.a2.kind.farm", "board.a2.owner.+1"}
