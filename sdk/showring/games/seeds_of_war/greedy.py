"""The rule of thumb: plant every turn, guard the barn, advance in company, and attack only with the odds."""

from collections.abc import Sequence
from random import Random

from showring.games.seeds_of_war import almanac
from showring.games.seeds_of_war.battle import Battle
from showring.games.seeds_of_war.land import Unit
from showring.games.seeds_of_war.showing import battle_in, land_in
from showring.games.seeds_of_war.tables import ACTION_CARDS, BESIDE, GRID, KINDS, MIDDLE, PREDICTIONS, TROOPS
from showring.games.seeds_of_war.view import SeedsOfWarView

#: In minerals, as a major crop. It also orders the units from the first to be given up in a battle.
WORTH = {"weremelon": 2.0, "garlicgoyle": 1.5, "trollmato": 1.0, "zucchini": 0.5, None: 4.0}
#: What the other side's cards may add to a battle.
SURPRISE = 2
#: How often a prediction that depends on a battle is within reach, by the same scale as a farm's progress.
BATTLE_ODDS = {"attacks won": 0.9, "margin": 0.6, "crops in battle": 0.5, "killed": 0.5, "lieutenants killed": 0.4}
WORTH_KEEPING = 0.6


def choose(view: SeedsOfWarView, legal_actions: Sequence[str], random: Random) -> str:
    general = _Mover(view) if view["phase"] == "move" else _General(view)
    return max(legal_actions, key=lambda action: (general.liking(*action.split()), random.random()))


def _distance(one: str, other: str) -> int:
    return GRID.distance(GRID.by_name[one], GRID.by_name[other])


def _toughness(units: Sequence[Unit]) -> int:
    """The attack that it takes to kill them all."""
    return sum(KINDS[unit.kind].defence + KINDS[unit.kind].hp for unit in units)


class _General:
    """Weighs an action. Doing nothing is worth 0."""

    def __init__(self, view: SeedsOfWarView) -> None:
        (self.seat,) = view["to_move"]
        self.view, self.land = view, land_in(view)
        self.farm = self.land.farms[self.seat]
        self.wanted = {PREDICTIONS[name].measure for name in view["hand"]["predictions"]}
        self.threat = sum(
            KINDS[unit.kind].attack
            for spot, units in self.land.board.items()
            for unit in units
            if unit.owner != self.seat
            and self.seat not in self.land.farms[unit.owner].raided
            and _distance(spot, self.farm.barn) <= KINDS[unit.kind].movement + 1
        )
        self.garrison = self.land.stack(self.seat, self.farm.barn)

    def liking(self, verb: str, *words: str) -> float:
        if self.view["battle"] and verb != "pass":
            return self._in_battle(battle_in(self.view["battle"]), verb, *words)
        match verb:
            case "bid":
                return WORTH[words[0]] - int(words[1])
            case "place":
                return self._placing(*words)
            case "plant":
                return self._planting(words[0], words[1], wild=int(words[3]) if words[2:] else 0)
            case "play":
                return 20
            case "discard":
                return WORTH_KEEPING - self._odds(words[0])
        return 0

    def _placing(self, kind: str, spot: str) -> float:
        guards = not self.garrison if kind == "lieutenant" else kind == "zucchini" and len(self.garrison) < 3
        crowding = 2 * len(self.land.stack(self.seat, spot)) if kind == "lieutenant" else 0
        return 10 * (guards and spot == self.farm.barn) - _distance(spot, MIDDLE) - crowding

    def _planting(self, crop: str, spot: str, wild: int) -> float:
        sprouting = {unit.kind for _, unit in self.land.units(self.seat)}
        variety = "crops sprouting" in self.wanted and f"{crop}-sprout" not in sprouting
        needed = spot == self.farm.barn and _toughness(self.garrison) <= self.threat + SURPRISE
        site = 3 * self.land.is_abroad(self.seat, spot) + 5 * needed - _distance(spot, MIDDLE) / 10
        return 5 + site + 2 * variety - self.land.price(self.seat, crop) - wild / 10

    def _odds(self, card: str) -> float:
        if card not in PREDICTIONS:
            return WORTH_KEEPING + 1
        prediction = PREDICTIONS[card]
        if prediction.measure == "minerals led":
            return self.farm.points / 10
        progress = almanac.of_a_farm(self.land, self.seat).get(prediction.measure)
        if progress is None:
            return BATTLE_ODDS.get(prediction.measure, 0.1)
        return (progress + 1) / (prediction.at_least + 1)

    def _in_battle(self, battle: Battle, verb: str, name: str, mineral: str = "") -> float:
        if verb == "hit":
            kind = KINDS[name]
            saved = name in TROOPS and kind.crop in battle.loser.waiting
            return 5 * (saved or kind.hp > 1) - WORTH[kind.crop]
        side = battle.side_of(self.seat)
        other = battle.against(side)
        lead = battle.total(self.land, side) - battle.total(self.land, other)
        undecided = lead < sum(KINDS[unit.kind].hp for unit in self.land.stack(other.seat, battle.spot))
        if verb == "play":
            card = ACTION_CARDS[name]
            pointless = card.blight and not battle.total(self.land, other)
            return 3 if card.troops or card.nitrogen else 2 if undecided and not pointless else -1
        useful = undecided if name == "weremelon" else lead < 0
        return 1 + self.farm.minerals[mineral] / 100 if useful else -1


class _Mover(_General):
    def __init__(self, view: SeedsOfWarView) -> None:
        super().__init__(view)
        land, seat = self.land, self.seat
        self.barns = [farm.barn for owner, farm in enumerate(land.farms) if owner not in (seat, *self.farm.raided)]
        self.rivals = {spot for spot in land.board if land.has_rivals(seat, spot)}
        goals = self.barns or sorted(self.rivals) or [MIDDLE]
        self.goal = min(goals, key=lambda spot: _distance(spot, self.farm.barn))

    def liking(self, verb: str, *words: str) -> float:
        if verb == "done":
            return 0
        if verb == "boost":
            return 50 if any(near in self.barns and near not in self.land.board for near in BESIDE[words[0]]) else -1
        start, end = words[-2:]
        units = self.land.movers(start, words[0] if verb == "move" else None)
        if end in self.barns and end not in self.rivals:
            return 100
        if start == self.farm.barn and _toughness(self.garrison) - _toughness(units) <= self.threat:
            return -100
        if end in self.rivals:
            return self._attacking(end) + len(units) / 10
        if words[0] == "lieutenant":
            return -1
        return self._advancing(start, end, len(units))

    def _attacking(self, spot: str) -> float:
        defenders = [unit for unit in self.land.board[spot] if unit.owner != self.seat]
        committed = sum(KINDS[unit.kind].attack for unit in self.land.stack(self.seat, spot))
        nearby = [unit for near in BESIDE[spot] if near != self.farm.barn for unit in self.land.stack(self.seat, near)]
        within_reach = committed + sum(KINDS[unit.kind].attack for unit in nearby if unit.moves)
        defence = sum(KINDS[unit.kind].defence for unit in defenders)
        if within_reach <= defence + (defence > 0) or committed >= _toughness(defenders) + SURPRISE:
            return -10
        return 10 + 20 * (spot in self.barns) + 5 * (committed > 0) + min(within_reach - defence, len(defenders))

    def _advancing(self, start: str, end: str, count: int) -> float:
        besieged = _toughness(self.garrison) <= self.threat and _distance(start, self.farm.barn) <= 3
        goal = self.farm.barn if besieged else self.goal
        liking = float(_distance(start, goal) - _distance(end, goal))
        emptied = len(self.land.board[start]) == count
        if "middle hexes" in self.wanted:
            liking += 3 * ((end == MIDDLE and end not in self.land.board) - (start == MIDDLE and emptied))
        if count == 1 and end not in self.land.board and not besieged and liking < 2:
            return -1  # a lone troop is an easy victory for a rival's predictions
        return liking + (liking > 0) * (count + len(self.land.board.get(end, ()))) / 10
