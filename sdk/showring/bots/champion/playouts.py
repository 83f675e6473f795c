"""Choosing by playouts. All the options meet the same luck, and the poorer ones are dropped as it goes."""

from collections.abc import Callable, Iterable, Sequence
from math import sqrt
from typing import TypeVar

Option = TypeVar("Option")
Guess = TypeVar("Guess")

#: After each such run of guesses, an option is dropped if it trails the leader by this many standard errors.
RUN, DOUBT = 8, 1.7


def best_by_playouts(
    options: Sequence[Option],
    guess: Callable[[], Guess],
    play_out: Callable[[Guess, Option], float],
    budget: Iterable[int],
) -> Option:
    """The option that does best over guesses at the secrets, or of equals the first. The budget counts playouts."""
    results: dict[int, list[float]] = {place: [] for place in range(len(options))}
    tries, leader = iter(budget), 0
    while len(results) > 1 and all(next(tries, 0) for _ in results):
        guessed = guess()
        for place, own in results.items():
            own.append(play_out(guessed, options[place]))
        if len(results[leader]) % RUN == 0:
            leader = max(results, key=lambda place: sum(results[place]))
            results = {place: own for place, own in results.items() if not _trails(own, results[leader])}
    return options[max(results, key=lambda place: sum(results[place]))]


def _trails(results: Sequence[float], leaders: Sequence[float]) -> bool:
    gaps = [ahead - own for own, ahead in zip(results, leaders, strict=True)]
    mean = sum(gaps) / len(gaps)
    variance = sum((gap - mean) ** 2 for gap in gaps) / len(gaps)
    return mean > DOUBT * sqrt(variance / len(gaps))
