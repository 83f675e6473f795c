"""A class for each game, named after it. Those that need nothing of their own are made at the end."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import pyspiel

from showring.games.game import Option, OptionValue
from showring.games.openspiel import BY_CLASS_NAME, drawing
from showring.games.openspiel.game import OpenSpielGame
from showring.games.openspiel.rules import OpenSpielView
from showring.games.rng import Rng

_PAWNS = {"p": 1, "n": 3, "b": 3, "r": 5, "q": 9}
_DOUBLING_LEAD = 2.0  # a lead of this many pawns doubles a side's odds


def _sizes(*sizes: int) -> Mapping[str, Option]:
    return {"board_size": Option(sizes, "The length of the board's side.")}


def _ranks(position: str) -> list[str]:
    """The rows of a FEN, with each empty square spelt out."""
    placement = position.split()[0].partition("[")[0].replace("~", "")
    return [re.sub(r"\d", lambda run: "." * int(run[0]), row) for row in placement.split("/")]


class ConnectFour(OpenSpielGame):
    action_note = "An action is a column, from `0` on the left."

    def action_names(self, inner: Any, numbers: Sequence[int]) -> list[str]:
        return list(map(str, numbers))

    def svg(self, view: OpenSpielView) -> str:
        return drawing.connect_four(self.title, view)


class Othello(OpenSpielGame):
    def rows(self, position: str) -> list[str]:
        return super().rows(position)[1:]

    def svg(self, view: OpenSpielView) -> str:
        return drawing.othello(self.title, view)


class Hex(OpenSpielGame):
    known_options = _sizes(11, 5, 7, 9)

    def svg(self, view: OpenSpielView) -> str:
        return drawing.hex_board(self.title, view)


class Go(OpenSpielGame):
    known_options = _sizes(19, 9, 13)
    action_note = "An action is a point or `pass`. The columns leave out `i`."

    def action_names(self, inner: Any, numbers: Sequence[int]) -> list[str]:
        return [name.split()[1] for name in super().action_names(inner, numbers)]

    def rows(self, position: str) -> list[str]:
        return super().rows(position)[2:]

    def svg(self, view: OpenSpielView) -> str:
        return drawing.go(self.title, view)


class CursorGo(OpenSpielGame):
    parameters: ClassVar[Mapping[str, OptionValue]] = {"board_size": 9}  # on the full board, steering outlasts the cap

    def rows(self, position: str) -> list[str]:
        return super().rows(position)[2:]


class _OnAChessboard(OpenSpielGame):
    first_player = 1  # White

    def rows(self, position: str) -> list[str]:
        return _ranks(position)

    def text(self, view: OpenSpielView) -> str:
        rows = [f"{8 - number}  {' '.join(row)}" for number, row in enumerate(view["board"])]
        return super().text(view | {"board": [*rows, "   a b c d e f g h", view["position"]]})

    def svg(self, view: OpenSpielView) -> str:
        return drawing.chess(self.title, view)


class Antichess(_OnAChessboard):
    action_note = "They are in algebraic notation, in lower case. Where that makes two alike, each gains a number."


class Chess(_OnAChessboard):
    action_note = "Moves are written as engines write them (UCI): `e1g1` castles, and `a7a8q` promotes."

    def action_names(self, inner: Any, numbers: Sequence[int]) -> list[str]:
        board, to_move = inner.board(), getattr(pyspiel, self.spiel_name).action_to_move
        return [to_move(number, board).to_lan().lower() for number in numbers]

    def chances(self, inner: Any, rng: Rng) -> list[float]:
        """By material, since random games of chess are nearly all drawn."""
        pieces = str(inner).split()[0]
        lead = sum(worth * (pieces.count(piece.upper()) - pieces.count(piece)) for piece, worth in _PAWNS.items())
        white = 1 / (1 + 2 ** (-lead / _DOUBLING_LEAD))
        return [white, 1 - white]


class Crazyhouse(Chess):
    action_note = f"{Chess.action_note} `n@f3` drops a knight."


class Shogi(OpenSpielGame):
    def rows(self, position: str) -> list[str]:
        rows = ["".join(cell.rjust(3) for cell in re.findall(r"\+?.", row)) for row in _ranks(position)]
        files = "".join(f"{file:3}" for file in range(9, 0, -1))
        return [files, *map("  ".join, zip(rows, "abcdefghi", strict=True)), f"In hand: {position.split()[2]}"]


class Hive(OpenSpielGame):
    def rows(self, position: str) -> list[str]:
        return drawing.hive_rows(position)


class Twixt(OpenSpielGame):
    parameters: ClassVar[Mapping[str, OptionValue]] = {"ansi_color_output": False}


class ChineseCheckers(OpenSpielGame):
    seat_counts = (2, 3, 4, 6)


class Maedn(OpenSpielGame):
    seat_counts = (2, 3, 4)


class Pig(OpenSpielGame):
    seat_counts = (2, 3, 4, 5, 6)


class Yacht(OpenSpielGame):
    seat_counts = (2, 3, 4)


for _name in BY_CLASS_NAME.keys() - globals().keys():
    globals()[_name] = type(_name, (OpenSpielGame,), {"__module__": __name__})
