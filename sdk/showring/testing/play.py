"""Seeded random play, and a readable record of it."""

import json
from collections.abc import Iterator
from hashlib import sha256
from itertools import product
from textwrap import fill

from showring.games import Game, Rng, State
from showring.games.game import BadSetup
from showring.games.rng import Seed

BOARDS_IN_A_PLAYTHROUGH = 6


def setups(game_class: type[Game]) -> list[Game]:
    """The game at every seat count, with every combination of options that it accepts."""
    options = game_class.known_options
    found = []
    for seats, values in product(game_class.seat_counts, product(*(option.values for option in options.values()))):
        try:
            found.append(game_class(seats, **dict(zip(options, values, strict=True))))
        except BadSetup:
            continue
    return found


def random_actions(state: State, rng: Rng) -> dict[int, str]:
    return {seat: rng.choice(state.legal_actions(seat)) for seat in state.to_move}


def random_play(state: State, seed: Seed) -> Iterator[dict[int, str]]:
    """Play the state to its end, yielding each step's actions just after they are applied."""
    rng = Rng(seed, "random play")
    while state.outcome is None:
        actions = random_actions(state, rng)
        state.apply(actions)
        yield actions


def everything_seen(game: Game, state: State) -> str:
    """Every view, every legal action and the outcome, as text that is equal for equal states."""
    seats = range(game.seats)
    return json.dumps(
        [
            [state.view(seat) for seat in (None, *seats)],
            [state.legal_actions(seat) for seat in seats],
            repr(state.outcome),
        ]
    )


def fingerprint(game: Game, seed: Seed) -> str:
    """A hash of one random match: every action, and everything that could be seen at intervals and at the end."""
    state, digest = game.start(seed), sha256()
    for step, actions in enumerate(random_play(state, seed)):
        digest.update(repr(actions).encode())
        if step % 10 == 0 or state.outcome:
            digest.update(everything_seen(game, state).encode())
    return digest.hexdigest()


def playthrough(game: Game, seed: Seed = 1) -> str:
    """One random match as text. Keep it in a file, and a change to the rules shows as a diff."""
    steps = list(random_play(game.start(seed), seed))
    stride = -(-len(steps) // BOARDS_IN_A_PLAYTHROUGH)
    state = game.start(seed)
    parts = [f"{game!r}, rules version {game.rules_version}, seed {seed}", game.text(state.view(0))]
    for first in range(0, len(steps), stride):
        moves = []
        for actions in steps[first : first + stride]:
            moves += [f"{seat}:{action}".replace(" ", "\0") for seat, action in actions.items()]
            state.apply(actions)
        parts += [fill(", ".join(moves), 120, break_on_hyphens=False).replace("\0", " "), game.text(state.view(0))]
    return "\n\n".join([*parts, f"{state.outcome}\n"])
