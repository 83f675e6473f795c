"""Plant's board. A set of squares is an int with a bit for each, so one operation applies a rule to all of them."""

from functools import cache

from showring.games.grids import Grid

Squares = int

_RUN = 9
_WHOLE_RUN = (1 << _RUN) - 1


class Board:
    """The geometry of a square board. It never changes."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.grid = Grid(size, size)
        self.by_name: dict[str, Squares] = {name: 1 << square for name, square in self.grid.by_name.items()}
        self.everywhere: Squares = (1 << size * size) - 1
        self.middle: Squares = 1 << size * size // 2
        left_edge = sum(1 << row * size for row in range(size))
        self._off_left_edge = self.everywhere & ~left_edge
        self._off_right_edge = self.everywhere & ~(left_edge << size - 1)

    def __copy__(self) -> "Board":
        return self

    def beside(self, squares: Squares) -> Squares:
        """These squares and all that share a side with one."""
        across = (squares & self._off_right_edge) << 1 | (squares & self._off_left_edge) >> 1
        return (squares | across | squares << self.size | squares >> self.size) & self.everywhere

    def around(self, squares: Squares) -> Squares:
        """These squares and all that share a side or a corner with one."""
        across = squares | (squares & self._off_right_edge) << 1 | (squares & self._off_left_edge) >> 1
        return (across | across << self.size | across >> self.size) & self.everywhere

    def routes(self, start: Squares, passable: Squares) -> Squares:
        """Every square that can be reached from the start, side to side, over passable ones."""
        size, passable, reached = self.size, passable & self.everywhere, 0
        from_left, from_right = passable & self._off_left_edge, passable & self._off_right_edge
        while start != reached:  # `beside`, written out, since every view and every score comes through here
            reached = start
            start |= start << 1 & from_left | start >> 1 & from_right
            start |= (start << size | start >> size) & passable
        return reached

    def names(self, squares: Squares, prefix: str = "") -> list[str]:
        """The squares' names in order, each after the prefix."""
        names: list[str] = []
        for run in _names_by_run(self, prefix):
            names += run[squares & _WHOLE_RUN]
            squares >>= _RUN
        return names


@cache
def board_of(size: int) -> Board:
    return Board(size)


@cache
def _names_by_run(board: Board, prefix: str) -> list[list[list[str]]]:
    """For each run of nine squares, the names in each of its subsets: a few look-ups then name any set."""
    names = [prefix + name for name in board.grid.names]
    runs = [names[first : first + _RUN] for first in range(0, len(names), _RUN)]
    return [
        [[name for bit, name in enumerate(run) if subset >> bit & 1] for subset in range(1 << _RUN)] for run in runs
    ]
