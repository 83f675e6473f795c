"""The rules of Plant."""

from collections.abc import Mapping
from typing import Self

from showring.games.plant.board import Squares, board_of
from showring.games.plant.view import PlantView
from showring.games.state import State

BOARD_SIZES = {2: 5, 3: 6, 4: 7}
SUPPLY = {"farm": 1, "corn": 3, "wheat": 3, "rye": 3, "beets": 3, "potatoes": 3, "sheep": 2}
POINTS = {"corn": 2, "wheat": 1, "rye": 1, "beets": 1, "potatoes": 1}
SIMILAR = {"wheat": "rye", "rye": "wheat", "beets": "potatoes", "potatoes": "beets"}
#: The rotation: what each crop may be planted over.
COVERS = {
    "corn": ("wheat", "rye"),
    "wheat": ("beets", "potatoes"),
    "rye": ("beets", "potatoes"),
    "beets": ("corn",),
    "potatoes": ("corn",),
}


class PlantState(State):
    actions_are_open = True

    def __init__(self, seats: int) -> None:
        self.board = board_of(BOARD_SIZES[seats])
        #: The kind and the owner of what stands on each square. The three that follow say the same, as sets.
        self.standing: dict[str, tuple[str, int]] = {}
        self.by_kind: dict[str, Squares] = dict.fromkeys(SUPPLY, 0)
        self.by_owner: list[Squares] = [0] * seats
        self.empty: Squares = self.board.everywhere
        self.supply = [dict(SUPPLY) for _ in range(seats)]
        self.to_move = (seats - 1,)

    @classmethod
    def from_view(cls, view: PlantView) -> Self:
        state = cls(len(view["supply"]))
        for name, field in view["board"].items():
            state._put(field["kind"], name, field["owner"])
        state.supply = [dict(supply) for supply in view["supply"]]
        state.to_move = tuple(view["to_move"])
        if not state.to_move:
            state._harvest()
        return state

    def view(self, seat: int | None) -> PlantView:
        return {
            "seat": seat,
            "to_move": list(self.to_move),
            "size": self.board.size,
            "board": {name: {"kind": kind, "owner": owner} for name, (kind, owner) in self.standing.items()},
            "supply": [supply.copy() for supply in self.supply],
            "scores": self.scores(),
        }

    def scores(self) -> list[int]:
        """One for each connected crop, and a second for corn."""
        crops, corn = ~(self.by_kind["farm"] | self.by_kind["sheep"]), self.by_kind["corn"]
        scores = []
        for seat, owned in enumerate(self.by_owner):
            fields = self.connected(seat) & owned
            scores.append((fields & crops).bit_count() + (fields & corn).bit_count())
        return scores

    def connected(self, seat: int) -> Squares:
        """The squares with a route to this seat's farm, through its own fields and empty ground."""
        owned = self.by_owner[seat]
        return self.board.routes(self.by_kind["farm"] & owned, owned | self.empty)

    def _actions(self, seat: int) -> list[str]:
        supply = self.supply[seat]
        if supply["farm"]:
            return self.board.names(self._farm_sites(), "farm ")
        actions: list[str] = []
        for kind, left in supply.items():
            if left:
                actions += self.board.names(self._field_sites(kind), kind + " ")
        return actions

    def _farm_sites(self) -> Squares:
        return self.empty & ~self.board.middle if len(self.supply) == 2 else self.empty

    def _field_sites(self, kind: str) -> Squares:
        if kind == "sheep":
            return self.board.everywhere & ~self.by_kind["farm"]
        sites = self.empty
        for covered in COVERS[kind]:
            sites |= self.by_kind[covered]
        if same := self.by_kind[kind]:
            sites &= ~self.board.around(same)
        if kind in SIMILAR and (similar := self.by_kind[SIMILAR[kind]]):
            sites &= ~self.board.beside(similar)
        return sites

    def _play(self, actions: Mapping[int, str]) -> None:
        (seat,) = self.to_move
        kind, name = actions[seat].split()
        self._put(kind, name, seat)
        self.supply[seat][kind] -= 1
        # Farms go down against the clock, and whoever places the last one plants first.
        following = max(seat - 1, 0) if kind == "farm" else (seat + 1) % len(self.supply)
        self.to_move = (following,)
        if not self._can_place(following):
            self._harvest()

    def _put(self, kind: str, name: str, owner: int) -> None:
        square = self.board.by_name[name]
        if name in self.standing:  # the covered field leaves the game
            covered, loser = self.standing[name]
            self.by_kind[covered] &= ~square
            self.by_owner[loser] &= ~square
        self.standing[name] = kind, owner
        self.by_kind[kind] |= square
        self.by_owner[owner] |= square
        self.empty &= ~square

    def _can_place(self, seat: int) -> bool:
        supply = self.supply[seat]
        return bool(supply["sheep"]) or any(supply[crop] and self._field_sites(crop) for crop in POINTS)

    def _harvest(self) -> None:
        corn, sheep = self.by_kind["corn"], self.by_kind["sheep"]
        merits = [
            (points, (owned & corn).bit_count(), -(owned & sheep).bit_count())
            for points, owned in zip(self.scores(), self.by_owner, strict=True)
        ]
        self._finish(merits, "no field could be placed")

    def _why_illegal(self, seat: int, action: str) -> str | None:
        kind, _, name = action.partition(" ")
        if kind not in SUPPLY:
            return None
        if name not in self.board.by_name:
            return f"the squares are a1 to {self.board.grid.names[-1]}"
        if not self.supply[seat][kind]:
            return f"you have no {kind} left"
        if kind != "farm" and self.supply[seat]["farm"]:
            return "your farm goes down first"
        return self._why_not_there(kind, self.board.by_name[name])

    def _why_not_there(self, kind: str, square: Squares) -> str:
        if square & self.by_kind["farm"]:
            return "nothing may cover a farm"
        if kind == "farm":
            return "with two seats, no farm may stand on the middle square"
        for standing, squares in self.by_kind.items():
            if square & squares and standing not in COVERS[kind]:
                return f"{kind} can't cover {standing}, only {' or '.join(COVERS[kind])}"
        if same := self.board.around(square) & self.by_kind[kind]:
            return f"there is {kind} next to it on {self.board.names(same)[0]}"
        similar = self.board.beside(square) & self.by_kind[SIMILAR[kind]]
        return f"it would share a side with the {SIMILAR[kind]} on {self.board.names(similar)[0]}"
