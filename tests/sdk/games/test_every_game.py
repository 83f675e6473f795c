"""The kit and the recorded playthrough, for each installed game."""

import json
import os
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from showring import games
from showring.games.catalogue import load_with
from showring.testing import check_game, playthrough
from showring.testing.play import random_play

PLAYTHROUGHS = Path(__file__).with_name("playthroughs")
MOST_VIEW_BYTES = 16_000
MOST_ENTRIES = 100

every_game = pytest.mark.parametrize("slug", games.slugs())


@every_game
def test_passes_the_kit(slug):
    many_setups = slug == "sow-and-grow"
    check_game(slug, **{"matches": 1, "positions": 3} if many_setups else {})


@every_game
def test_every_version_of_the_rules_is_kept_and_plays_as_recorded(slug):
    """If this fails because play changed, see "How a game plays" in docs/contributing.md."""
    versions = range(1, games.load(slug).rules_version + 1)
    for version in versions:
        recording, played = PLAYTHROUGHS / f"{slug}.v{version}.txt", playthrough(load_with(slug, None, {}, version))
        if os.environ.get("RECORD") and not recording.exists():
            recording.write_text(played, encoding="utf-8")
        assert played == recording.read_text(encoding="utf-8")
    assert len(list(PLAYTHROUGHS.glob(f"{slug}.v*.txt"))) == len(versions)


def test_no_recorded_game_is_gone():
    assert {recording.name.split(".")[0] for recording in PLAYTHROUGHS.iterdir()} <= set(games.slugs())


def longest_list(data):
    if isinstance(data, dict):
        return longest_list(list(data.values()))
    return max([len(data), *map(longest_list, data)]) if isinstance(data, list) else 0


@every_game
def test_a_view_stays_small_however_long_the_match(slug):
    """Random matches are the long ones, and a history of one would soon outgrow any board or deck."""
    state = games.load(slug, seats=max(games.load(slug).seat_counts)).start(1)
    views = [state.view(0) for step, _ in enumerate(random_play(state, 1)) if step % 10 == 0]
    assert max(len(json.dumps(view)) for view in views) < MOST_VIEW_BYTES
    assert max(map(longest_list, views)) <= MOST_ENTRIES


@every_game
def test_rulebook_credits_the_designer_and_describes_the_whole_view(slug):
    game = games.load(slug)
    page = game.rulebook()
    assert page.startswith(f"# {game.title}\n")
    assert game.designer in page
    for heading in ("House rulings", "Actions", "The view"):
        assert f"\n## {heading}\n" in page
    for name in (*game.start(1).view(0), *game.known_options):
        assert f"`{name}`" in page


@every_game
def test_a_state_sampled_from_a_final_view_has_the_same_outcome(slug):
    game = games.load(slug)
    for seed in range(3):
        state = game.start(seed)
        list(random_play(state, seed))
        assert game.sample_state(state.view(0), seed).outcome == state.outcome


@every_game
def test_a_drawing_never_counts_one_of_several(slug):
    game = games.load(slug)
    state = game.start(1)
    for step, _ in enumerate(random_play(state, 1)):
        if step % 7 == 0:
            words = " | ".join(ElementTree.fromstring(game.svg(state.view(0))).itertext())
            assert not re.search(r"(?<![\w,.])1 (actions|predictions|points|cards|tiles|farms|coins)\b", words)
