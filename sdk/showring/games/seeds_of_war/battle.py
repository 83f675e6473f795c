"""One battle: the responses, the totals, the damage and the retreat."""

from dataclasses import dataclass, field

from showring.games.seeds_of_war.land import Land, Unit
from showring.games.seeds_of_war.tables import ACTION_CARDS, KINDS, SPROUTS, TROOPS

BATTLE_POWERS = ("trollmato", "weremelon", "zucchini")


@dataclass(slots=True)
class Side:
    """`powers` have been paid for in this battle. Those in `waiting` have yet to take effect."""

    seat: int
    bonus: int = 0
    powers: list[str] = field(default_factory=list)
    waiting: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Battle:
    """`margin` is the attack less the defence once both sides have passed, and `damage` what the loser has to take."""

    spot: str
    attacker: Side
    defender: Side
    passes: int = 0
    margin: int = 0
    damage: int = 0
    fallen: list[str] = field(default_factory=list)

    @property
    def loser(self) -> Side:
        return self.defender if self.margin > 0 else self.attacker

    def side_of(self, seat: int) -> Side:
        return self.attacker if seat == self.attacker.seat else self.defender

    def against(self, side: Side) -> Side:
        return self.defender if side is self.attacker else self.attacker

    def strength(self, side: Side, unit: Unit) -> int:
        return KINDS[unit.kind].attack if side is self.attacker else KINDS[unit.kind].defence

    def total(self, land: Land, side: Side) -> int:
        return max(0, side.bonus + sum(self.strength(side, unit) for unit in land.stack(side.seat, self.spot)))

    def troops(self, land: Land, side: Side) -> list[Unit]:
        return [unit for unit in land.stack(side.seat, self.spot) if unit.kind in TROOPS]

    def usable_powers(self, land: Land, side: Side) -> list[str]:
        present = {KINDS[unit.kind].crop for unit in self.troops(land, side)}
        powers = [crop for crop in BATTLE_POWERS if crop in present and crop not in side.powers]
        if "weremelon" in powers and side is self.defender:
            powers.remove("weremelon")
        if "zucchini" in powers and not land.barn_is_clear(side.seat):
            powers.remove("zucchini")
        return powers

    def use_power(self, side: Side, crop: str) -> None:
        side.powers.append(crop)
        if crop == "weremelon":
            side.bonus += 1
        else:
            side.waiting.append(crop)

    def allows(self, land: Land, side: Side, name: str) -> bool:
        card = ACTION_CARDS[name]
        if card.stunts:
            return bool(self.troops(land, self.against(side)))
        if card.troops:
            return land.tokens_left()[land.farms[side.seat].major] >= card.troops
        return not (card.defence if side is self.attacker else card.attack)

    def play_card(self, land: Land, side: Side, name: str) -> None:
        card, other = ACTION_CARDS[name], self.against(side)
        side.bonus += card.attack + card.defence
        other.bonus -= card.blight
        came_from = land.stack(side.seat, self.spot)[0].came_from
        for _ in range(card.troops):
            land.put(Unit(land.farms[side.seat].major, side.seat, came_from=came_from), self.spot)
        land.board[self.spot].sort(key=lambda unit: unit.owner == self.attacker.seat)  # the defenders still lead
        if card.stunts:
            strongest = max(self.troops(land, other), key=lambda unit: self.strength(other, unit))
            strongest.kind = f"{KINDS[strongest.kind].crop}-sprout"

    def compare_totals(self, land: Land) -> None:
        self.margin = self.total(land, self.attacker) - self.total(land, self.defender)
        self.damage = abs(self.margin)

    def targets(self, land: Land) -> list[str]:
        """The kinds of unit that could take the next point of damage."""
        return list(dict.fromkeys(unit.kind for unit in land.stack(self.loser.seat, self.spot))) if self.damage else []

    def take_forced_hits(self, land: Land) -> None:
        """Deal the damage for as long as the loser has no choice that matters."""
        while targets := self.targets(land):
            health = sum(KINDS[unit.kind].hp for unit in land.stack(self.loser.seat, self.spot))
            if len(targets) > 1 and self.damage < health + ("trollmato" in self.loser.waiting):
                return
            self.hit(land, targets[0])
        self.damage = 0

    def hit(self, land: Land, kind: str) -> None:
        side = self.loser
        unit = next(unit for unit in land.stack(side.seat, self.spot) if unit.kind == kind)
        power = KINDS[kind].crop if kind not in SPROUTS and KINDS[kind].crop in side.waiting else None
        self.damage -= 1
        if power:
            side.waiting.remove(power)
        if power == "trollmato":
            return
        if kind == "trollmato":
            unit.kind = "wounded-trollmato"
            return
        land.lift(unit, self.spot)
        self.fallen.append(kind)
        if power == "zucchini":
            land.put(Unit(kind, side.seat), land.farms[side.seat].barn)

    def disengage(self, land: Land) -> None:
        """Unused regeneration heals an old wound. The attackers go back unless no defender is left."""
        for side in (self.attacker, self.defender):
            wounded = [unit for unit in self.troops(land, side) if unit.kind == "wounded-trollmato"]
            if wounded and "trollmato" in side.waiting:
                wounded[0].kind = "trollmato"
        held = bool(land.stack(self.defender.seat, self.spot))
        for unit in land.stack(self.attacker.seat, self.spot):
            if held and unit.came_from:
                land.lift(unit, self.spot)
                land.put(unit, unit.came_from)
            unit.came_from = None
