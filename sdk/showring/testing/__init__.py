"""The kit that checks a game, built in or not: `check_game(MyGame)` in a test is all that it takes."""

from showring.testing.checks import GameFault, check_game
from showring.testing.play import playthrough

__all__ = ["GameFault", "check_game", "playthrough"]
