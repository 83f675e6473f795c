"""What must hold of any game."""

import json
import os
import pickle
import subprocess
import sys
from collections.abc import Sequence
from itertools import islice
from random import Random
from xml.etree import ElementTree

from jsonschema import Draft202012Validator

from showring.games import Game, IllegalAction, Rng, State
from showring.games.catalogue import game_class
from showring.games.encoding import LARGEST, Encoding
from showring.testing.play import everything_seen, fingerprint, random_actions, random_play, setups

MOST_STEPS = 50_000
MOST_ACTIONS = 1_500
SAMPLES = 4
#: A history is compared with those of this many other actions, the most alike in their words.
ALIKE = 8
NONSENSE = ("", " ", "no such action", "\0", "\N{SHEEP} a1", "9" * 5_000)


class GameFault(AssertionError):
    """A game broke one of the kit's rules."""


def check_game(game: str | type[Game], matches: int = 2, positions: int = 6) -> None:
    """Check a game, given by slug or class, at every seat count and option. Raise `GameFault` at the first fault.

    Each setup plays `matches` seeded random matches, and about `positions` positions of each are examined closely.
    The game's `older_rules` are checked in the same way.
    """
    game = game_class(game) if isinstance(game, str) else game
    older = vars(game).get("older_rules", ())  # not inherited ones, which may be another game's
    earlier = {kept.rules_version for kept in older if kept.slug == game.slug} & set(range(game.rules_version))
    _require(len(earlier) == len(older), "each of older_rules needs the game's slug, and its own lower rules_version")
    for rules in (game, *older):
        _check_setups(setups(rules), matches, positions)


def _check_setups(games: Sequence[Game], matches: int, positions: int) -> None:
    _require(bool(games), "the game accepts no seat count")
    secrets: dict[str, bool] = {}
    for setup in games:
        for seed in range(matches):
            try:
                _check_match(setup, seed, positions, secrets)
            except Exception as fault:
                raise GameFault(f"{setup!r}, rules version {setup.rules_version}, seed {seed}: {fault}") from fault
    for name, varied in secrets.items():
        _require(varied, f'"{name}" is the same in every state sampled from a view, so the view gives it away')
    _check_hash_seeds(games)


def _require(holds: bool, fault: str) -> None:
    if not holds:
        raise GameFault(fault)


def _check_match(game: Game, seed: int, positions: int, secrets: dict[str, bool]) -> None:
    steps = _play_to_end(game, game.start(seed), seed)
    rng = Rng(seed, "kit")
    examined = {0, len(steps) - 1, *(rng.below(len(steps)) for _ in range(positions - 2))}
    played = sorted({action for actions in steps for action in actions.values()})
    state, encoding = game.start(seed), game.encoding()
    for number, actions in enumerate(steps):
        if encoding:
            _check_numbering(encoding, state)
        if number in examined:
            _check_features(game, state)
            _check_views(game, state)
            _check_legal_actions(game, state, rng)
            _check_illegal_actions(game, state, rng, rng.shuffled(played)[:20])
            _check_samples(game, state, rng, secrets)
            _check_history(game, state, Rng(number, "history"))
        state.apply(actions)
    _check_views(game, state)
    _check_features(game, state)
    _require(_is_refused(state, steps[-1]) and _is_refused(state, {}), "a finished match accepts actions")
    untouched = game.start(seed)
    for actions in steps:
        untouched.apply(actions)
    _require(everything_seen(game, untouched) == everything_seen(game, state), "a clone shares state with its original")


def _play_to_end(game: Game, state: State, seed: int) -> list[dict[int, str]]:
    steps = list(islice(random_play(state, seed), MOST_STEPS))
    if state.outcome is None:
        raise GameFault(f"random play has not ended after {MOST_STEPS} steps")
    ranks, scores = state.outcome.ranks, state.outcome.scores
    _require(not state.to_move, "a finished match has a seat to move")
    _require(len(ranks) == len(scores) == game.seats, "the outcome needs a rank and a score for each seat")
    _require(all(rank == 1 + sum(other < rank for other in ranks) for rank in ranks), f"{ranks} are not ranks")
    _require(len(set(zip(game.sides, ranks, strict=True))) == len(set(game.sides)), "partners have different ranks")
    _require(bool(state.outcome.reason), "the outcome gives no reason")
    return steps


def _check_views(game: Game, state: State) -> None:
    validator = Draft202012Validator(game.view_schema())
    before = everything_seen(game, state)
    for seat in (None, *(state.to_move[:1] or (0,)), game.seats - 1):
        view = state.view(seat)
        _require(json.loads(json.dumps(view, allow_nan=False)) == view, "a view is not plain JSON data")
        for error in validator.iter_errors(view):
            raise GameFault(f"a view doesn't fit the schema at {error.json_path}: {error.message}")
        _require(bool(game.text(view).strip()), "the text board is empty")
        _require(ElementTree.fromstring(game.svg(view)).tag.endswith("svg"), "the drawing is not SVG")
        _scribble_on(view)
    _require(everything_seen(game, state) == before, "changing a view changes the state")
    prospects = state.prospects()
    _require(len(prospects) == game.seats and all(0 <= p <= 1 for p in prospects), "prospects must be from 0 to 1")


def _check_numbering(encoding: Encoding, state: State) -> None:
    for seat in state.to_move:
        for action in set(state.legal_actions(seat)).difference(encoding.numbers):
            raise GameFault(f"the encoding has no number for {action!r}")


def _check_features(game: Game, state: State) -> None:
    encoding, other = game.encoding(), type(game)(game.seats, **game.options).encoding()
    if encoding is None or other is None:
        return
    _require(encoding.actions == other.actions, "the encoding numbers the actions differently each time")
    for seat in {*state.to_move[:1], game.seats - 1}:
        view = state.view(seat)
        try:
            features = encoding.features(view, seat)
        except LookupError as error:
            raise GameFault(f"the encoding doesn't fit the view: {error!r}") from error
        _require(view == state.view(seat), "encoding a view changes it")
        _require(len(features) == encoding.size, "a view's array is not of the encoding's size")
        _require(-LARGEST <= min(features) <= max(features) <= LARGEST, "a view's array has a number out of range")
        _require(features == other.features(json.loads(json.dumps(view)), seat), "an array needs more than the view")


def _scribble_on(data: object) -> None:
    if isinstance(data, list | dict):
        for item in data.values() if isinstance(data, dict) else data:
            _scribble_on(item)
        data.clear()


def _check_legal_actions(game: Game, state: State, rng: Rng) -> None:
    _require(list(state.to_move) == sorted(set(state.to_move)), "to_move must rise, with no seat twice")
    others = random_actions(state, rng)
    before = everything_seen(game, state)
    for seat in state.to_move:
        legal = state.legal_actions(seat)
        _require(len(set(legal)) == len(legal) <= MOST_ACTIONS, f"seat {seat} has repeated actions, or too many")
        _require(all(action == action.strip().lower() != "" for action in legal), "actions are lower-case phrases")
        _require(state.missed_action(seat) in (None, *legal), "the action for a missed move is not legal")
        _require(game.rule_of_thumb(state.view(seat), legal, Random(0)) in legal, "the rule of thumb is not legal")
    seat = rng.choice(state.to_move)
    for action in state.legal_actions(seat):
        state.clone().apply({**others, seat: action})
    _require(everything_seen(game, state) == before, "playing on a clone changes the original")
    twins = state.clone(), state.clone()
    for twin in twins:
        twin.apply(others)
    _require(everything_seen(game, twins[0]) == everything_seen(game, twins[1]), "two clones play differently")


def _check_illegal_actions(game: Game, state: State, rng: Rng, elsewhere: Sequence[str]) -> None:
    before = everything_seen(game, state)
    actions = random_actions(state, rng)
    seat = state.to_move[-1]
    good, legal = actions[seat], state.legal_actions(seat)
    verb = good.split()[0]
    for bad in (*NONSENSE, *elsewhere, good.upper(), f"{good} ", f"{good} 1", good[:-1], verb, f"{verb} z99"):
        _require(bad in legal or _is_refused(state, {**actions, seat: bad}), f"the unlisted {bad!r} is accepted")
    _require(_is_refused(state, dict(list(actions.items())[1:])), "a step is accepted with a seat missing")
    for idle in set(range(game.seats)) - set(state.to_move):
        _require(_is_refused(state, {**actions, idle: good}), f"seat {idle} may act out of turn")
    _require(everything_seen(game, state) == before, "a refused action changes the state")


def _is_refused(state: State, actions: dict[int, str]) -> bool:
    try:
        state.apply(actions)
    except IllegalAction:
        return True
    return False


def _check_samples(game: Game, state: State, rng: Rng, secrets: dict[str, bool]) -> None:
    for seat in sorted({rng.choice(state.to_move), rng.below(game.seats)}):
        view, hidden = state.view(seat), state.hidden_from(seat)
        samples = [game.sample_state(json.loads(json.dumps(view)), seed) for seed in range(SAMPLES)]
        for sample in samples:
            _require(sample.view(seat) == view, f"a state sampled from seat {seat}'s view gives it another view")
            _require(sample.view(None) == state.view(None), f"the public sees something that seat {seat} doesn't")
            _require(sample.to_move == state.to_move, "a sampled state has other seats to move")
            _require(sample.legal_actions(seat) == state.legal_actions(seat), "a sampled state has other actions")
            if not hidden:
                views_agree = all(sample.view(other) == state.view(other) for other in range(game.seats))
                _require(views_agree, "views hold secrets that hidden_from doesn't name")
        for name in hidden:
            guesses = {repr(sample.hidden_from(seat).get(name)) for sample in samples}
            secrets[name] = secrets.get(name, False) or len(guesses) > 1
    _play_to_end(game, samples[0], 0)


def _check_history(game: Game, state: State, rng: Rng) -> None:
    """Where two steps differ only in what is hidden from a seat, its history must not tell them apart."""
    actions, mover = random_actions(state, rng), rng.choice(state.to_move)
    witness = rng.choice([seat for seat in range(game.seats) if seat != mover] or [mover])
    samples = [game.sample_state(state.view(witness), seed) for seed in range(2)]

    def after(start: State, actions: dict[int, str]) -> tuple[object, object, object]:
        played = start.clone()
        step = played.apply_witnessed(actions)
        _require(all(item.text.isprintable() for item in step.seen_by(None)), "a history's item is not one line")
        return played.view(witness), repr(played.hidden_from(witness)), step.seen_by(witness)

    view, hidden, seen = after(state, actions)
    legal = state.legal_actions(mover)
    alike = sorted(legal, key=lambda other: len(set(other.split()) ^ set(actions[mover].split())))[1 : 1 + ALIKE]
    others = [(state, {**actions, mover: action}) for action in alike if mover != witness]
    others += [(s, actions) for s in samples if all(actions[seat] in s.legal_actions(seat) for seat in actions)]
    for other_view, other_hidden, other_seen in (after(*other) for other in others):
        is_secret = other_view == view and other_hidden != hidden
        _require(other_seen == seen or not is_secret, f"seat {witness}'s history gives a secret away in {seen}")


_FINGERPRINTS = """
import pickle, sys
sys.path[:] = pickle.load(sys.stdin.buffer)
from showring.testing.play import fingerprint
print(*(fingerprint(game, 0) for game in pickle.load(sys.stdin.buffer)))
"""


def _check_hash_seeds(games: Sequence[Game]) -> None:
    """The order of a set of strings differs from one Python process to the next. A match must not."""
    other_seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    run = subprocess.run(
        [sys.executable, "-c", _FINGERPRINTS],
        input=pickle.dumps(sys.path) + pickle.dumps(games),
        env={**os.environ, "PYTHONHASHSEED": other_seed},
        capture_output=True,
    )
    _require(run.returncode == 0, f"another process can't play the game: {run.stderr.decode()[-400:]}")
    for game, elsewhere in zip(games, run.stdout.decode().split(), strict=True):
        _require(fingerprint(game, 0) == elsewhere, f"{game!r} plays differently under another PYTHONHASHSEED")
