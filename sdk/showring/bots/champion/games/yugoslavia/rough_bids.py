"""The bids of `search`: the round is solved on rough estimates, as if every rival knew what this seat knows."""

from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import product
from math import sqrt

from showring.bot import Turn
from showring.games.auctions import PASS
from showring.games.rng import Rng
from showring.games.yugoslavia.land import GRID, GROWS_ON, INCOME, SOILS, STRANDED, areas
from showring.games.yugoslavia.rules import YugoslaviaState

#: No tile is worth more.
HIGHEST_BID = 9
#: The share of its income that an idle tile or counter is expected to earn, and each further one against the last.
IDLE_TILE, IDLE_COUNTER, GLUT = 0.55, 0.5, 0.55
#: The rounds that pass before it finds its other half.
WAIT = 1.0
#: In cash a round: for each free tile that would join two areas, and for free tiles beside the estate.
BRIDGE, FRONTIER = 0.2, 0.12
#: What cash weighs in the rivals' bids, and what their gains weigh against its own.
RIVALS_THRIFT, SPITE = 1.5, 0.25

#: By seat, in cash.
Gains = Sequence[float]


def rough_bid(turn: Turn) -> str:
    return _Round(turn).best_bid()


class _Round:
    def __init__(self, turn: Turn) -> None:
        self.seat = turn.seat
        self.state = state = YugoslaviaState.from_view(turn.view, Rng(0))
        self.order = [(state.active + step) % state.seats for step in range(state.seats)]
        self.lands = [state.land(seat) for seat in range(state.seats)]
        self.known = [turn.view["tiles"][name]["soil"] for name in GRID.names]
        self.unseen = Counter(SOILS) - Counter(filter(None, self.known))
        self.free = frozenset(GRID.squares) - state.owner.keys()
        self.rounds = 1 + max(len(self.free) - (len(state.lots) or 2) - STRANDED, 0) / 2
        self.estate, self.harvests = cache(self._estate), cache(self._harvests)

    def best_bid(self) -> str:
        auction = self.state.auction
        leader = self.state.active if auction.leader is None else auction.leader
        _, bid = self._auctions(tuple(self.state.lots), (), len(auction.bids), auction.price, leader)
        return f"bid {bid}" if bid else PASS

    def _auctions(
        self, lots: tuple[int, ...], winners: tuple[int, ...], spoken: int = 0, price: int = 0, leader: int = -1
    ) -> tuple[Gains, int]:
        """What comes of the lots that are still unsold, and the next seat's bid, with 0 for a pass."""
        if len(winners) == len(lots):
            return self._settled(lots, winners), 0
        if_won = cache(lambda winner: self._auctions(lots, (*winners, winner))[0])

        @cache
        def speak(place: int, price: int, leader: int) -> tuple[Gains, int]:
            if place == len(self.order):
                cost = price * (1 if leader == self.seat else RIVALS_THRIFT)
                return [gain - cost * (seat == leader) for seat, gain in enumerate(if_won(leader))], 0
            seat = self.order[place]
            best, best_bid = speak(place + 1, price, leader)[0], 0
            for bid in range(price + 1, min(self.state.cash(seat), max(HIGHEST_BID, price + 1)) + 1):
                gains = speak(place + 1, bid, seat)[0]
                if self._liking(seat, gains) > self._liking(seat, best) + 1e-9:
                    best, best_bid = gains, bid
                if not any(speak(later, bid, seat)[1] for later in range(place + 1, len(self.order))):
                    break  # nobody would outbid it, so more is wasted
            return best, best_bid

        return speak(spoken, price, self.order[0] if leader < 0 else leader)

    def _settled(self, lots: tuple[int, ...], winners: tuple[int, ...]) -> Gains:
        """Each estate's worth, once the losers have taken their counters."""
        gains, face_up = [0.0] * len(self.order), list(self.state.face_up)
        for seat in self.order:
            won = tuple(sorted(lot for lot, winner in zip(lots, winners, strict=True) if winner == seat))
            if won or seat in self.state.winners or not face_up:
                gains[seat] = self.estate(seat, won, None)
            else:
                gains[seat], crop = max((self.estate(seat, (), crop), crop) for crop in face_up)
                face_up.remove(crop)
        return gains

    def _liking(self, seat: int, gains: Gains) -> float:
        return gains[seat] - (SPITE * (sum(gains) - gains[seat]) if seat == self.seat else 0)

    def _estate(self, seat: int, won: tuple[int, ...], crop: str | None) -> float:
        """What a seat will earn by the end, less its fees, with these tiles and this counter added."""
        land = frozenset((*self.lands[seat], *won))
        pieces, frontier = _shape(land)
        open_sides = [joins for tile, joins in frontier if tile in self.free]
        bridges = min(sum(open_sides), max(pieces - 1, 0))
        later = BRIDGE * bridges + FRONTIER * sqrt(len(open_sides))
        soils = tuple(self.known[tile] for tile in won)
        return self.harvests(seat, soils, crop) - pieces * self.rounds + later * (self.rounds - 1)

    def _harvests(self, seat: int, soils: tuple[str | None, ...], crop: str | None) -> float:
        counters, total = self.state.all_counters(seat) + [crop] * bool(crop), 0.0
        odds = [{soil: 1.0} if soil else {s: n / self.unseen.total() for s, n in self.unseen.items()} for soil in soils]
        for guess in product(*odds):
            chance = 1.0
            for soil, chances in zip(guess, odds, strict=True):
                chance *= chances[soil]
            total += chance * self._income([*self.lands[seat].values(), *guess], list(filter(None, counters)))
        return total

    def _income(self, idle: list[str], counters: list[str]) -> float:
        paired, hopes = 0, []
        for crop in sorted(counters, key=INCOME.__getitem__, reverse=True):
            if soil := next((soil for soil in GROWS_ON[crop] if soil in idle), None):
                idle.remove(soil)
                paired += INCOME[crop]
            else:
                hopes.append(IDLE_COUNTER * (2 + INCOME[crop] / 4))
        tiles = [IDLE_TILE * {"poor": 1.6, "average": 2.7, "rich": 3.5}[soil] for soil in idle]
        hope = sum(h * GLUT**n for idlers in (hopes, tiles) for n, h in enumerate(sorted(idlers, reverse=True)))
        # A pair bears at once, and then every other round.
        return (paired * (self.rounds + 0.5) + hope * max(self.rounds + 0.5 - WAIT, 0)) / 2


@lru_cache(maxsize=4096)
def _shape(land: frozenset[int]) -> tuple[int, list[tuple[int, bool]]]:
    """How many areas an estate has, and each tile beside it with whether it would join two of them."""
    pieces, sides = areas(land), Counter(near for tile in land for near in GRID.beside[tile] if near not in land)
    return pieces, [(tile, count > 1 and pieces > 1 and areas(land | {tile}) < pieces) for tile, count in sides.items()]
