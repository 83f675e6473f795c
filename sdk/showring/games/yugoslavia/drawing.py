"""Yugoslavia, drawn for a terminal and as an image."""

from showring.games.layout import PANEL, SMALL, Layout
from showring.games.svg import FAINT, GOLD, INK, Canvas, seat_colour, whose_turn
from showring.games.yugoslavia.land import GRID, INCOME
from showring.games.yugoslavia.view import Tile, YugoslaviaView

SOIL_TINTS = {"poor": "#efe2bd", "average": "#d3ae74", "rich": "#a17a4c"}
CROP_TINTS = {"wheat": "#f6d54a", "potatoes": "#f0d9c0", "beet": "#e89bbd"}
FACE_DOWN = "#b9c7ae"
TASKS = {
    "look": "look at three tiles",
    "choose": "put up two tiles",
    "bid": "bid or pass",
    "take": "take a counter",
    "plant": "plant crops",
    "sell": "sell a counter",
    "over": "most cash wins",
}
SQUARE, LEFT, TOP = 96, 24, 2


def text(view: YugoslaviaView) -> str:
    def cell(square: int) -> str:
        tile = view["tiles"][GRID.names[square]]
        crop = (tile["crop"] or " ")[0]
        owner = "-" if tile["owner"] is None else tile["owner"]
        return f"{(tile['soil'] or '?')[:4]:>4}{owner}{crop if tile['fallow'] else crop.upper()}"

    lines = [_headline(view), GRID.text(cell), "soil, owner, crop (in lower case when face down)", _market(view)]
    for seat, counters in enumerate(view["counters"]):
        bid = _bid(view, seat)
        lines.append(f"seat {seat}: {_money(view, seat)}; holds {', '.join(counters) or 'nothing'}{bid and '; ' + bid}")
    return "\n".join([*lines, *view["log"][-3:]])


def svg(view: YugoslaviaView) -> str:
    layout = Layout("Yugoslavia", _headline(view))
    picture = layout.board(508, 506)
    for name, (x, y) in zip(GRID.names, picture.board(GRID, LEFT, TOP, SQUARE), strict=True):
        _tile(picture, x, y, view["tiles"][name])
        if name in (view["lots"] or view["chain"]):
            picture.rect(x - 45, y - 45, 90, 90, "none", rx=8, stroke=GOLD, stroke_width=5)
        if name in view["lots"]:
            picture.label(x, y - 28, "for sale" if name == view["lots"][0] else "next lot", 13, font_weight="bold")
    for seat in range(len(view["cash"])):
        _holdings(layout.panel(68), view, seat)
    layout.note(_market(view), rows=3, fill=INK)
    layout.log(view["log"], rows=6)
    layout.note("Small discs show who has looked at a tile. A grey counter lies face down.")
    return str(layout)


def _headline(view: YugoslaviaView) -> str:
    return f"Round {view['round']}. {whose_turn(view['to_move'])}: {TASKS[view['phase']]}"


def _market(view: YugoslaviaView) -> str:
    lots = f"For sale: {', then '.join(view['lots'])}. " if view["lots"] else ""
    return f"{lots}Face up: {' and '.join(view['face_up']) or 'nothing'}. In the pool: {sum(view['pool'].values())}."


def _money(view: YugoslaviaView, seat: int) -> str:
    if (cash := view["cash"][seat]) is not None:
        return f"{cash} cash"
    earned = sum(amount for amount in view["payments"][seat] if amount > 0)
    return f"earned {earned}, paid {earned - sum(view['payments'][seat])}"


def _bid(view: YugoslaviaView, seat: int) -> str:
    place = (seat - view["active"]) % len(view["cash"])
    if place >= len(view["bids"]):
        return ""
    return f"bids {view['bids'][place]}" if view["bids"][place] else "passes"


def _tile(picture: Canvas, x: float, y: float, tile: Tile) -> None:
    if tile["owner"] is None:
        picture.rect(x - 44, y - 44, 88, 88, FACE_DOWN, rx=8)
        picture.label(x, y, tile["soil"] or "?", 15 if tile["soil"] else 24, INK if tile["soil"] else FAINT)
        for place, seat in enumerate(tile["seen_by"]):
            picture.seat_badge(x - 34 + place * 17, y + 32, seat, 8)
        return
    tint = SOIL_TINTS[tile["soil"] or ""]
    picture.rect(x - 43, y - 43, 86, 86, tint, rx=8, stroke=seat_colour(tile["owner"]), stroke_width=5)
    picture.seat_badge(x - 28, y - 28, tile["owner"], 10)
    picture.text(x - 14, y - 28, tile["soil"], 12)
    if crop := tile["crop"]:
        picture.rect(x - 36, y - 10, 72, 46, "#d9d6cf" if tile["fallow"] else CROP_TINTS[crop], rx=18, stroke=FAINT)
        picture.label(x, y + 5, crop, 11, FAINT if tile["fallow"] else INK)
        picture.label(x, y + 22, "fallow" if tile["fallow"] else f"+{INCOME[crop]}", 11, font_weight="bold")


def _holdings(picture: Canvas, view: YugoslaviaView, seat: int) -> None:
    picture.seat_badge(22, 21, seat, 12, to_move=seat in view["to_move"])
    picture.text(44, 21, _money(view, seat), 14, font_weight="bold")
    note = _bid(view, seat) or ("active" if seat == view["active"] else "")
    picture.text(PANEL - 8, 21, note, 13, seat_colour(seat), text_anchor="end")
    for place, (crop, tint) in enumerate(CROP_TINTS.items()):
        if held := view["counters"][seat].count(crop):
            picture.rect(8 + place * 96, 41, 92, 20, tint, rx=10)
            picture.label(54 + place * 96, 51, f"{held} {crop}", SMALL)
            if seat == view["seat"]:
                picture.spot(8 + place * 96, 41, 92, 20, f"plant {crop}", f"sell {crop}", rx=10)
