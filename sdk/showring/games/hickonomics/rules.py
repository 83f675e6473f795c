"""The rules of Hick'onomics."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from showring.games.auctions import amounts_bid, best_bidders, bid_actions
from showring.games.cards import Deck, without
from showring.games.hickonomics import view as views
from showring.games.hickonomics.components import CROPS, DECK, FINES, MESSIN, TOWNS
from showring.games.hickonomics.farm import POINTS_FOR_A_JUG, Farm
from showring.games.hickonomics.land import GRID, Planting, hungry_pests, own_crop, prey, spend, wither_strays, yields
from showring.games.hickonomics.refusals import why_illegal
from showring.games.hickonomics.swap_meet import MOST_CIRCLES, Trade, ask_actions, bundles
from showring.games.rng import Rng
from showring.games.state import State

HILLBILLY = 0
HAND_SIZE = 5
PLANTING_TURNS = {"spring": 4, "summer": 6}
MOST_CARDS_A_TURN = 3
OWNERS_BONUS = 2
#: A rough rate of exchange, in market points, for `prospects`.
JUG_WORTH = 0.6


@dataclass(frozen=True, slots=True)
class Market:
    owner: int | None = None
    bids: tuple[int, ...] = ()


class HickState(State):
    useful_lead = 12.0

    def __init__(self, seats: int, rng: Rng) -> None:
        self.seats, self.rng = seats, rng
        self.deck = Deck(list(DECK))
        self.reshuffled: tuple[str, ...] = ()
        self.farms = [Farm() for _ in range(seats)]
        self.markets = dict.fromkeys(list(TOWNS)[: seats + 2], Market())
        self.season: views.Season = "spring"
        self.phase: views.Phase = "plant"
        #: Counts the whole table's turns from 0, in planting and again at the Swap Meet.
        self.turn = 0
        self.pest: int | None = None
        self.auctioneer = HILLBILLY
        self.town: str | None = None
        self.trade: Trade | None = None
        self.passes = 0

    def view(self, seat: int | None) -> views.HickView:
        return {
            "seat": seat,
            "to_move": list(self.to_move),
            "season": self.season,
            "phase": self.phase,
            "turn": self.turn,
            "hand": [] if seat is None else list(self.farms[seat].hand),
            "deck_size": len(self.deck.pile),
            "discards": list(self.deck.discards),
            "reshuffled": list(self.reshuffled),
            "farms": [farm.view(seat, face_up=self.phase != "plant") for farm in self.farms],
            "pest": None if self.pest is None else GRID.names[self.pest],
            "markets": {
                town: {"value": TOWNS[town], "owner": market.owner, "bids": list(market.bids)}
                for town, market in self.markets.items()
            },
            "auctioneer": self.auctioneer,
            "town": self.town,
            "trade": self.trade.view() if self.trade else None,
            "passes": self.passes,
            "scores": self.scores(),
        }

    def scores(self) -> list[int]:
        points = [0] * self.seats
        for town, market in self.markets.items():
            if market.owner is not None:
                points[market.owner] += TOWNS[town]
        return points

    def prospects(self) -> list[float]:
        growing = self._harvest_points() if self.phase in ("plant", "discard") else [0] * self.seats
        worth = [JUG_WORTH * (farm.jugs + growing[seat] / POINTS_FOR_A_JUG) for seat, farm in enumerate(self.farms)]
        for town, market in self.markets.items():
            if market.owner is not None:
                is_settled = self.season == "summer" and market.bids
                worth[market.owner] += TOWNS[town] if is_settled else JUG_WORTH * OWNERS_BONUS
        return self._chances(worth)

    def hidden_from(self, seat: int) -> dict[str, object]:
        plantings = [planting for farm in self.farms for planting in farm.land.values()]
        return {
            "rivals' hands": [farm.hand for farm in self.farms if farm is not self.farms[seat]],
            "face-down cards": [each.card for each in plantings if each.by != seat and self.phase == "plant"],
            "the deck": self.deck.pile,
        }

    def _actions(self, seat: int) -> Sequence[str]:
        farm = self.farms[seat]
        if self.phase == "plant":
            return self._plantings(seat)
        if self.pest is not None:
            return ["discard " + GRID.names[plot] for plot in prey(farm.land, self.pest)]
        if self.phase == "market":
            return ["market " + town for town in self._unsold()]
        if self.phase == "bid":
            return bid_actions(0, farm.jugs)
        if self.phase == "offer" or self.trade is None:
            partners, offers = without(range(self.seats), [seat]), bundles(farm.goods)
            return [*(f"offer {partner} {goods}" for partner in partners for goods in offers), "pass"]
        if self.phase == "ask":
            return ask_actions(self.farms[self.trade.partner].jugs)
        return ["decline"] if without(self.trade.asks, farm.goods) else ["accept", "decline"]

    def _shown_of(self, actions: Mapping[int, str]) -> Mapping[int, str]:
        if self.phase != "plant":
            return actions
        ((seat, action),) = actions.items()
        verb, *words = action.split()
        return {seat: " ".join([verb, *words[1:]])}  # the card is face down

    def _play(self, actions: Mapping[int, str]) -> None:
        seat = self.to_move[0]
        verb, *words = actions[seat].split()
        if self.phase == "plant":
            self._take_planting_step(seat, verb, words)
        elif self.pest is not None:
            self._feed(seat, self.pest, [GRID.by_name[words[0]]])
            self._harvest()
        elif self.phase == "market":
            self._auction(words[0])
        elif self.phase == "bid" and self.town:
            self._sell(self.town, amounts_bid(actions))
        else:
            self._haggle(seat, verb, words)

    def _why_illegal(self, seat: int, action: str) -> str | None:
        return why_illegal(self.view(seat), action, self._legal(seat))

    def _call_on(self, phase: views.Phase, *seats: int) -> None:
        self.phase, self.to_move = phase, seats

    # Planting

    def begin_season(self, season: views.Season) -> None:
        cleared = [planting.card for farm in self.farms for planting in farm.land.values()]
        self.reshuffled = tuple(sorted(self.deck.discards + cleared))
        self.deck = Deck(self.rng.shuffled([*self.deck.pile, *self.reshuffled]))
        for farm in self.farms:
            farm.land = {}
            self._refill(farm)
        self.markets = {town: Market(market.owner) for town, market in self.markets.items()}
        self.season, self.turn, self.auctioneer, self.town = season, 0, HILLBILLY, None
        self._call_on("plant", HILLBILLY)

    def _refill(self, farm: Farm) -> None:
        while len(farm.hand) < HAND_SIZE and self.deck.pile:
            card = self.deck.pile.pop()
            (farm.busted if card in FINES else farm.hand).append(card)
        farm.hand.sort()

    def _plantings(self, seat: int) -> list[str]:
        land, cards = self.farms[seat].land, dict.fromkeys(self.farms[seat].hand)
        rows = {GRID.names[plot]: own_crop(land, seat, plot) for plot in GRID.squares if plot not in land}
        actions = [
            f"plant {card} {plot}"
            for card in cards
            if card not in MESSIN
            for plot, crop in rows.items()
            if crop is None or crop == card or card not in CROPS
        ]
        if self._planted_this_turn(seat):
            return [*actions, "done"]
        for neighbour in sorted([(seat - 1) % self.seats, (seat + 1) % self.seats]):
            plots = [name for name, plot in GRID.by_name.items() if plot not in self.farms[neighbour].land]
            actions += [f"sneak {card} {neighbour} {plot}" for card in cards for plot in plots]
        return actions or ["pass"]

    def _planted_this_turn(self, seat: int) -> int:
        return [planting.turn for planting in self.farms[seat].land.values()].count(self.turn)

    def _take_planting_step(self, seat: int, verb: str, words: Sequence[str]) -> None:
        if words:
            owner = int(words[1]) if verb == "sneak" else seat
            self.farms[seat].hand.remove(words[0])
            self.farms[owner].land[GRID.by_name[words[-1]]] = Planting(words[0], seat, self.turn)
        if verb == "plant" and self._planted_this_turn(seat) < MOST_CARDS_A_TURN:
            return
        self._refill(self.farms[seat])
        self.turn += 1
        if self.turn < PLANTING_TURNS[self.season] * self.seats:
            self._call_on("plant", self.turn % self.seats)
        else:
            self._turn_cards_over()
            self._harvest()

    # The harvest

    def _turn_cards_over(self) -> None:
        for owner, farm in enumerate(self.farms):
            planted = (each.card for other in self.farms for each in other.land.values() if each.by == owner)
            farm.shown = without(farm.shown, planted)
            wither_strays(farm.land, owner)

    def _harvest(self) -> None:
        """Let the pests feed, stopping wherever an owner has a choice, and then distil."""
        for owner, farm in enumerate(self.farms):
            for pest in hungry_pests(farm.land):
                if len(crops := prey(farm.land, pest)) > 1:
                    self.pest = pest
                    self._call_on("discard", owner)
                    return
                self._feed(owner, pest, crops)
        for farm, points in zip(self.farms, self._harvest_points(), strict=True):
            self.deck.discards += farm.distil(points)
        self._next_market()

    def _feed(self, owner: int, pest: int, crops: Sequence[int]) -> None:
        for plot in (pest, *crops):
            spend(self.farms[owner].land, plot)
        self.pest = None

    def _harvest_points(self) -> list[int]:
        totals = [0] * self.seats
        for owner, farm in enumerate(self.farms):
            for seat, points in yields(farm.land, owner, self.season):
                totals[seat] += points
        return [max(points, 0) for points in totals]

    # The markets

    def _unsold(self) -> list[str]:
        return [town for town, market in self.markets.items() if not market.bids]

    def _next_market(self) -> None:
        unsold = self._unsold()
        if len(unsold) > 1:
            self._call_on("market", self.auctioneer)
        elif unsold:
            self._auction(unsold[0])
        elif self.season == "spring":
            self.turn = 0
            self._call_on("offer", HILLBILLY)
        else:
            self.tally_up()

    def tally_up(self) -> None:
        self.phase = "over"
        merits = [(points, farm.jugs) for points, farm in zip(self.scores(), self.farms, strict=True)]
        self._finish(merits, "the last market was auctioned")

    def _auction(self, town: str) -> None:
        self.town = town
        self._call_on("bid", *range(self.seats))

    def _sell(self, town: str, bids: Mapping[int, int]) -> None:
        owner = self.markets[town].owner
        best = best_bidders({seat: jugs + OWNERS_BONUS * (seat == owner) for seat, jugs in bids.items()})
        if len(best) == 1:
            owner = self.auctioneer = best[0]
            self.farms[owner].jugs -= bids[owner]
            self._announce_to_all(f"seat {owner} wins {town} for {bids[owner]}")
        self.markets[town] = Market(owner, tuple(bids.values()))
        self._next_market()

    # The Swap Meet

    def _haggle(self, seat: int, verb: str, words: Sequence[str]) -> None:
        if verb == "offer":
            self.trade, self.passes = Trade(seat, int(words[0]), tuple(words[1:])), 0
            self.farms[seat].show(self.trade.gives)
            self._call_on("ask", seat)
        elif verb == "pass" or self.trade is None:
            self.passes += 1
            self._next_trader()
        elif verb == "ask":
            self.trade = replace(self.trade, asks=tuple(words))
            self._call_on("answer", self.trade.partner)
        else:
            trade = self.trade = replace(self.trade, accepted=verb == "accept")
            if trade.accepted:
                self.farms[trade.seat].exchange(trade.gives, trade.asks)
                self.farms[trade.partner].exchange(trade.asks, trade.gives)
            self._next_trader()

    def _next_trader(self) -> None:
        self.turn += 1
        if self.passes < self.seats and self.turn < MOST_CIRCLES * self.seats:
            self._call_on("offer", self.turn % self.seats)
        else:
            self.begin_season("summer")
