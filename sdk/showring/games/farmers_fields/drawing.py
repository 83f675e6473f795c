"""Farmer's Fields, drawn for a terminal and as an image."""

from collections import Counter
from collections.abc import Mapping, Sequence

from showring.games.farmers_fields.fields import CROPS, EMPTY, FIELDS, SIZE, STONE, cells, land_of, squares_under
from showring.games.farmers_fields.goals import GOALS, Haul
from showring.games.farmers_fields.view import FieldsView, Own, Reckoning
from showring.games.layout import SMALL, Layout
from showring.games.svg import FAINT, GOLD, INK, LINE, WHITE, Canvas

SQUARE, LEFT, TOP, PANEL_HEIGHT, SEATS_A_PANEL = 39, 24, 2, 196, 6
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
    layout = Layout("Farmer's Fields", _heading(view))
    land, before, own = land_of(view["fields"]), land_of(view["last_fields"]), view["own"]
    for (name, field), columns in zip(FIELDS.items(), (2, 1), strict=True):
        picture = layout.board(LEFT + SQUARE * field.grid.width + 4, TOP + SQUARE * field.grid.height + 24, columns)
        centres = dict(enumerate(picture.board(field.grid, LEFT, TOP, SQUARE, called=name), field.first))
        for letter in EMBLEMS:
            squares = [square for square in centres if before[square] == letter]
            _emblems(picture, [centres[square] for square in squares if land[square] != EMPTY], letter)
            _emblems(picture, [centres[square] for square in squares if land[square] == EMPTY], letter, faded=True)
        if own:
            _picks(picture, centres, own)
    if reckoning := view["reckoning"]:
        for first in range(0, view["seats"], SEATS_A_PANEL):
            _results(layout.panel(PANEL_HEIGHT), view, reckoning, first)
        layout.note("Gold marks a goal's winner, who earns a token. Token holders rank first.", *_votes(reckoning))
    else:
        _stock(layout.panel(PANEL_HEIGHT), land, before, own)
        if own:
            _shapes(layout.panel(PANEL_HEIGHT), own)
        layout.note("Faded squares went last round. Who got them is secret until the end.", _powers(view))
    return str(layout)


def _heading(view: FieldsView) -> str:
    if not view["reckoning"]:
        return f"Round {view['round']}: {view['phase']}"
    stage = "Game over" if view["phase"] == "over" else view["phase"].capitalize()
    return f"{stage} after round {view['round']}: {view['reckoning']['ending']}"


def _powers(view: FieldsView) -> str:
    return "" if view["light"] is None else f"Light: seat {view['light']}. Dark: seat {view['dark']}"


def _fate(reckoning: Reckoning, seat: int) -> str:
    return "token" if seat in reckoning["tokens"] else "candidate" if seat in reckoning["candidates"] else ""


def _emblems(picture: Canvas, centres: Sequence[tuple[float, float]], letter: str, faded: bool = False) -> None:
    """One path for each colour keeps a picture of 180 squares small."""
    for outline, fill in EMBLEMS[letter][faded:]:
        path = "".join(f"M{x:g} {y:g}{outline}" for x, y in centres)
        picture.add("path", d=path, fill=fill, opacity=0.25 if faded else 1)


def _picks(picture: Canvas, centres: Mapping[int, tuple[float, float]], own: Own) -> None:
    dashes = "none" if own["picks"] else "4 4"
    for square in squares_under(own["picks"] or own["last_picks"]):
        if square in centres:
            x, y = centres[square]
            picture.rect(x - 18, y - 18, 36, 36, "none", rx=5, stroke=INK, stroke_width=3, stroke_dasharray=dashes)


def _stock(picture: Canvas, land: str, before: str, own: Own | None) -> None:
    columns = {"Left": [land.count(letter) for letter in EMBLEMS]}
    columns["Just gone"] = [before.count(letter) - land.count(letter) for letter in EMBLEMS]
    if own:
        columns["Yours"] = list(Haul(**own["total"]).counts)
    for row, letter in enumerate(EMBLEMS):
        _emblems(picture, [(28, 52 + 39 * row)], letter)
        picture.text(54, 52 + 39 * row, CROPS.get(letter, "stone"), 15)
    for column, (name, counts) in enumerate(columns.items()):
        picture.label(134 + 66 * column, 18, name, SMALL, FAINT)
        for row, count in enumerate(counts):
            picture.label(134 + 66 * column, 52 + 39 * row, count, 18, font_weight="bold")


def _shapes(picture: Canvas, own: Own) -> None:
    picture.text(12, 18, "Your shapes (pale ones are resting)", SMALL, FAINT)
    for place, shape in enumerate(shape for shape, size in SIZE.items() if size > 1):
        x, y = 12 + 72 * (place // 2), 72 + 80 * (place % 2)
        for across, up in cells(shape):
            picture.rect(x + 14 * across, y - 14 * up, 13, 13, LINE if shape in own["resting"] else INK)
        picture.text(x, y + 25, shape, SMALL, FAINT)
        picture.spot(x - 4, y - 42, 68, 78, shape)


def _results(picture: Canvas, view: FieldsView, reckoning: Reckoning, first: int) -> None:
    for column, goal in enumerate(GOALS):
        picture.label(62 + 63 * column, 16, goal.capitalize(), SMALL, FAINT)
    for row, result in enumerate(reckoning["results"][first : first + SEATS_A_PANEL]):
        seat, y = first + row, 42 + 27 * row
        picture.seat_badge(18, y, seat, 11, to_move=seat in view["to_move"])
        scores = (result["quality"], result["quantity"], result["average"])
        for column, (goal, score) in enumerate(zip(GOALS, scores, strict=True)):
            if seat in reckoning["winners"][goal]:
                picture.rect(38 + 63 * column, y - 12, 48, 24, GOLD, rx=12)
            picture.label(62 + 63 * column, y, f"{score:g}", 15)
        colour = LEAF if seat in reckoning["tokens"] else "#b8432f"
        picture.text(220, y, _fate(reckoning, seat), SMALL, colour, font_weight="bold")


def _votes(reckoning: Reckoning) -> list[str]:
    votes = Counter((vote["about"], vote["choice"]) for vote in reckoning["votes"] if vote["choice"] is not None)
    return [f"{about.capitalize()} votes for seat {seat}: {count}" for (about, seat), count in votes.items()]
