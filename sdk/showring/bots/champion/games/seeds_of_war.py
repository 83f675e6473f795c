"""Seeds of War for two: plan the whole army's move, by improving a guess at the battles, the almanac and the barns."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from math import exp
from random import Random
from typing import NamedTuple

from showring.bot import Turn
from showring.bots.champion.strategy import Strategy
from showring.games import Game
from showring.games.seeds_of_war.land import Land
from showring.games.seeds_of_war.showing import land_in
from showring.games.seeds_of_war.tables import (
    ACTION_CARDS,
    BARN_POINTS,
    BESIDE,
    GRID,
    KINDS,
    MIDDLE,
    PREDICTIONS,
    SPROUTS,
    WINNING_POINTS,
)
from showring.games.seeds_of_war.view import SeedsOfWarView

#: The hexes that a unit will step to, after the one where it stands.
Path = tuple[str, ...]


class Force(NamedTuple):
    """Units on one hex. `worth` is in victory points."""

    attack: int = 0
    defence: int = 0
    health: int = 0
    worth: float = 0
    lieutenants: int = 0


class SeedsOfWarChampion(Strategy):
    # In victory points.
    troop = 0.37
    lieutenant = 0.42
    #: For each hex held, each step of a troop towards the rival's barn, and a lieutenant in the rival's field.
    hex_held = 0.038
    advance = 0.073
    abroad = 0.057
    #: For a prediction that comes true, and for one that is all but true.
    foretold = 0.66
    nearly = 0.2
    #: What a battle won is worth to the rival's predictions.
    easy_victory = 0.65
    #: For troops that keep together.
    cohesion = 0.012
    #: How likely the rival is to make an attack that it could, and to storm the barn in two turns.
    danger = 0.39
    siege = 0.19
    #: In points of battle: what the rival's cards add, and the doubt about any total.
    surprise = 4.0
    doubt = 1.2
    #: The minerals that it would bid for the weremelons, which win most battles.
    weremelons = 4.0

    _steps: Sequence[str] = ()

    @classmethod
    def suits(cls, game: Game) -> bool:
        return game.seats == 2

    def choose(self, turn: Turn) -> str:
        view: SeedsOfWarView = turn.view
        if view["phase"] == "bid" and (bid := self._bid(turn)) in turn.legal_actions:
            return bid
        if view["phase"] != "move":
            self._steps = ()
            return turn.game.rule_of_thumb(view, turn.legal_actions, turn.random)
        if not self._steps or self._steps[0] not in turn.legal_actions:
            self._steps = _Campaign(self, view, turn.seat).steps(turn.random, self.budget(turn, 1000))
        step, *self._steps = self._steps
        return step if step in turn.legal_actions else "done"

    def _bid(self, turn: Turn) -> str:
        """A seat that is outbid must take another crop, so the first bid is all that it would pay."""
        rival = turn.view["farms"][1 - turn.seat]
        least = {None: self.weremelons, "weremelon": rival["bid"] + 1}.get(rival["major"], 0)
        return f"bid weremelon {int(min(least, self.weremelons))}"

    def act(self, turn: Turn) -> str:
        if turn.legal_actions == ["done"]:
            self._steps = ()
        return super().act(turn)


class _Campaign:
    def __init__(self, weights: SeedsOfWarChampion, view: SeedsOfWarView, seat: int) -> None:
        self.weights, land = weights, land_in(view)
        own, rival = land.farms[seat], land.farms[1 - seat]
        self.home, self.goal = own.barn, rival.barn
        self.prize = 0 if own.raided else BARN_POINTS * (1 + (own.points + BARN_POINTS >= WINNING_POINTS))
        self.stake = 0 if rival.raided else BARN_POINTS * (1 + (rival.points + BARN_POINTS >= WINNING_POINTS))
        self.units = [(spot, unit.kind, unit.moves) for spot, unit in land.units(seat)]
        self.enemies = {
            spot: self._force(tuple(unit.kind for unit in stack))
            for spot in land.board
            if (stack := land.stack(1 - seat, spot))
        }
        self.victims = {spot: [unit.kind for unit in land.stack(1 - seat, spot)] for spot in self.enemies}
        self.threats, self.siege = self._threats(land, 1 - seat)
        self.foreign = {spot for spot in BESIDE if land.is_abroad(seat, spot)}
        self.predictions = [PREDICTIONS[name] for name in dict.fromkeys(view["hand"]["predictions"])]
        cards = [ACTION_CARDS[name] for name in view["hand"]["actions"]]
        either = sum(card.blight + card.stunts + card.troops for card in cards)
        self.attack_cards = either + sum(card.attack for card in cards) - weights.surprise
        self.defence_cards = either + sum(card.defence for card in cards) - weights.surprise
        self.on_hex = cache(self._on_hex)

    def _threats(self, land: Land, rival: int) -> tuple[Counter[str], int]:
        """By hex, the attack that the rival could bring next turn; and what it could bring to our barn in two."""
        threats, siege = Counter[str](), 0
        for spot, unit in land.units(rival):
            kind = KINDS[unit.kind.removesuffix("-sprout")]
            reach = kind.movement + (kind.crop == "garlicgoyle")
            threats.update(dict.fromkeys(_within(spot, reach), kind.attack))
            siege += max(kind.attack, 1) * (self.home in _within(spot, 2 * reach))
            threats[self.home] += self.home in BESIDE[spot] and not kind.attack
        return threats, siege

    def steps(self, random: Random, budget: Iterator[int]) -> list[str]:
        """The actions that carry out the best plan found."""
        options = [self._paths(*unit) for unit in self.units]
        plan = [spot for spot, *_ in self.units]
        best, movers = self._worth(plan), [unit for unit, paths in enumerate(options) if len(paths) > 1]
        for _ in budget if movers else ():
            leader, trial = random.choice(movers), plan[:]
            end = random.choice(list(options[leader]))
            # One unit goes, or all that are with it, or all that can get there.
            reach = random.choice((0, 0, 1, 2))
            for unit in movers:
                follows = reach == 2 or (reach == 1 and plan[unit] == plan[leader])
                if unit == leader or (follows and end in options[unit]):
                    trial[unit] = end
            if trial != plan and (worth := self._worth(trial)) > best:
                plan, best = trial, worth
        routes = [
            (kind, (spot, *paths[end])) for (spot, kind, _), paths, end in zip(self.units, options, plan, strict=True)
        ]
        # A unit makes all its steps together, since of two alike the one with fewer steps left is moved.
        routes.sort(key=lambda route: -len(route[1]))
        return [*(f"move {kind} {a} {b}" for kind, path in routes for a, b in pairwise(path)), "done"]

    def _paths(self, start: str, kind: str, moves: int) -> dict[str, Path]:
        paths: dict[str, Path] = {start: ()}
        for _ in range(moves):
            for spot, path in list(paths.items()):
                for near in () if spot in self.enemies else BESIDE[spot]:
                    if kind != "lieutenant" or near not in self.enemies:
                        paths.setdefault(near, (*path, near))
        return paths

    def _worth(self, plan: Sequence[str]) -> float:
        stacks = defaultdict(list)
        for end, (_, kind, _) in zip(plan, self.units, strict=True):
            stacks[end].append(kind)
        stacks.setdefault(self.home, [])
        worth, safety = 0.0, 1.0
        for spot, kinds in stacks.items():
            gain, risk = self.on_hex(spot, tuple(kinds))
            worth, safety = worth + gain, safety * (1 - risk)
        worth += self.weights.easy_victory * safety
        held = [spot for spot, kinds in stacks.items() if kinds and spot not in self.enemies]
        measures = {"hexes": len(held), "hexes in rival fields": len(self.foreign.intersection(held))}
        measures["middle hexes"] = MIDDLE in held
        measures["lieutenants in rival fields"] = any("lieutenant" in stacks[spot] for spot in self.foreign & {*held})
        for prediction in self.predictions:
            progress = measures.get(prediction.measure, 0) / prediction.at_least
            worth += prediction.points * (self.weights.foretold if progress >= 1 else self.weights.nearly * progress**2)
        return worth

    def _on_hex(self, spot: str, kinds: tuple[str, ...]) -> tuple[float, float]:
        """What these units are worth there, and the chance that the rival could beat them."""
        weights, force = self.weights, self._force(kinds)
        troops = sum(KINDS[kind].attack > 0 for kind in kinds)
        worth = -weights.advance * (troops + force.lieutenants) * _distance(spot, self.goal)
        worth, risk = worth + weights.cohesion * troops**1.5, 0.0
        if spot in self.enemies:
            return (worth + self._attack(spot, kinds, force) if kinds else 0), risk
        worth += weights.hex_held * bool(kinds) + weights.abroad * force.lieutenants * (spot in self.foreign)
        if spot == self.goal:
            worth += self.prize
        if threat := self.threats[spot]:
            damage = threat - force.defence - self.defence_cards
            worth -= weights.danger * self._loss(force, damage)
            risk = bool(kinds) * self._chance(damage - 1)
        if spot == self.home:
            toughness = force.defence + force.health + self.defence_cards if kinds else -10
            worth -= self.stake * self._chance(threat - toughness) * (threat > 0)
            worth -= self.stake * weights.siege * self._chance(self.siege - toughness) * (self.siege > 0)
        return worth, risk

    def _attack(self, spot: str, kinds: tuple[str, ...], force: Force) -> float:
        enemy, victims = self.enemies[spot], self.victims[spot]
        margin = force.attack + ("weremelon" in kinds) + self.attack_cards - enemy.defence
        worth = self._loss(enemy, margin) - self._loss(force, -margin)
        worth += self.prize * (spot == self.goal) * self._chance(margin - enemy.health)
        needed = {
            "attacks won": 1,
            "margin": 4,
            "crops in battle": 1 if len({KINDS[kind].crop for kind in kinds}) >= 3 else 99,
            "killed": 3 if len(victims) >= 3 else 99,
            "weremelons killed": enemy.health if victims.count("weremelon") >= 3 else 99,
            "sprouts killed": enemy.health - enemy.lieutenants if SPROUTS.keys() & victims else 99,
            "lieutenants killed": enemy.health - enemy.lieutenants + 1 if enemy.lieutenants else 99,
        }
        for prediction in self.predictions:
            chance = self._chance(margin - needed.get(prediction.measure, 99))
            worth += self.weights.foretold * prediction.points * chance
        # The attackers may be counter-attacked where they end.
        damage = self.threats[spot] - enemy.attack - force.defence - self.defence_cards
        return worth - self.weights.danger * self._loss(force, damage)

    def _force(self, kinds: tuple[str, ...]) -> Force:
        units, lieutenants = [KINDS[kind] for kind in kinds], kinds.count("lieutenant")
        worth = self.weights.troop * (len(kinds) - lieutenants) + self.weights.lieutenant * lieutenants
        attack, defence = sum(unit.attack for unit in units), sum(unit.defence for unit in units)
        return Force(attack, defence, sum(unit.hp for unit in units), worth, lieutenants)

    def _loss(self, force: Force, damage: float) -> float:
        """What a force expects to lose. Its lieutenants fall last."""
        troops = force.health - force.lieutenants
        each = (force.worth - self.weights.lieutenant * force.lieutenants) / max(troops, 1)
        losses = [each] * troops + [self.weights.lieutenant] * force.lieutenants
        return sum(loss * self._chance(damage - hits) for hits, loss in enumerate(losses, 1))

    def _chance(self, surplus: float) -> float:
        """That a total which is expected to have this much to spare is enough."""
        return 1 / (1 + exp(min(-(surplus + 0.5) / self.weights.doubt, 50)))


@cache
def _distance(one: str, other: str) -> int:
    return GRID.distance(GRID.by_name[one], GRID.by_name[other])


@cache
def _within(spot: str, steps: int) -> tuple[str, ...]:
    return tuple(other for other in BESIDE if _distance(spot, other) <= steps)
