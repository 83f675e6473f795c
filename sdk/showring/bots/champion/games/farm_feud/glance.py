"""Farm Feud at the least effort: judge each turn as it leaves the position, and never build. `search` plays so."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import comb
from typing import NamedTuple

from showring.bot import Turn
from showring.bots.champion.games.farm_feud.position import NUMBERS
from showring.bots.champion.strategy import Strategy
from showring.games.cards import without
from showring.games.farm_feud.frontier import CROPS, PRICE
from showring.games.farm_feud.rules import CARDS, HAND_SIZE, TURN_CAP, frontier_of
from showring.games.farm_feud.walks import CENTRE, EVERYWHERE, GRID, Squares, beside, each, quick_reach, room, walk_ends

WIN = 60.0


class Side(NamedTuple):
    at: int
    land: Squares
    #: With each rifle at its price.
    coins: int


class Plan(NamedTuple):
    """A turn, or what is left of one."""

    actions: tuple[str, ...]
    own: Side
    rival: Side
    kept: tuple[int, ...]
    #: The gain that the position doesn't show: work on a crop, and a building shot.
    extra: float = 0


class Glance(Strategy):
    """For any decision but the choice of a crop."""

    # In squares of land.
    coin = 0.33
    #: For a first rifle in reserve, and a second.
    armed = 1.0
    twice_armed = 0.4
    #: For unsettled land that only this farmer can get to, and that it is nearer to.
    fenced = 0.9
    nearer = 0.15
    #: For land that its owner can't get to.
    cut_off = 0.4
    #: For a farmer with no room at all. It falls as the room grows.
    cramped = 25.0
    #: Against each number on the cards kept, since the long ones are hard to play.
    long_card = 0.02

    def choose(self, turn: Turn) -> str:
        feud = _Feud(self, turn)
        best = max(feud.plans(), key=lambda plan: feud.glance(plan) + turn.random.random() / 100, default=None)
        action = best.actions[0] if best else ""
        if action.startswith("shoot") and action not in turn.legal_actions:
            action = "buy rifle"
        if action in turn.legal_actions:
            return action
        return turn.game.rule_of_thumb(turn.view, turn.legal_actions, turn.random)


class _Feud:
    def __init__(self, weights: Glance, turn: Turn) -> None:
        view, self.weights, self.frontier = turn.view, weights, frontier_of(turn.view)
        self.own, self.rival = self._side(turn.seat), self._side(1 - turn.seat)
        self.ground = EVERYWHERE - sum(1 << square for square in self.frontier.ditches)
        self.rival_rides = self.frontier.farmers[1 - turn.seat].items["horse"] > 0
        self.hand, self.has_moved = tuple(view["hand"]), view["stage"] == "moved"
        self.unseen = Counter(without(CARDS, view["hand"], view["discards"]))
        self.rival_holds = view["rival_holds"]
        #: Coins and rifles count for nothing at the turn cap.
        self.future = min(1.0, (TURN_CAP - view["turn"]) / 24)

    def _side(self, seat: int) -> Side:
        farmer = self.frontier.farmers[seat]
        land = sum(1 << square for square, land in self.frontier.land.items() if land.owner == seat)
        return Side(farmer.at, land, farmer.coins + PRICE * farmer.items["rifle"])

    def plans(self) -> Iterator[Plan]:
        start = Plan((), self.own, self.rival, self.hand)
        if self.has_moved:
            yield from (plan._replace(actions=(*plan.actions, "done")) for plan in self._with_shots(start))
            return
        for opened in self._with_shots(start):
            if opened.extra >= WIN:
                yield opened
            for moved in self._moves(opened):
                yield from self._with_shots(moved)

    def _with_shots(self, plan: Plan) -> Iterator[Plan]:
        yield plan
        own, rival = plan.own, plan.rival
        for square in GRID.beside[own.at] if own.coins >= PRICE else ():
            actions, paid = (*plan.actions, f"shoot {GRID.names[square]}"), own._replace(coins=own.coins - PRICE)
            if square == rival.at:
                yield Plan(actions, paid, rival, plan.kept, 10 * WIN - len(actions))
            elif rival.land >> square & 1 and self.frontier.land[square].building:
                yield Plan(actions, paid, rival, plan.kept, plan.extra + 3 * self.future)
            elif rival.land >> square & 1:
                yield Plan(actions, *_raided(own, rival, square), plan.kept, plan.extra)

    def _moves(self, plan: Plan) -> Iterator[Plan]:
        ends = walk_ends(plan.own.at, self.ground & ~plan.rival.land, False, max(self.hand))
        for card in set(self.hand):
            kept = tuple(without(self.hand, [card]))
            for square in ends[card]:
                own, work = self._arrived(plan.own, square)
                actions = (*plan.actions, f"move {card} {GRID.names[square]}")
                yield Plan(actions, own, plan.rival, kept, plan.extra + work - self.weights.long_card * sum(kept))

    def _arrived(self, side: Side, square: int) -> tuple[Side, float]:
        """The farmer after a move, and what the visit adds to the crops that still grow."""
        land = self.frontier.land.get(square)
        if land is None:
            return Side(square, side.land | (square != CENTRE) << square, side.coins), 0
        if land.barren or land.building or land.is_finished:
            return Side(square, side.land, side.coins), 0
        ripe, coins = CROPS[land.crop or "tomato"]
        cubes = land.cubes + 1 + self.frontier.is_watered(square)
        paid = coins * (cubes >= ripe)
        work = coins * (min(cubes / ripe, 1) ** 1.3 - (land.cubes / ripe) ** 1.3) - paid
        return Side(square, side.land, side.coins + paid), work * self.weights.coin * self.future

    def glance(self, plan: Plan) -> float:
        return plan.extra + self._lead(plan.own, plan.rival) - WIN * self._peril(plan)

    def _peril(self, plan: Plan) -> float:
        if plan.extra >= WIN:
            return 0
        if self.rival_rides and plan.rival.coins >= PRICE:
            ends = walk_ends(plan.rival.at, self.ground & ~plan.own.land, True, NUMBERS[-1])
            deadly = [number for number in NUMBERS if set(ends[number]) & set(GRID.beside[plan.own.at])]
            return self._rival_holds_one_of(deadly + self._deadly_cards(plan.rival, plan.own))
        return self._rival_holds_one_of(self._deadly_cards(plan.rival, plan.own))

    def _deadly_cards(self, hunter: Side, prey: Side) -> list[int]:
        """The cards with which a farmer could shoot the other, perhaps after a raid to open the way."""
        stands, is_armed = beside(1 << prey.at), hunter.coins >= PRICE
        if is_armed and stands >> hunter.at & 1:
            return list(NUMBERS)
        if not is_armed:
            stands = sum(1 << at for at in each(stands & hunter.land) if self._arrived(hunter, at)[0].coins >= PRICE)
        open_squares = self.ground & ~prey.land
        if hunter.coins >= 2 * PRICE:
            open_squares |= self.ground & beside(1 << hunter.at)
        reach = quick_reach(hunter.at, open_squares) if stands else ()
        return [number for number, ends in enumerate(reach, 1) if ends & stands]

    def _rival_holds_one_of(self, numbers: Sequence[int]) -> float:
        if not numbers or any(card in numbers for card in self.rival_holds):
            return float(bool(numbers))
        unknown, total = HAND_SIZE - len(self.rival_holds), self.unseen.total() - len(self.rival_holds)
        return 1 - comb(total - sum(self.unseen[number] for number in set(numbers)), unknown) / comb(total, unknown)

    def _lead(self, own: Side, rival: Side) -> float:
        ours, theirs = room(own.at, self.ground & ~rival.land), room(rival.at, self.ground & ~own.land)
        unsettled = ~(own.land | rival.land)
        lead = self._standing(own, ours, theirs, unsettled) - self._standing(rival, theirs, ours, unsettled)
        if disputed := ours & theirs & unsettled:
            for _ in range(2):
                near_us, near_them = beside(own.land) & disputed, beside(rival.land) & disputed
                lead += self.weights.nearer * (near_us.bit_count() - near_them.bit_count())
                disputed &= ~(near_us | near_them)
                own, rival = Side(0, near_us, 0), Side(0, near_them, 0)
        return lead

    def _standing(self, side: Side, within_reach: Squares, rivals_reach: Squares, unsettled: int) -> float:
        weights, future = self.weights, self.future
        land = side.land.bit_count() - future * (1 - weights.cut_off) * (side.land & ~within_reach).bit_count()
        arms = weights.armed * (side.coins >= PRICE) + weights.twice_armed * (side.coins >= 2 * PRICE)
        fenced = weights.fenced * (within_reach & ~rivals_reach & unsettled).bit_count()
        return land + future * (fenced + weights.coin * side.coins + arms - weights.cramped / within_reach.bit_count())


def _raided(raider: Side, victim: Side, square: int) -> tuple[Side, Side]:
    taken = 1 << square
    return Side(raider.at, raider.land | taken, raider.coins - PRICE), victim._replace(land=victim.land & ~taken)
