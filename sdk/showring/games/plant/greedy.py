"""Plant's rule of thumb: build near the middle, then take the most points in sight, but keep corn for covering."""

from collections.abc import Sequence
from random import Random

from showring.games.plant.rules import POINTS, PlantState
from showring.games.plant.view import PlantView

#: Sheep score nothing, so they wait until they can eat something worth more than this.
SHEEP_PATIENCE = 0.5
#: Corn on bare ground is the richest prize for a rival to cover, so it is worth this much less there.
CORN_PATIENCE = 1.2


def choose(view: PlantView, legal_actions: Sequence[str], random: Random) -> str:
    state = PlantState.from_view(view)
    (seat,) = state.to_move
    board = state.board
    within_reach = board.beside(state.connected(seat))

    def gain(action: str) -> float:
        kind, name = action.split()
        square = board.by_name[name]
        if kind == "farm":
            return (board.around(square) & state.empty).bit_count()
        planted = POINTS.get(kind, -SHEEP_PATIENCE) if square & within_reach else -SHEEP_PATIENCE
        if covered := view["board"].get(name):
            return planted + POINTS.get(covered["kind"], 0) * (-1 if covered["owner"] == seat else 1)
        return planted - CORN_PATIENCE * (kind == "corn")

    return max(legal_actions, key=lambda action: (gain(action), random.random()))
