"""Yugoslavia: value each estate, and solve the round's two auctions backwards from the last word."""

from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import combinations, permutations, product
from math import sqrt

from showring.bot import Turn
from showring.bots.champion.strategy import Strategy, best_action
from showring.games.auctions import PASS
from showring.games.rng import Rng
from showring.games.yugoslavia.land import GRID, GROWS_ON, INCOME, SOILS, STRANDED, areas
from showring.games.yugoslavia.rules import YugoslaviaState

#: No tile is worth more.
HIGHEST_BID = 9
CHAINS_WEIGHED = 6

#: By seat, in cash.
Gains = Sequence[float]


class YugoslaviaChampion(Strategy):
    #: The share of its income that an idle tile or counter is expected to earn, and each further one against the last.
    idle_tile = 0.55
    idle_counter = 0.5
    glut = 0.55
    #: The rounds that pass before it finds its other half.
    wait = 1.0
    #: What an area's fee weighs, and by how much less for each free tile that would join two areas.
    fee = 1.0
    bridge = 0.2
    #: In cash a round, for free tiles beside the estate.
    frontier = 0.12
    #: What cash weighs in its own bids and in its rivals', and what their gains weigh against its own.
    thrift = 1.0
    rivals_thrift = 1.5
    spite = 0.25

    def choose(self, turn: Turn) -> str:
        if turn.view["phase"] in ("plant", "sell"):
            return turn.game.rule_of_thumb(turn.view, turn.legal_actions, turn.random)
        outlook = _Round(self, turn)
        match turn.view["phase"]:
            case "take":
                return best_action(turn, lambda _, crop: outlook.estate(turn.seat, (), crop))
            case "choose":
                return best_action(turn, lambda _, *names: outlook.worth_of_selling(_tiles(names)))
            case "look":
                return outlook.best_look(turn.legal_actions)
        return outlook.best_bid()


class _Round:
    def __init__(self, weights: YugoslaviaChampion, turn: Turn) -> None:
        self.weights, self.seat = weights, turn.seat
        self.state = state = YugoslaviaState.from_view(turn.view, Rng(0))
        self.order = [(state.active + step) % state.seats for step in range(state.seats)]
        self.lands = [state.land(seat) for seat in range(state.seats)]
        self.known = [turn.view["tiles"][name]["soil"] for name in GRID.names]
        self.unseen = Counter(SOILS) - Counter(filter(None, self.known))
        self.free = frozenset(GRID.squares) - state.owner.keys()
        self.rounds = 1 + max(len(self.free) - (len(state.lots) or 2) - STRANDED, 0) / 2
        self.estate, self.harvests = cache(self._estate), cache(self._harvests)

    def best_look(self, looks: Sequence[str]) -> str:
        def own_gain(look: str) -> float:
            return max(self.estate(self.seat, pair, None) for pair in combinations(_tiles(look.split()[1:]), 2))

        def worth(look: str) -> float:
            pairs = permutations(_tiles(look.split()[1:]), 2)
            return max(map(selling, pairs)) + own_gain(look) / 100

        selling = cache(self.worth_of_selling)
        return max(sorted(looks, key=own_gain)[-CHAINS_WEIGHED:], key=worth)

    def worth_of_selling(self, lots: tuple[int, ...]) -> float:
        return self._liking(self.seat, self._auctions(lots, ())[0])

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
                cost = price * (self.weights.thrift if leader == self.seat else self.weights.rivals_thrift)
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
        return gains[seat] - (self.weights.spite * (sum(gains) - gains[seat]) if seat == self.seat else 0)

    def _estate(self, seat: int, won: tuple[int, ...], crop: str | None) -> float:
        """What a seat will earn by the end, less its fees, with these tiles and this counter added."""
        weights, land = self.weights, frozenset((*self.lands[seat], *won))
        pieces, frontier = _shape(land)
        open_sides = [joins for tile, joins in frontier if tile in self.free]
        bridges = min(sum(open_sides), max(pieces - 1, 0))
        later = weights.bridge * bridges + weights.frontier * sqrt(len(open_sides))
        soils = tuple(self.known[tile] for tile in won)
        return self.harvests(seat, soils, crop) - weights.fee * pieces * self.rounds + later * (self.rounds - 1)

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
        weights, paired, hopes = self.weights, 0, []
        for crop in sorted(counters, key=INCOME.__getitem__, reverse=True):
            if soil := next((soil for soil in GROWS_ON[crop] if soil in idle), None):
                idle.remove(soil)
                paired += INCOME[crop]
            else:
                hopes.append(weights.idle_counter * (2 + INCOME[crop] / 4))
        tiles = [weights.idle_tile * {"poor": 1.6, "average": 2.7, "rich": 3.5}[soil] for soil in idle]
        hope = sum(h * weights.glut**n for idlers in (hopes, tiles) for n, h in enumerate(sorted(idlers, reverse=True)))
        # A pair bears at once, and then every other round.
        return (paired * (self.rounds + 0.5) + hope * max(self.rounds + 0.5 - weights.wait, 0)) / 2


def _tiles(names: Sequence[str]) -> tuple[int, ...]:
    return tuple(GRID.by_name[name] for name in names)


@lru_cache(maxsize=4096)
def _shape(land: frozenset[int]) -> tuple[int, list[tuple[int, bool]]]:
    """How many areas an estate has, and each tile beside it with whether it would join two of them."""
    pieces, sides = areas(land), Counter(near for tile in land for near in GRID.beside[tile] if near not in land)
    return pieces, [(tile, count > 1 and pieces > 1 and areas(land | {tile}) < pieces) for tile, count in sides.items()]
