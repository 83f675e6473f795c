"""The rate limiter: for calls, a stream's events, and a hosted bot's CPU and output."""

from collections.abc import Hashable

MOST_PAYERS = 50_000


class Allowance:
    """Something that is earned as time passes, and can be saved up to `spare`. It starts full."""

    def __init__(self, spare: float, a_second: float, now: float) -> None:
        #: What it earns. A change applies from the last time that it was asked.
        self.a_second = a_second
        self._spare = self._left = spare
        self._earned_at = now

    def has(self, amount: float, now: float) -> bool:
        self._left = min(self._spare, self._left + max(0, now - self._earned_at) * self.a_second)
        self._earned_at = now
        return self._left >= amount

    def spend(self, amount: float, now: float) -> bool:
        """False, with nothing spent, if there isn't enough."""
        if enough := self.has(amount, now):
            self._left -= amount
        return enough


class Allowances:
    """One for each payer. When there are too many, the oldest is forgotten."""

    def __init__(self, spare: float, a_second: float) -> None:
        self._spare, self._a_second = spare, a_second
        self._by_payer: dict[Hashable, Allowance] = {}

    def __contains__(self, payer: Hashable) -> bool:
        return payer in self._by_payer

    def of(self, payer: Hashable, now: float) -> Allowance:
        if payer not in self._by_payer:
            if len(self._by_payer) >= MOST_PAYERS:
                del self._by_payer[next(iter(self._by_payer))]
            self._by_payer[payer] = Allowance(self._spare, self._a_second, now)
        return self._by_payer[payer]
