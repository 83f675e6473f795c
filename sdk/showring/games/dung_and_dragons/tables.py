"""The duties and the deck."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from showring.games.cards import copies

#: The duties in the order in which they are worked, each with its face of the die.
DIE_FACES = {"shovel": 2, "feed": 3, "build": 4, "shop": 1, "train": 5, "coordinate": 6}

# Teamwork, by the number of workers on the duty.
#: Chips that each shoveler moves from each stable. A lone one reaches only one stable.
SHOVELFULS = {1: 1, 2: 2, 3: 2, 4: 3, 5: 3, 6: 3}
#: Cards a dragon for each feeder, dragons healed by the team, and jobs for each builder or trainer.
JOBS = {1: 1, 2: 1, 3: 2, 4: 2, 5: 3, 6: 3}
#: Cards drawn and cards kept.
FIRST_SHOPPER = {1: (2, 1), 2: (2, 1), 3: (3, 2), 4: (3, 2), 5: (4, 3), 6: (4, 3)}
OTHER_SHOPPERS = {2: (1, 1), 3: (2, 2), 4: (2, 2), 5: (0, 0), 6: (0, 0)}

HAND_LIMIT = 3
SKILL_LIMIT = 3
GROUP_SIZE = 3
PLOTS = 15
#: The turn cap, in days times seats.
WORKER_DAYS = 480

CATEGORIES = ("health", "building", "sanitation", "training")
INSPECTORS = {f"{category}-inspector": category for category in CATEGORIES}
INSPECTIONS_NEEDED = 2
#: A grade is its place in this list.
LETTERS = "FDCBA"
BEST_GRADE = len(LETTERS) - 1


@dataclass(frozen=True)
class Card:
    """`room` is a stable's capacity in chips, or what a dragon adds to it. `modifiers` are steps up or down a grade."""

    kind: Literal["building", "stable", "dragon", "skill"]
    count: int
    cost: int
    room: int = 0
    modifiers: Mapping[str, int] = field(default_factory=dict)


CARDS = {
    "hayloft": Card("building", count=12, cost=1),
    "silo": Card("building", count=12, cost=1),
    "windmill": Card("building", count=12, cost=1),
    "kiln": Card("building", count=4, cost=1, modifiers={"sanitation": -1}),
    "bathhouse": Card("building", count=2, cost=3, modifiers={"sanitation": 1}),
    "library": Card("building", count=4, cost=3, modifiers={"training": 1}),
    "shed": Card("stable", count=5, cost=1, room=2),
    "paddock": Card("stable", count=4, cost=2, room=3),
    "cavern": Card("stable", count=2, cost=3, room=5),
    "serpent": Card("dragon", count=4, cost=1, room=-1),
    "drake": Card("dragon", count=5, cost=2),
    "coatl": Card("dragon", count=3, cost=3, room=1),
    "mucking": Card("skill", count=8, cost=1),
    "haggling": Card("skill", count=8, cost=1),
    "packing": Card("skill", count=8, cost=1),
    "carpentry": Card("skill", count=8, cost=1),
    "teaching": Card("skill", count=8, cost=1),
    "doctoring": Card("skill", count=3, cost=3, modifiers={"health": 1}),
    "surveying": Card("skill", count=3, cost=3, modifiers={"building": 1}),
}
#: Every card but the inspectors. The first stable and its dragon are extra.
SUPPLIES = tuple(copies({name: card.count for name, card in CARDS.items()}))
FIRST_STABLE, FIRST_DRAGON = "paddock", "drake"
MOST_STABLES = 6
