"""Write a bot for Showring: subclass `Bot`, and answer each `Turn` with one of its legal actions."""

from showring import games
from showring.bot import Bot, Turn

__all__ = ["Bot", "Turn", "games"]
