"""An export, played through again as the decisions that its bots faced."""

from collections.abc import Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from showring import exports
from showring.games import Game, Outcome
from showring.learn.rewards import rewards_of
from showring.replay import BadReplay


@dataclass(frozen=True, slots=True)
class Decision:
    game: Game
    match: int
    seat: int
    player: str
    version: int
    rating: float
    view: Any
    legal_actions: list[str]
    action: str
    #: How the match ended, and what the environments would pay this seat for that.
    outcome: Outcome
    reward: float


def decisions(file: str | PathLike[str]) -> Iterator[Decision]:
    """Every choice in a file from `showring export`, but those that a stand-in made after a forfeit."""
    for match in exports.read(Path(file)):
        try:
            yield from _of_match(match)
        except BadReplay as error:
            raise BadReplay(f"{file}, match {match.id}: {error}") from error


def _of_match(match: exports.ExportedMatch) -> Iterator[Decision]:
    game, forfeits = match.load_game(), {forfeit.seat: forfeit.move for forfeit in match.forfeits}
    rewards = rewards_of(game, match.outcome, forfeits)
    for made, state in match.positions():
        for number, move in enumerate(match.moves[made : made + len(state.to_move)], made):
            seat, legal = move.seat, state.legal_actions(move.seat)
            if move.action not in legal:
                raise BadReplay(f"move {number + 1} is not legal")
            if number < forfeits.get(seat, len(match.moves)):
                who = match.players[seat], match.versions[seat], match.ratings[seat]
                yield Decision(
                    game, match.id or 0, seat, *who, state.view(seat), legal, move.action, match.outcome, rewards[seat]
                )
