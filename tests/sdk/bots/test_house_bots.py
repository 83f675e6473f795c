"""What holds for every house bot in every game: legal play from any position, and a new version for new play."""

import json
import os
import sys
from functools import cache
from hashlib import sha256
from pathlib import Path
from random import Random

import pytest

from showring import Turn, games
from showring.bots import HOUSE_BOTS, Champion, Greedy, Search
from showring.bots.champion import HURRY, LongSearch, strategy_for
from showring.bots.versions import house_version
from showring.games.plant import Plant
from showring.local.arena import play_match
from showring.match import Clock

RECORDING = Path(__file__).with_name("house_play.json")
POSITIONS = 24
LONG = 600

every_game = pytest.mark.parametrize("slug", games.slugs())


@cache
def positions(slug):
    """Choices from all through a random match, so that they owe nothing to any house bot."""
    state, random, found = games.load(slug).start(1), Random(1), []
    while state.outcome is None:
        seat = random.choice(state.to_move)
        if len(legal := state.legal_actions(seat)) > 1:
            found.append((seat, json.dumps(state.view(seat)), legal))
        state.apply({seat: random.choice(state.legal_actions(seat)) for seat in state.to_move})
    return random.sample(found, min(POSITIONS, len(found)))


def answers(bot, slug, seconds=LONG):
    """Each is from a fresh bot, as after a restart."""
    return [bot().act(Turn(games.load(slug), *position, seconds, Random(0))) for position in positions(slug)]


@every_game
@pytest.mark.parametrize("name", HOUSE_BOTS)
def test_a_house_bot_plays_as_its_version_was_recorded(name, slug):
    """If this fails because play changed, see "How a house bot plays" in docs/contributing.md."""
    played = answers(HOUSE_BOTS[name], slug)
    assert all(action in legal for action, (*_, legal) in zip(played, positions(slug), strict=True))
    if sys.version_info >= (3, 12):
        pytest.skip("from Python 3.12 `sum` rounds differently, which settles some ties the other way")
    recorded, key = json.loads(RECORDING.read_text()), f"{slug} {name}@{house_version(name, slug)}"
    digest = sha256(json.dumps(played).encode()).hexdigest()[:12]
    if os.environ.get("RECORD") and key not in recorded:
        recorded[key] = digest
        RECORDING.write_text(json.dumps(recorded, indent=1, sort_keys=True) + "\n")
    assert digest == recorded[key]


@every_game
def test_the_strategies_see_a_match_through_at_the_largest_and_smallest_tables(slug):
    hasty = [type("Hasty", (bot,), {"effort": 0.02}) for bot in (Champion, Search)]
    counts = games.load(slug).seat_counts
    for seats in {min(counts), max(counts)}:
        game = games.load(slug, seats, **{"rounds": 1} if slug == "wheat-and-weeds" else {})
        match = play_match(game, [*hasty, *[HOUSE_BOTS["random"]] * seats][:seats], seats, Clock(LONG * 1000, 0))
        assert match.outcome
        assert not match.forfeits


@every_game
@pytest.mark.parametrize("bot", [Champion, Search])
def test_in_a_hurry_a_strategy_gives_way_to_the_rule_of_thumb(bot, slug):
    assert answers(bot, slug, HURRY / 2) == answers(Greedy, slug)


@every_game
def test_every_game_has_a_champion_of_its_own(slug):
    assert strategy_for(games.load(slug)) is not LongSearch


def test_a_plug_in_made_from_a_built_in_game_gets_the_tree_search():
    assert strategy_for(type("Plant", (Plant,), {"__module__": "garden.plant"})()) is LongSearch
