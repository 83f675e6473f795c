"""The Wheat and the Weeds, drawn for a terminal and as an image."""

from collections import Counter

from showring.games.hexes import Point, draw_hex
from showring.games.svg import FAINT, GOLD, INK, LINE, SOIL, WHITE, Picture, seat_colour, whose_turn
from showring.games.wheat_and_weeds.board import GRID, named, names
from showring.games.wheat_and_weeds.pieces import CROPS
from showring.games.wheat_and_weeds.rules import land_in
from showring.games.wheat_and_weeds.view import Farmer, WheatAndWeedsView

PHASES = {"choose": "choosing crops", "grow": "placing tiles", "last-card": "a last card each"}
WEED, LEAF = "#26301c", "#a5d86e"
RADIUS, LEFT, TOP, PANEL = 26, 14, 44, 630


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
        lines.append(f"seat {seat}, {farmer['crop'] or 'no crop'}: {view['scores'][seat]} points; {notes}")
    return "\n".join([*lines, *_table_talk(view)])


def _text_cell(cells: dict[str, str], spot: int) -> str:
    name = GRID.names[spot]
    return cells.get(name, name[1:]).ljust(3)


def _heading(view: WheatAndWeedsView) -> str:
    phase = f": {PHASES[view['phase']]}" if view["phase"] in PHASES else ""
    return f"Round {view['round']} of {view['rounds']}. {whose_turn(view['to_move'])}{phase}"


def _holdings(farmer: Farmer) -> list[str]:
    marks = ["weedproof"] * farmer["weedproof"] + ["resting"] * farmer["resting"]
    return [f"{farmer['supply']} tiles left", f"cards {farmer['cards']}", *marks]


def _table_talk(view: WheatAndWeedsView) -> list[str]:
    lines = [f"Deck: {view['deck']} cards"]
    if move := view["last_move"]:
        overgrown = f", overgrowing {len(move['overgrown'])}" if move["overgrown"] else ""
        lines.append(f"Seat {move['seat']}: {move['action']}{overgrown}")
    return lines + [f"You hold {count} {card}" for card, count in Counter(view["hand"]).items()]


def svg(view: WheatAndWeedsView) -> str:
    picture = Picture("The Wheat and the Weeds", 880, 640)
    picture.heading(_heading(view))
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
        _card(picture, TOP + seat * 106, view, seat)
    _weeds(picture, centres, view)
    if move := view["last_move"]:
        for name in [*move["action"].split(), *move["overgrown"]]:
            if name in centres:
                draw_hex(picture, centres[name], RADIUS - 1, "none", stroke=GOLD, stroke_width=4)
    for number, line in enumerate(_table_talk(view)):
        picture.text(PANEL, TOP + 436 + number * 20, line, 13)
    picture.text(LEFT, 624, "A ringed tile is a seed. A faded tile is cut off from its seeds.", 12, FAINT)
    return str(picture)


def _emblem(picture: Picture, centre: Point, crop: str | None, *, is_seed: bool = False) -> None:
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


def _weeds(picture: Picture, centres: dict[str, Point], view: WheatAndWeedsView) -> None:
    weeds = view["weeds"]
    for name in weeds["patch"] + weeds["tiles"]:
        x, y = centres[name]
        draw_hex(picture, (x, y), RADIUS - (1 if name in weeds["patch"] else 7), WEED)
        path = f"M{x:.1f} {y + 8:.1f}v-19m0 19l-9 -14m9 14l9 -14m-9 14l-12 -4m12 4l12 -4"
        picture.add("path", d=path, stroke=LEAF, stroke_width=2.5, stroke_linecap="round")
    for seat, farmer in enumerate(view["farmers"]):
        for name in farmer["covered"]:
            picture.seat_badge(centres[name][0], centres[name][1] + 13, seat, 8)


def _card(picture: Picture, y: float, view: WheatAndWeedsView, seat: int) -> None:
    farmer = view["farmers"][seat]
    picture.rect(PANEL, y, 236, 98, WHITE, rx=8, stroke=LINE)
    picture.seat_badge(PANEL + 22, y + 22, seat, 12, to_move=seat in view["to_move"])
    picture.text(PANEL + 44, y + 22, f"{view['scores'][seat]} points", 17, font_weight="bold")
    if not farmer["crop"]:
        return
    crop = CROPS[farmer["crop"]]
    draw_hex(picture, (PANEL + 208, y + 26), 21, seat_colour(seat))
    _emblem(picture, (PANEL + 208, y + 26), farmer["crop"])
    picture.text(PANEL + 10, y + 48, f"{farmer['crop']}: {farmer['points']} this round", 13, INK)
    worth = crop.worth(len(farmer["tiles"]))
    picture.text(PANEL + 10, y + 67, f"grows {crop.growth}, resists {crop.resistance}, {worth} a tile", 11, FAINT)
    picture.text(PANEL + 10, y + 84, ", ".join(_holdings(farmer)), 10.5, FAINT)
