"""What each way of sharing out a round's tiles and counters is worth to each seat, on what that seat has seen."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from math import sqrt

from showring.bots.champion.games.yugoslavia.auction import Auction, Bidders, Worths
from showring.bots.champion.games.yugoslavia.estate import Estate, Odds
from showring.bots.champion.games.yugoslavia.traits import EVERYWHERE, market_of, set_of
from showring.games.rng import Rng
from showring.games.yugoslavia.land import GRID, SOILS
from showring.games.yugoslavia.rules import YugoslaviaState
from showring.games.yugoslavia.view import YugoslaviaView

#: From a place, the tiles that it wins and the counter that it takes: its estate's worth to it, and to this seat.
Appraisal = Callable[[int, tuple[int, ...], str | None], tuple[float, float]]


class Outlook:
    """Seats are known by their place in the order of speaking, so the seller is 0."""

    def __init__(self, view: YugoslaviaView, noise: float, rivals_spite: float, spread: float) -> None:
        self._state = state = YugoslaviaState.from_view(view, Rng(0))
        self._places = places = range(state.seats)
        self._seats = [(state.active + place) % state.seats for place in places]
        self._place = self._seats.index(state.to_move[0])
        self._free = EVERYWHERE ^ set_of(state.owner)
        self._estates = [Estate(state, seat) for seat in self._seats]
        self._seen = [view["tiles"][name]["soil"] for name in GRID.names]
        self._own_odds = _odds_without(filter(None, self._seen))
        self._public_odds = _odds_without(state.soil[tile] for tile in state.owner)
        purses = [state.cash(seat) for seat in self._seats]
        self._rivals_spite, self._stakes = rivals_spite, self._stakes_in_each(purses, spread)
        coins = [[-1 if place == payer else 0 for place in places] for payer in places]
        self._bidders = Bidders(self._place, purses, [self._worths(coin, coin) for coin in coins], noise)

    def odds(self, tile: int) -> Odds:
        """As this seat sees them."""
        return ((soil, 1),) if (soil := self._seen[tile]) else self._own_odds

    def has_seen(self, place: int, tile: int) -> bool:
        """The seller counts as having seen a tile that it is only about to look at."""
        return not place or self._seats[place] in self._state.seen_by[tile]

    def gain(self, tiles: Sequence[int], crop: str | None = None) -> float:
        """What this seat's estate is worth with these added."""
        won = set_of(tiles)
        return self._estates[self._place].worth(market_of(self._free ^ won), won, tuple(map(self.odds, tiles)), crop)

    def auction(self, lots: Sequence[int], soil: str | None = None) -> Auction:
        """That of the first lot, with that of any second to follow. `soil` is a guess at the first's."""
        market, odds = market_of(self._free ^ set_of(lots)), {lot: self.odds(lot) for lot in lots}
        if soil:
            odds[lots[0]] = ((soil, 1),)

        @cache
        def appraised(place: int, won: tuple[int, ...], crop: str | None) -> tuple[float, float]:
            estate, tiles = self._estates[place], set_of(won)
            its_odds = tuple(odds[lot] if self.has_seen(place, lot) else self._public_odds for lot in won)
            our_odds = tuple(odds[lot] for lot in won)
            return estate.worth(market, tiles, its_odds, crop), estate.worth(market, tiles, our_odds, crop)

        def if_won(*winners: int) -> Worths:
            if len(winners) == len(lots):
                return self._settled(dict(zip(lots, winners, strict=True)), appraised)
            return Auction(self._bidders, [if_won(*winners, place) for place in self._places]).worths

        return Auction(self._bidders, [if_won(place) for place in self._places])

    def _settled(self, winners: dict[int, int], appraised: Appraisal) -> Worths:
        """Once each lot has gone to its winner, and the losers have taken their counters."""
        gains, face_up = [], list(self._state.face_up)
        for place, seat in enumerate(self._seats):
            won, crop = tuple(lot for lot, winner in winners.items() if winner == place), None
            if face_up and not won and seat not in self._state.winners:
                _, crop = max((appraised(place, (), offered), offered) for offered in face_up)
                face_up.remove(crop)
            gains.append(appraised(place, won, crop))
        return self._worths(*zip(*gains, strict=True))

    def _worths(self, to_each: Sequence[float], to_us: Sequence[float]) -> Worths:
        """From each seat's gain, as that seat sees it and as this one does."""
        total, own = sum(to_each), sum(stake * gain for stake, gain in zip(self._stakes, to_us, strict=True))
        return [*(gain - self._rivals_spite * (total - gain) for gain in to_each), own]

    def _stakes_in_each(self, purses: Sequence[int], spread: float) -> list[float]:
        """What each seat's cash is worth to this one. The nearer a rival is to finishing level, the more it counts."""
        market = market_of(self._free)
        finals = [purse + estate.worth(market) for purse, estate in zip(purses, self._estates, strict=True)]
        gaps = [(final - finals[self._place]) / (spread * sqrt(market.rounds + 1)) for final in finals]
        nearness = [(1 + gap**2) ** -2 for gap in gaps]
        return [1 if place == self._place else -near / (sum(nearness) - 1) for place, near in enumerate(nearness)]


def _odds_without(seen: Iterable[str]) -> Odds:
    unseen = Counter(SOILS) - Counter(seen)
    return tuple((soil, count / unseen.total()) for soil, count in unseen.items())
