"""The games, and what it takes to write another."""

from showring.games.catalogue import load, slugs
from showring.games.game import Game, Option
from showring.games.outcome import Outcome
from showring.games.rng import Rng
from showring.games.state import IllegalAction, State

__all__ = ["Game", "IllegalAction", "Option", "Outcome", "Rng", "State", "load", "slugs"]
