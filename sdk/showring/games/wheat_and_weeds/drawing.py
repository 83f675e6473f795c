"""The Wheat and the Weeds, drawn for a terminal and as an image."""

from collections import Counter

from showring.games.hexes import Point, draw_hex
from showring.games.layout import PANEL, Layout, wrapped, write
from showring.games.svg import FAINT, GOLD, INK, SOIL, WHITE, Canvas, seat_colour, whose_turn
from showring.games.wheat_and_weeds.board import GRID, named, names
from showring.games.wheat_and_weeds.pieces import CROPS
from showring.games.wheat_and_weeds.rules import land_in
from showring.games.wheat_and_weeds.view import Farmer, WheatAndWeedsView
from showring.words import counted

PHASES = {"choose": "choosing crops", "grow": "placing tiles", "last-card": "a last card each"}
WEED, LEAF = "#26301c", "#a5d86e"
RADIUS, LEFT, TOP = 26, 2, 2


def text(view: WheatAndWeedsView) -> str:
    cells: dict[str, str] = {}
    for farmer in view["farmers"]:
        letter = (farmer["crop"] or "?")[0]
        cells |= dict.fromkeys(farmer["tiles"], letter) | dict.fromkeys(farmer["seeds"], letter.upper())
    cells |= dict.fromkeys(view["weeds"]["patch"], "#") | dict.fromkeys(view["weeds"]["tiles"], "*")
    lines = [_heading(view), GRID.text(lambda spot: _text_cell(cells, spot))]
    lines.append("Capitals are seeds, # is the weed patch and * a weed. An empty hex shows its number.")
    for seat, farmer in enumerate(view["farmers"]):
        notes = ", ".join([f"{farmer['points']} this round", *_holdings(farmer)])
        lines.append(f"seat {seat}, {farmer['crop'] or 'no crop'}: {counted(view['scores'][seat], 'point')}; {notes}")
    return "\n".join([*lines, *_table_talk(view)])


def _text_cell(cells: dict[str, str], spot: int) -> str:
    name = GRID.names[spot]
    return cells.get(name, name[1:]).ljust(3)


def _heading(view: WheatAndWeedsView) -> str:
    phase = f": {PHASES[view['phase']]}" if view["phase"] in PHASES else ""
    return f"Round {view['round']} of {view['rounds']}. {whose_turn(view['to_move'])}{phase}"


def _holdings(farmer: Farmer) -> list[str]:
    marks = ["weedproof"] * farmer["weedproof"] + ["resting"] * farmer["resting"]
    return [f"{counted(farmer['supply'], 'tile')} left", f"cards {farmer['cards']}", *marks]


def _table_talk(view: WheatAndWeedsView) -> list[str]:
    lines = [f"Deck: {counted(view['deck'], 'card')}"]
    if move := view["last_move"]:
        overgrown = f", overgrowing {len(move['overgrown'])}" if move["overgrown"] else ""
        lines.append(f"Seat {move['seat']}: {move['action']}{overgrown}")
    return lines + [f"You hold {count} {card}" for card, count in Counter(view["hand"]).items()]


def svg(view: WheatAndWeedsView) -> str:
    layout = Layout("The Wheat and the Weeds", _heading(view))
    picture = layout.board(*GRID.size(RADIUS, margin=LEFT))
    centres = dict(zip(GRID.names, GRID.draw(picture, LEFT, TOP, RADIUS, lambda _: SOIL), strict=True))
    land = land_in(view)
    for seat, farmer in enumerate(view["farmers"]):
        cut_off = set(names(named(farmer["tiles"]) & ~land.field_of(seat)))
        for name in farmer["tiles"]:
            draw_hex(picture, centres[name], RADIUS - 1, seat_colour(seat))
            if name in cut_off:
                draw_hex(picture, centres[name], RADIUS - 1, SOIL, fill_opacity=0.6)
            _emblem(picture, centres[name], farmer["crop"], is_seed=name in farmer["seeds"])
        if not farmer["tiles"]:
            picture.seat_badge(centres[farmer["corner"]][0], centres[farmer["corner"]][1] + 5, seat)
        _card(layout.panel(122), view, seat)
    _weeds(picture, centres, view)
    if move := view["last_move"]:
        for name in [*move["action"].split(), *move["overgrown"]]:
            if name in centres:
                draw_hex(picture, centres[name], RADIUS - 1, "none", stroke=GOLD, stroke_width=4)
    layout.note(*_table_talk(view), rows=5, fill=INK)
    layout.note("A ringed tile is a seed. A faded tile is cut off from its seeds.")
    return str(layout)


def _emblem(picture: Canvas, centre: Point, crop: str | None, *, is_seed: bool = False) -> None:
    strokes = {
        "wheat": "m0 12v-24m-6 1l6 6l6 -6m-12 6l6 6l6 -6m-12 6l6 6l6 -6",
        "oats": "m-3 12v-16q1 -9 9 -5v5m-9 3q6 -4 8 1v4m-8 -6q-5 -3 -6 1v4",
        "corn": "m0 11q-9 -12 0 -23q9 11 0 23q-8 -1 -10 -9m10 9q8 -1 10 -9",
        "soy": "m-9 9q-1 -17 18 -18q1 17 -18 18m6 -6h.1m3 -3h.1m3 -3h.1",
    }
    x, y = centre
    if is_seed:
        picture.circle(x, y, 17, "none", stroke=WHITE, stroke_width=3)
    if crop:
        path = f"M{x:.1f} {y:.1f}{strokes[crop]}"
        picture.add("path", d=path, fill="none", stroke=WHITE, stroke_width=2, stroke_linecap="round")


def _weeds(picture: Canvas, centres: dict[str, Point], view: WheatAndWeedsView) -> None:
    weeds = view["weeds"]
    for name in weeds["patch"] + weeds["tiles"]:
        x, y = centres[name]
        draw_hex(picture, (x, y), RADIUS - (1 if name in weeds["patch"] else 7), WEED)
        path = f"M{x:.1f} {y + 8:.1f}v-19m0 19l-9 -14m9 14l9 -14m-9 14l-12 -4m12 4l12 -4"
        picture.add("path", d=path, stroke=LEAF, stroke_width=2.5, stroke_linecap="round")
    for seat, farmer in enumerate(view["farmers"]):
        for name in farmer["covered"]:
            picture.seat_badge(centres[name][0], centres[name][1] + 13, seat, 8)


def _card(picture: Canvas, view: WheatAndWeedsView, seat: int) -> None:
    farmer = view["farmers"][seat]
    picture.seat_badge(22, 22, seat, 12, to_move=seat in view["to_move"])
    picture.text(44, 22, counted(view["scores"][seat], "point"), 17, font_weight="bold")
    if not farmer["crop"]:
        return
    crop = CROPS[farmer["crop"]]
    draw_hex(picture, (PANEL - 30, 28), 21, seat_colour(seat))
    _emblem(picture, (PANEL - 30, 28), farmer["crop"])
    picture.text(10, 50, f"{farmer['crop']}: {farmer['points']} this round", 14)
    facts = f"grows {crop.growth}, resists {crop.resistance}, {crop.worth(len(farmer['tiles']))} a tile"
    write(picture, 10, 72, wrapped([facts, ", ".join(_holdings(farmer))]), FAINT)
