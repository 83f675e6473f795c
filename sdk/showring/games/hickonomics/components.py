"""The cards and the market tokens. The crops' values are the designer's; the counts, fines and towns are ours."""

from showring.games.cards import copies

#: Each crop's value, by season.
CROPS = {
    "peppergrass": {"spring": 1, "summer": 1},
    "chicory": {"spring": 2, "summer": 1},
    "rhubarb": {"spring": 2, "summer": 0},
    "sassafras": {"spring": 2, "summer": 1},
    "persimmon": {"spring": 1, "summer": 2},
    "mulberry": {"spring": 0, "summer": 3},
    "elderberry": {"spring": 0, "summer": 2},
}
BUMPER = FERTILIZER, RAIN = "fertilizer", "rain"
MESSIN = FREE, STUMP, GRAPES, VARMITS = "free", "stump", "grapes", "varmits"
#: What each Busted card costs, in jugs.
FINES = {"busted 1": 1, "busted 2": 2, "busted 3": 3}
COUNTS = {
    **dict.fromkeys(CROPS, 10),
    FERTILIZER: 5,
    RAIN: 5,
    FREE: 4,
    STUMP: 3,
    GRAPES: 4,
    VARMITS: 4,
    "busted 1": 3,
    "busted 2": 1,
    "busted 3": 1,
}
DECK = tuple(copies(COUNTS))

#: Each town's market share. A game uses the first few: two more than there are seats.
TOWNS = {"possum": 2, "gravel": 3, "dogwood": 4, "coldwater": 5, "ridgetop": 6, "hickory": 4, "sawmill": 3}
