"""Farmer's Fields, drawn for a terminal and as an image."""

from collections import Counter
from collections.abc import Sequence

from showring.games.farmers_fields.fields import CROPS, EMPTY, FIELDS, SIZE, STONE, cells, land_of, squares_under
from showring.games.farmers_fields.goals import GOALS, Haul
from showring.games.farmers_fields.view import FieldsView, Own, Reckoning
from showring.games.svg import FAINT, GOLD, INK, LINE, WHITE, Picture

SQUARE, TOP, PANEL = 39, 48, 440
LEFTS = {"large": 32, "small": 574}
LEAF = "#3b7a35"
TILE, TOPS = "m-18 -18h36v36h-36z", "m0 -4l-7 -11l7 4l7 -4z"
#: Each square's outlines, as path steps from its centre, with their colours. The first is its background.
EMBLEMS = {
    "L": [(TILE, "#d5e9b8"), ("m-3 0h6v15h-6z", WHITE), ("m-3 4l-8 -17l8 5l3 -8l3 8l8 -5l-8 17z", LEAF)],
    "C": [(TILE, "#fbd9a5"), (TOPS, LEAF), ("m-7 -6h14l-7 22z", "#e0720f")],
    "R": [(TILE, "#f5c6d0"), (TOPS, LEAF), ("m-10 4a10 10 0 0 0 20 0a10 10 0 0 0 -20 0z", "#c22a52")],
    STONE: [(TILE, "#c9c6bf"), ("m-13 9l2 -13l9 -7l12 5l4 15z", "#6d6a66")],
}


def text(view: FieldsView) -> str:
    land = land_of(view["fields"])
    large, small = (field.grid.text(field.part_of(land).__getitem__).split("\n") for field in FIELDS.values())
    lines = [_heading(view), *(f"{left:<32}{right}" for left, right in zip(large, small, strict=True))]
    lines += filter(None, [_powers(view)])
    if own := view["own"]:
        lines.append("you have: " + ", ".join(f"{count} {kind}" for kind, count in own["total"].items()))
        lines.append(f"picked: {', '.join(own['picks']) or 'nothing'}; resting: {', '.join(own['resting']) or 'none'}")
    if reckoning := view["reckoning"]:
        for seat, result in enumerate(reckoning["results"]):
            scores = f"quality {result['quality']}, quantity {result['quantity']}, average {result['average']:g}"
            lines.append(f"seat {seat}: {scores} {_fate(reckoning, seat)}".rstrip())
    return "\n".join(lines)


def svg(view: FieldsView) -> str:
    picture = Picture("Farmer's Fields", 864, 620)
    picture.heading(_heading(view))
    picture.text(848, 22, _powers(view), 13, FAINT, text_anchor="end")
    centres = [xy for name, field in FIELDS.items() for xy in picture.board(field.grid, LEFTS[name], TOP, SQUARE)]
    land, before = land_of(view["fields"]), land_of(view["last_fields"])
    for letter in EMBLEMS:
        squares = [square for square, was in enumerate(before) if was == letter]
        _emblems(picture, [centres[square] for square in squares if land[square] != EMPTY], letter)
        _emblems(picture, [centres[square] for square in squares if land[square] == EMPTY], letter, faded=True)
    own = view["own"]
    if own:
        dashes = "none" if own["picks"] else "4 4"
        for square in squares_under(own["picks"] or own["last_picks"]):
            x, y = centres[square]
            picture.rect(x - 18, y - 18, 36, 36, "none", rx=5, stroke=INK, stroke_width=3, stroke_dasharray=dashes)
    if view["reckoning"]:
        _results(picture, view, view["reckoning"])
    else:
        _stock(picture, land, before, own)
    return str(picture)


def _heading(view: FieldsView) -> str:
    if not view["reckoning"]:
        return f"Round {view['round']}: {view['phase']}"
    stage = "Game over" if view["phase"] == "over" else view["phase"].capitalize()
    return f"{stage} after round {view['round']}: {view['reckoning']['ending']}"


def _powers(view: FieldsView) -> str:
    return "" if view["light"] is None else f"Light: seat {view['light']}. Dark: seat {view['dark']}"


def _fate(reckoning: Reckoning, seat: int) -> str:
    return "token" if seat in reckoning["tokens"] else "candidate" if seat in reckoning["candidates"] else ""


def _emblems(picture: Picture, centres: Sequence[tuple[float, float]], letter: str, faded: bool = False) -> None:
    """One path for each colour keeps a picture of 180 squares small."""
    for outline, fill in EMBLEMS[letter][faded:]:
        path = "".join(f"M{x:g} {y:g}{outline}" for x, y in centres)
        picture.add("path", d=path, fill=fill, opacity=0.25 if faded else 1)


def _stock(picture: Picture, land: str, before: str, own: Own | None) -> None:
    columns = {"In the fields": [land.count(letter) for letter in EMBLEMS]}
    columns["Gone last round"] = [before.count(letter) - land.count(letter) for letter in EMBLEMS]
    if own:
        columns["Yours"] = list(Haul(**own["total"]).counts)
        _shapes(picture, own)
    else:
        picture.text(574, PANEL + 70, "Faded squares went last round.", 14, FAINT)
        picture.text(574, PANEL + 92, "Who got them is secret until the end.", 14, FAINT)
    for row, letter in enumerate(EMBLEMS):
        _emblems(picture, [(50, PANEL + 34 + 38 * row)], letter)
        picture.text(78, PANEL + 34 + 38 * row, CROPS.get(letter, "stone"), 15)
    for column, (name, counts) in enumerate(columns.items()):
        picture.label(200 + 130 * column, PANEL + 2, name, 13, FAINT)
        for row, count in enumerate(counts):
            picture.label(200 + 130 * column, PANEL + 34 + 38 * row, count, 18, font_weight="bold")


def _shapes(picture: Picture, own: Own) -> None:
    picture.text(574, PANEL + 2, "Your shapes (pale ones are resting)", 13, FAINT)
    for place, shape in enumerate(shape for shape, size in SIZE.items() if size > 1):
        x, y = 574 + 70 * (place // 2), PANEL + 52 + 76 * (place % 2)
        for across, up in cells(shape):
            picture.rect(x + 14 * across, y - 14 * up, 13, 13, LINE if shape in own["resting"] else INK)
        picture.text(x, y + 25, shape, 12, FAINT)


def _results(picture: Picture, view: FieldsView, reckoning: Reckoning) -> None:
    for row, goal in enumerate(GOALS):
        picture.text(24, PANEL + 40 + 30 * row, goal.capitalize(), 14, FAINT)
    for seat, result in enumerate(reckoning["results"]):
        x = 100 + (seat + 0.5) * 750 / view["seats"]
        picture.seat_badge(x, PANEL + 4, seat, 13, to_move=seat in view["to_move"])
        scores = (result["quality"], result["quantity"], result["average"])
        for row, (goal, score) in enumerate(zip(GOALS, scores, strict=True)):
            if seat in reckoning["winners"][goal]:
                picture.rect(x - 27, PANEL + 27 + 30 * row, 54, 26, GOLD, rx=13)
            picture.label(x, PANEL + 40 + 30 * row, f"{score:g}", 17)
        colour = LEAF if seat in reckoning["tokens"] else "#b8432f"
        picture.label(x, PANEL + 130, _fate(reckoning, seat), 11, colour, font_weight="bold")
    votes = Counter((vote["about"], vote["choice"]) for vote in reckoning["votes"] if vote["choice"] is not None)
    tally = (f"{about} votes for seat {seat}: {count}" for (about, seat), count in votes.items())
    picture.text(24, PANEL + 160, "; ".join(tally), 12, FAINT)
