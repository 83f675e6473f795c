"""A zero-sum game in which both sides choose at once: one a row, and the other a column."""

from collections.abc import Sequence


def solved(payoffs: Sequence[Sequence[float]], steps: int) -> tuple[float, list[float]]:
    """Its value, and how often to play each row, by fictitious play."""
    columns = list(zip(*payoffs, strict=True))
    plays, row_totals, column_totals = [0.0] * len(payoffs), [min(row) for row in payoffs], [0.0] * len(columns)
    for _ in range(steps):
        row = row_totals.index(max(row_totals))
        plays[row] += 1
        column_totals = [total + payoff for total, payoff in zip(column_totals, payoffs[row], strict=True)]
        answer = columns[column_totals.index(min(column_totals))]
        row_totals = [total + payoff for total, payoff in zip(row_totals, answer, strict=True)]
    value = (min(column_totals) / steps + max(row_totals) / (steps + 1)) / 2
    return value, [count * (count > steps / 20) for count in plays]  # the rare ones are the method's first guesses
