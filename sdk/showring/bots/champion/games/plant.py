"""Plant for two: alpha-beta over sets of squares, with an eye on each farm's way out."""

from showring.bot import Turn
from showring.bots.champion.alpha_beta import AlphaBeta
from showring.bots.champion.strategy import Strategy
from showring.games import Game
from showring.games.plant.board import Squares, board_of
from showring.games.plant.rules import BOARD_SIZES, SUPPLY, PlantState

BOARD = board_of(BOARD_SIZES[2])
KINDS = tuple(SUPPLY)
FARM, CORN, SHEEP = map(KINDS.index, ("farm", "corn", "sheep"))
WIN = 100
#: By its ways out, how much a farm has to fear from a siege.
AT_RISK = (0, 0.5, 0.17, 0.05, 0.02)

#: A seat's squares, and its supply by kind.
Side = tuple[Squares, tuple[int, ...]]
#: The seat to move, its rival, and the squares of each kind.
Position = tuple[Side, Side, list[Squares]]
#: A kind, and a square.
Move = tuple[int, Squares]


class PlantChampion(Strategy):
    # In points. A field that is cut off may yet be joined, while its owner has a sheep.
    cut_off_point = 0.31
    spare_sheep = 5.8
    spare_corn = 2.9
    spare_crop = 0.14
    open_square = 0.0089
    #: The share of its points that a farm with one way out may lose.
    siege = 0.33

    @classmethod
    def suits(cls, game: Game) -> bool:
        return game.seats == 2

    def choose(self, turn: Turn) -> str:
        state = PlantState.from_view(turn.view)
        if state.supply[turn.seat]["farm"]:
            return turn.game.rule_of_thumb(turn.view, turn.legal_actions, turn.random)
        own, rival = ((state.by_owner[seat], tuple(state.supply[seat].values())) for seat in (turn.seat, 1 - turn.seat))
        position = own, rival, list(state.by_kind.values())
        moves = self.moves(position)
        turn.random.shuffle(moves)
        kind, square = AlphaBeta(self, self.budget(turn, 5000)).best_move(position, moves)
        return f"{KINDS[kind]} {BOARD.names(square)[0]}"

    def moves(self, position: Position) -> list[Move]:
        moves = []
        for kind, sites in _sites(position):
            while sites:
                moves.append((kind, sites & -sites))
                sites &= sites - 1
        return moves

    def after(self, position: Position, move: Move) -> Position:
        ((squares, supply), (rivals_squares, rivals_supply), by_kind), (kind, square) = position, move
        by_kind = [standing & ~square for standing in by_kind]
        by_kind[kind] |= square
        supply = (*supply[:kind], supply[kind] - 1, *supply[kind + 1 :])
        return (rivals_squares & ~square, rivals_supply), (squares | square, supply), by_kind

    def worth(self, position: Position) -> float:
        own, rival, by_kind = position
        if own[1][SHEEP] or _sites(position):
            return self._promise(own, rival, by_kind) - self._promise(rival, own, by_kind)
        lead = _final_merit(own, rival, by_kind) - _final_merit(rival, own, by_kind)
        return lead + WIN * ((lead > 0) - (lead < 0))

    def _promise(self, side: Side, rival: Side, by_kind: list[Squares]) -> float:
        squares, supply = side
        farm = by_kind[FARM] & squares
        reach = BOARD.routes(farm, ~rival[0])
        crops = squares & ~(farm | by_kind[SHEEP])
        points = _points(crops & reach, by_kind)
        ways_out = (BOARD.beside(farm) & reach).bit_count() - 1
        promise = points * (1 - self.siege * (1 + rival[1][SHEEP]) * AT_RISK[ways_out])
        if supply[SHEEP]:
            promise += self.spare_sheep * supply[SHEEP] + self.cut_off_point * _points(crops & ~reach, by_kind)
        spare = self.spare_corn * supply[CORN] + self.spare_crop * sum(supply[CORN + 1 : SHEEP])
        return promise + spare + self.open_square * (reach & ~squares).bit_count()


def _sites(position: Position) -> list[tuple[int, Squares]]:
    """Each kind that the seat to move can place, and where."""
    (squares, supply), (rivals_squares, _), (farms, corn, wheat, rye, beets, potatoes, _) = position
    empty, around, beside = BOARD.everywhere & ~(squares | rivals_squares), BOARD.around, BOARD.beside
    sites = (
        (empty | wheat | rye) & ~around(corn),
        (empty | beets | potatoes) & ~(around(wheat) | beside(rye)),
        (empty | beets | potatoes) & ~(around(rye) | beside(wheat)),
        (empty | corn) & ~(around(beets) | beside(potatoes)),
        (empty | corn) & ~(around(potatoes) | beside(beets)),
        BOARD.everywhere & ~farms,
    )
    return [(kind, where) for kind, where in enumerate(sites, CORN) if where and supply[kind]]


def _points(crops: Squares, by_kind: list[Squares]) -> int:
    return crops.bit_count() + (crops & by_kind[CORN]).bit_count()


def _final_merit(side: Side, rival: Side, by_kind: list[Squares]) -> float:
    """The points, with the tie-breaks as fractions."""
    farm, corn, sheep = (by_kind[kind] & side[0] for kind in (FARM, CORN, SHEEP))
    crops = BOARD.routes(farm, ~rival[0]) & side[0] & ~(farm | sheep)
    return _points(crops, by_kind) + corn.bit_count() / 10 - sheep.bit_count() / 100
