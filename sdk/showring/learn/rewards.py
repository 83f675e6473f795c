"""What a finished match was worth to each seat."""

from collections.abc import Container

from showring.games import Game, Outcome


def rewards_of(game: Game, outcome: Outcome, forfeited: Container[int]) -> list[float]:
    """From -1 to 1: the share of its rivals that a seat beat, less the share that beat it.

    In a cooperative game it is the table's score, and -1 for a seat that forfeited.
    """
    if game.cooperative:
        return [-1.0 if seat in forfeited else float(score) for seat, score in enumerate(outcome.scores)]
    seats = list(zip(game.sides, outcome.ranks, strict=True))
    margins = [[(own < rank) - (own > rank) for side, rank in seats if side != ours] for ours, own in seats]
    return [sum(margin) / len(margin) for margin in margins]
