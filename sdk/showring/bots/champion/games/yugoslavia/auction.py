"""One auction, solved backwards from the last word, between seats that tend to the words that suit them best."""

from collections.abc import Sequence
from math import exp, inf
from typing import NamedTuple

#: In cash: what an outcome seems worth to each seat, in the order that they speak, and last its worth to the solver.
Worths = Sequence[float]

PASSED = 0


class Bidders(NamedTuple):
    """Seats are known by their place in the order of speaking."""

    #: The place of the seat that is solving. It takes its best word, though its rivals expect it to stray as they do.
    solver: int
    purses: Sequence[int]
    #: By place, how the worths change with each coin that it pays.
    per_coin: Sequence[Worths]
    #: In cash: a word that is worse by this much is e times less likely.
    noise: float


class Auction:
    def __init__(self, bidders: Bidders, if_won: Sequence[Worths]) -> None:
        """`if_won` goes by the winner's place, and leaves out the price."""
        self._bidders, self._if_won, places = bidders, if_won, range(len(if_won))
        keenest = max(own[place] - other[place] for place, own in enumerate(if_won) for other in if_won)
        #: This price is above every seat's gain, so nobody is expected to beat it.
        self._top = int(keenest) + 1
        #: By the number of words spoken, the leader's place and the price. With no bid, the opener leads at 0.
        self._worths = {len(places): [[self._sold(to, price) for price in range(self._top + 1)] for to in places]}
        for place in reversed(places):
            self._worths[place] = self._before_the_word_of(place)

    @property
    def worths(self) -> Worths:
        """Before the first word."""
        return self.after(())

    def after(self, words: Sequence[int]) -> Worths:
        price = max(words, default=PASSED)
        leader = words.index(price) if price else 0
        return self._worths[len(words)][leader][price] if price <= self._top else self._sold(leader, price)

    def chance_of(self, words: Sequence[int]) -> float:
        """That of the last word, after the others."""
        *earlier, last = words
        place, noise = len(earlier), self._bidders.noise
        bids = range(max(earlier, default=PASSED) + 1, min(self._top, self._bidders.purses[place]) + 1)
        odds = {word: exp(self.after([*earlier, word])[place] / noise) for word in (PASSED, *bids)}
        return odds.get(last, 0) / sum(odds.values())

    def _sold(self, winner: int, price: int) -> Worths:
        per_coin = self._bidders.per_coin[winner]
        return [worth + price * coin for worth, coin in zip(self._if_won[winner], per_coin, strict=True)]

    def _before_the_word_of(self, place: int) -> list[list[Worths]]:
        after, noise = self._worths[place + 1], self._bidders.noise
        before = [list(prices) for prices in after[: max(place, 1)]]
        # Going down the prices opens one more bid at each step, so the sums over the bids are kept running.
        odds, sums, best = 0.0, [0.0] * len(after[0][0]), -inf
        for price in reversed(range(min(self._top, self._bidders.purses[place]))):
            raised = after[place][price + 1]
            weight = exp(raised[place] / noise)
            odds, best = odds + weight, max(best, raised[-1])
            sums = [total + weight * worth for total, worth in zip(sums, raised, strict=True)]
            for prices in before if price else before[:1]:
                passed = prices[price]
                weight = exp(passed[place] / noise)
                mean = [(total + weight * worth) / (odds + weight) for total, worth in zip(sums, passed, strict=True)]
                if place == self._bidders.solver:
                    mean[-1] = max(best, passed[-1])
                prices[price] = mean
        return before
