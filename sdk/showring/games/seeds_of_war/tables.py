"""The board, the units and the two decks."""

from dataclasses import dataclass

from showring.games.hexes import HexGrid

GRID = HexGrid.hexagon(4)
MIDDLE = "e5"
BESIDE = {name: tuple(GRID.names[near] for near in GRID.beside[spot]) for name, spot in GRID.by_name.items()}
#: By field, clockwise from the bottom left.
BARNS = ("a1", "a5", "i5", "i1")
#: The field of each hex. The middle column and the hexes level with the middle are lanes, in no field.
FIELD_OF = {
    name: {(False, False): 0, (False, True): 1, (True, True): 2, (True, False): 3}[x > 4, y > 8]
    for name, (x, y) in zip(GRID.names, GRID.places, strict=True)
    if x != 4 and y != 8
}
FIELDS_IN_PLAY = {2: (0, 2), 3: (0, 1, 2), 4: (0, 1, 2, 3)}

#: Each crop and its mineral.
MINERAL_OF = {"garlicgoyle": "sulfur", "trollmato": "magma", "weremelon": "zinc", "zucchini": "carrion"}
MINERALS = (*MINERAL_OF.values(), "nitrogen")
TOKENS_PER_MINERAL, TOKENS_PER_CROP = 40, 25
STARTING_MAJOR, STARTING_MINOR, STARTING_NITROGEN = 20, 1, 2
LIEUTENANTS, STARTING_MAJOR_TROOPS = 3, 3
MAJOR_PRICE, MINOR_PRICE = 2, 3
HEXES_PER_MINERAL = 3
HAND_SIZE = 3
BARN_POINTS, WINNING_POINTS = 5, 8
LAST_ROUND = 25


@dataclass(frozen=True)
class Kind:
    """A sort of unit. A lieutenant has no crop."""

    crop: str | None
    attack: int
    defence: int
    movement: int
    hp: int


TROOPS = {
    "garlicgoyle": Kind("garlicgoyle", attack=1, defence=1, movement=2, hp=1),
    "trollmato": Kind("trollmato", attack=1, defence=1, movement=1, hp=2),
    "wounded-trollmato": Kind("trollmato", attack=1, defence=1, movement=1, hp=1),
    "weremelon": Kind("weremelon", attack=2, defence=1, movement=1, hp=1),
    "zucchini": Kind("zucchini", attack=1, defence=2, movement=1, hp=1),
}
SPROUTS = {f"{crop}-sprout": Kind(crop, attack=0, defence=0, movement=0, hp=1) for crop in MINERAL_OF}
KINDS = {**TROOPS, **SPROUTS, "lieutenant": Kind(None, attack=0, defence=0, movement=1, hp=1)}


@dataclass(frozen=True)
class ActionCard:
    """`attack` and `defence` add to the player's total, and `blight` takes from the other side's."""

    count: int
    attack: int = 0
    defence: int = 0
    blight: int = 0
    stunts: bool = False
    troops: int = 0
    nitrogen: int = 0


ACTION_CARDS = {
    "drought": ActionCard(5, blight=2),
    "pesticides": ActionCard(5, attack=3),
    "scarecrow": ActionCard(4, defence=3),
    "stunted-growth": ActionCard(4, stunts=True),
    "volunteer": ActionCard(5, troops=1),
    "bumper-crop": ActionCard(2, troops=2),
    "mineral-deposits": ActionCard(5, nitrogen=3),
}


@dataclass(frozen=True)
class Prediction:
    """It comes true when its holder has `at_least` this much of `measure`."""

    count: int
    points: int
    measure: str
    at_least: int


PREDICTIONS = {
    # On winning a battle.
    "early-frost": Prediction(3, 1, "attacks won", 1),
    "stone-wall": Prediction(2, 1, "defences won", 1),
    "landslide": Prediction(2, 1, "margin", 4),
    "mixed-salad": Prediction(2, 1, "crops in battle", 3),
    "grim-reaping": Prediction(2, 1, "killed", 3),
    "melon-massacre": Prediction(1, 1, "weremelons killed", 3),
    "nipped-in-the-bud": Prediction(1, 1, "sprouts killed", 1),
    "bought-the-farm": Prediction(2, 2, "lieutenants killed", 1),
    # At the end of its holder's turn.
    "wide-acres": Prediction(2, 1, "hexes", 9),
    "land-baron": Prediction(1, 2, "hexes", 14),
    "crossroads": Prediction(2, 1, "middle hexes", 1),
    "trespasser": Prediction(2, 1, "hexes in rival fields", 3),
    "squatter": Prediction(2, 1, "lieutenants in rival fields", 1),
    "seedbed": Prediction(2, 1, "crops sprouting", 2),
    "monoculture": Prediction(2, 1, "major troops", 10),
    # Only as the winning point.
    "mineral-baron": Prediction(2, 1, "minerals led", 2),
}
