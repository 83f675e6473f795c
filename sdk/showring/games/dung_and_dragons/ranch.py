"""What lies on the table: what may be added to it, and how the inspectors grade it."""

from dataclasses import dataclass, field
from itertools import chain

from showring.games.dung_and_dragons.tables import (
    BEST_GRADE,
    CARDS,
    FIRST_DRAGON,
    FIRST_STABLE,
    GROUP_SIZE,
    HAND_LIMIT,
    MOST_STABLES,
    PLOTS,
    SKILL_LIMIT,
)


@dataclass(slots=True)
class Stable:
    kind: str
    dragon: str | None = None
    sick: bool = False
    chips: int = 0

    @property
    def capacity(self) -> int:
        return CARDS[self.kind].room + (CARDS[self.dragon].room if self.dragon else 0)

    @property
    def healthy(self) -> bool:
        return self.dragon is not None and not self.sick


@dataclass(slots=True)
class Ranch:
    """`skills` go by seat."""

    skills: list[list[str]]
    stables: list[Stable] = field(default_factory=lambda: [Stable(FIRST_STABLE, FIRST_DRAGON)])
    buildings: list[str] = field(default_factory=list)
    bank: int = 0

    def hand_limit(self, seat: int) -> int:
        return HAND_LIMIT + ("packing" in self.skills[seat])

    def cost(self, card: str, seat: int) -> int:
        """What this seat spends to play the card, or to remove it."""
        knack = "teaching" if CARDS[card].kind == "skill" else "carpentry"
        return max(1, CARDS[card].cost - (knack in self.skills[seat]))

    def ways_to_play(self, card: str) -> list[str]:
        """The actions that would put this card on the table, given the chips."""
        match CARDS[card].kind:
            case "building":
                return [f"build {card}"] * (len(self.buildings) < PLOTS)
            case "stable":
                return [f"build {card}"] * (len(self.stables) < MOST_STABLES)
            case "dragon":
                return [f"build {card} {number}" for number, stable in enumerate(self.stables) if not stable.dragon]
            case "skill":
                pupils = [seat for seat, own in enumerate(self.skills) if len(own) < SKILL_LIMIT and card not in own]
                return [f"train {card} {seat}" for seat in pupils]

    def add(self, card: str, where: str = "") -> None:
        match CARDS[card].kind:
            case "building":
                self.buildings = sorted([*self.buildings, card])
            case "stable":
                self.stables.append(Stable(card))
            case "dragon":
                self.stables[int(where)].dragon = card
            case "skill":
                self.skills[int(where)].append(card)

    def shovel(self, stables: list[Stable], most: int) -> int:
        """Bank up to this many chips from each of the stables, and return how many that came to."""
        before = self.bank
        for stable in stables:
            moved = min(most, stable.chips)
            stable.chips -= moved
            self.bank += moved
        if self.bank > before:
            self.bank += self.buildings.count("kiln")
        return self.bank - before

    def grades(self) -> dict[str, int]:
        """What each inspector would give now."""
        groups = sum(self.buildings.count(kind) // GROUP_SIZE for kind in set(self.buildings))
        charted = {
            "health": sum(stable.healthy for stable in self.stables) - 1,
            "building": groups - 1,
            "sanitation": BEST_GRADE - max(stable.chips for stable in self.stables),
            "training": sum(len(own) == SKILL_LIMIT for own in self.skills) - 1,
        }
        grades = {category: _on_the_scale(grade) for category, grade in charted.items()}
        for card in chain(self.buildings, *self.skills):
            for category, steps in CARDS[card].modifiers.items():
                grades[category] += steps
        return {category: _on_the_scale(grade) for category, grade in grades.items()}


def _on_the_scale(grade: int) -> int:
    return max(0, min(BEST_GRADE, grade))
