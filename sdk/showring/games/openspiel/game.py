"""What all of OpenSpiel's games share."""

from collections.abc import Mapping, Sequence
from copy import copy
from functools import cache, lru_cache
from importlib.metadata import version
from pathlib import Path
from random import Random
from typing import Any, ClassVar

import pyspiel

from showring.games.game import Game, OptionValue
from showring.games.openspiel import BY_CLASS_NAME, GAMES, drawing, slug_of
from showring.games.openspiel.rules import MOST_MOVES, OpenSpielState, OpenSpielView
from showring.games.rng import Rng, Seed
from showring.games.svg import whose_turn

_SEEDS = 1 << 31
#: Fewer where a random game is slow, so that `search` takes about a tenth of a second.
_SEARCH_MOVES = {"backgammon": 120, "chinese_checkers": 200, "go": 80, "hive": 30, "lines_of_action": 160}
_SEARCH_MOVES |= {"mnk": 50, "shogi": 30, "xiangqi": 60, "yacht": 30}
#: OpenSpiel prints these boards with nothing between the squares.
_CRAMPED = {"amazons", "breakthrough", "checkers", "clobber", "gomoku", "lines_of_action", "mnk", "xiangqi"}
_CRAMPED |= {"cursor_go", "tic_tac_toe", "ultimate_tic_tac_toe"}


class OpenSpielGame(Game):
    """A subclass takes its facts from its name: `ConnectFour` is OpenSpiel's `connect_four`."""

    designer = "OpenSpiel"
    library = f"open-spiel {version('open-spiel')}"
    seat_counts: ClassVar[Sequence[int]] = (2,)
    default_seats = 2
    view_type = OpenSpielView
    playout_moves = 0  # `chances` plays on, far faster, inside the library
    #: For OpenSpiel, along with the game's options.
    parameters: ClassVar[Mapping[str, OptionValue]] = {}
    #: OpenSpiel's number for the player in seat 0.
    first_player: ClassVar[int] = 0
    #: Where the actions aren't OpenSpiel's own in lower case, what they are.
    action_note: ClassVar[str] = "They are OpenSpiel's names for them, in lower case."
    spiel_name: ClassVar[str]

    def __init_subclass__(cls) -> None:
        if name := BY_CLASS_NAME.get(cls.__name__):
            cls.spiel_name, cls.slug = name, slug_of(name)
            cls.title, cls.summary = GAMES[name]
            cls.search_moves = _SEARCH_MOVES.get(name, Game.search_moves)

    @property
    def spiel(self) -> Any:
        """The `pyspiel.Game`."""
        players = {"players": self.seats} if len(self.seat_counts) > 1 else {}
        return _loaded(self.spiel_name, **self.parameters, **self.options, **players)

    def start(self, seed: Seed) -> OpenSpielState:
        return OpenSpielState(self, self.spiel.new_initial_state(), Rng(seed))

    def sample_state(self, view: OpenSpielView, seed: Seed) -> OpenSpielState:
        return OpenSpielState(self, _after(self, tuple(view["history"])).clone(), Rng(seed))

    def rule_of_thumb(self, view: OpenSpielView, legal_actions: Sequence[str], random: Random) -> str:
        """A move that wins at once, or else any."""
        inner = _after(self, tuple(view["history"]))
        player = inner.current_player()
        gains = [inner.child(number).player_return(player) for number in inner.legal_actions()]
        named = self.sample_state(view, 0).legal_actions(view["to_move"][0])
        best = max(gains)
        return random.choice([action for action, gain in zip(named, gains, strict=True) if gain == best])

    def text(self, view: OpenSpielView) -> str:
        return "\n".join([*self._spread(view["board"]), whose_turn(view["to_move"])])

    def svg(self, view: OpenSpielView) -> str:
        return drawing.as_text(self.title, self._spread(view["board"]), view["to_move"])

    def _spread(self, rows: list[str]) -> list[str]:
        return [" ".join(row) if self.spiel_name in _CRAMPED and ":" not in row else row for row in rows]

    @classmethod
    def rulebook(cls) -> str:
        state = cls().start(1)
        page = Path(__file__).with_name("page.md").read_text(encoding="utf-8")
        options = "".join(
            f"\nThe option `{name}` is one of {', '.join(map(str, option.values))}. The first is the default.\n"
            for name, option in cls.known_options.items()
        )
        return page.format(game=cls, options=options, cap=MOST_MOVES, example=state.legal_actions(state.to_move[0])[0])

    def rows(self, position: str) -> list[str]:
        """The board as lines of text, from what OpenSpiel prints."""
        return [line.rstrip() for line in position.rstrip().split("\n")]

    def action_names(self, inner: Any, numbers: Sequence[int]) -> list[str]:
        return [inner.action_to_string(number).strip().lower() for number in numbers]

    def seat_of(self, player: int) -> int:
        return (player - self.first_player) % self.seats

    def by_seat(self, by_player: list[float]) -> list[float]:
        return by_player[self.first_player :] + by_player[: self.first_player]

    def shares(self, scores: Sequence[float]) -> list[float]:
        """For each seat, the share of its rivals that it beat, a tie being a half."""
        return [(sum((own > other) + (own >= other) for other in scores) - 1) / (2 * self.seats - 2) for own in scores]

    def chances(self, inner: Any, rng: Rng) -> list[float]:
        """Each seat's share in one random game played on from here."""
        rng = copy(rng)
        bots = [pyspiel.make_uniform_random_bot(player, rng.below(_SEEDS)) for player in range(self.seats)]
        return self.shares(self.by_seat(pyspiel.evaluate_bots(inner.clone(), bots, rng.below(_SEEDS))))


@cache
def _loaded(name: str, **parameters: OptionValue) -> Any:
    return pyspiel.load_game(name, parameters)


@lru_cache(maxsize=32)
def _after(game: OpenSpielGame, history: tuple[int, ...]) -> Any:
    """A search asks for the same position hundreds of times. The state is shared, so nothing may be played on it."""
    inner = game.spiel.new_initial_state()
    for number in history:
        inner.apply_action_with_legality_check(number)
    return inner
