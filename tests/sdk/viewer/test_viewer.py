"""The viewer's parts that need no browser. tests/dashboard/test_in_browser.py has the rest."""

import gzip
import json
import re
from base64 import b64decode

import pytest
from msgspec.structs import replace

from showring import games
from showring.bots import Random
from showring.local.arena import play_match
from showring.match import Cause, Clock, Match
from showring.replay import Move, Replay
from showring.viewer.html import tag
from showring.viewer.offline import page
from showring.viewer.timeline import KEPT_EVERY, NoSuchPosition, Timeline

#: They are invisible, and only for a match in play.
PLACES_TO_CLICK = re.compile(r"<rect data-spot=[^>]*/>")


def replay_of(slug):
    game = games.load(slug)
    match = play_match(game, [Random] * game.seats, 7, Clock(60_000))
    return Replay.of(match, [f"bot{seat}" for seat in range(game.seats)])


def test_a_timeline_gives_any_position_in_any_order():
    replay = replay_of("hickonomics")
    timeline = Timeline(replay)
    expected = {made: (state.view(None), state.view(1)) for made, state in replay.positions()}
    assert len(expected) > 2 * KEPT_EVERY
    for made in reversed(expected):
        assert (timeline.view(made, None), timeline.view(made, 1)) == expected[made]
    with pytest.raises(NoSuchPosition, match=f"this match has {len(replay.moves)} moves"):
        timeline.view(len(replay.moves) + 1, None)


def test_a_link_to_one_of_several_moves_chosen_at_once_shows_them_all():
    timeline = Timeline(replay_of("parched"))  # a choice, then two sealed bids
    assert [timeline.stop_at(move) for move in range(4)] == [0, 1, 3, 3]


@pytest.mark.parametrize("slug", ["plant", "sow-and-grow"])
def test_the_offline_file_holds_every_drawing_exactly(slug):
    replay = replay_of(slug)
    game, packed = replay.load_game(), re.search(r'id="drawings">([^<]+)', page(replay))[1]
    drawings = json.loads(gzip.decompress(b64decode(packed)))
    for (_, state), (public, *seats) in zip(replay.positions(), drawings["positions"], strict=True):
        for seat, numbers in [(None, public), *enumerate(seats)]:
            stored = "".join(drawings["shapes"][n] for n in numbers or public)
            assert PLACES_TO_CLICK.sub("", stored) == PLACES_TO_CLICK.sub("", game.svg(state.view(seat)))


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"rules_version": 0}, "this match used version 0"),
        ({"game": "turnips"}, "unknown game"),
        ({"moves": [Move(0, "<b>dance</b>")]}, "move 1:"),
    ],
)
def test_a_replay_that_cant_be_played_through_still_shows_its_result(change, why):
    replay = replace(replay_of("plant"), **change)
    html = page(replay)
    assert f"No pictures: {why}" in html
    assert replay.outcome.reason in html
    assert "<b>dance" not in html


def test_a_forfeit_before_the_first_move_has_a_viewer():
    match = Match(games.load("plant"), 7, Clock())
    match.forfeit(1, Cause.CRASH)
    html = page(Replay.of(match, ["a", "b"]))
    assert "Move 0 of 0" in html
    assert "Seat 1 forfeits: crash" in html


def test_only_tags_are_markup():
    link = tag("a", "<i>", tag("b", 1), None, title='"<', aria_label="x", hidden=True, href=None)
    assert link == '<a title="&quot;&lt;" aria-label="x" hidden="">&lt;i&gt;<b>1</b></a>'
