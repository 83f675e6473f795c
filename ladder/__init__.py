"""Ratings, matchmaking, tournament formats and their storage."""

from showring.rating.fit import Fit, Rating, Result, fit

__all__ = ["Fit", "Rating", "Result", "fit"]
