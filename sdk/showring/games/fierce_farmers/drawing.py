"""Fierce Farmers, drawn for a terminal and as an image."""

import re

from showring.games.fierce_farmers.beds import CROPS, GRID, NEEDS
from showring.games.fierce_farmers.goods import GOLD, Stock, describe
from showring.games.fierce_farmers.view import BedView, FierceFarmersView
from showring.games.layout import LEADING, Layout, wrapped, write
from showring.games.svg import INK, WATER, WHITE, Canvas, seat_colour, whose_turn

TINTS = {"root": "#f3bd85", "legume": "#e6e68f", "leaf": "#a9d79a"}
TASKS = {
    "reserve": "choose starting beds",
    "sow": "sow own beds",
    "claim": "sow a free bed",
    "protect": "spread pesticides",
    "plague": "loose plagues",
    "rain": "choose rain cards",
    "irrigate": "irrigate",
    "business": "direct business",
    "auction": "sealed bids",
}
SQUARE, LEFT, TOP = 84, 24, 2
HOLDINGS_LINES = 8


def text(view: FierceFarmersView) -> str:
    def cell(square: int) -> str:
        bed = view["beds"][GRID.names[square]]
        owner = "." if bed["owner"] is None else bed["owner"]
        if bed["reservoir"]:
            return f"{owner}({bed['water']}/{bed['reservoir']})"
        crop = (bed["crop"] or "")[:4] + "*" * bed["protected"]
        return f"{owner}{crop:<5}{bed['nitrogen']}{bed['fertilizer']}{bed['water']} "

    lines = [_headline(view), GRID.text(cell), "owner, crop (* protected), nitrogen, fertilizer, water; (reservoir)"]
    for seat, stock in enumerate(view["stock"]):
        lines.append(f"seat {seat}: beds {view['scores'][seat]}; holds {describe(stock)}")
        if view["deals"][seat]:
            lines.append(f"  {_deals(view['deals'][seat])}")
    return "\n".join(filter(None, [*lines, _lots(view), *view["log"][-3:]]))


def svg(view: FierceFarmersView) -> str:
    layout = Layout("Fierce Farmers Fight For Farmland", _headline(view))
    picture = layout.board(532, 530)
    for name, (x, y) in zip(GRID.names, picture.board(GRID, LEFT, TOP, SQUARE), strict=True):
        _bed(picture, x, y, view["beds"][name])
    for seat in range(len(view["stock"])):
        _holdings(layout, view, seat)
    layout.log(view["log"], rows=8)
    layout.note("White is nitrogen, black fertilizer, blue water. A ringed crop is protected.", _lots(view), rows=8)
    return str(layout)


def _headline(view: FierceFarmersView) -> str:
    task = "place a reservoir" if view["unplaced"] else TASKS[view["phase"]]
    return f"Year {view['year']}. {whose_turn(view['to_move'])}: {task if view['to_move'] else 'most beds wins'}"


def _deals(deals: Stock) -> str:
    requests = {goods: amount for goods, amount in deals.items() if goods in CROPS}
    offerings = {goods: amount for goods, amount in deals.items() if goods not in CROPS}
    return f"may sell {describe(requests)}; may buy {describe(offerings)}"


def _lots(view: FierceFarmersView) -> str:
    lots = [f"{lot['amount']} {lot['goods']}{' wanted' * (lot['goods'] in CROPS)}" for lot in view["lots"]]
    return f"At auction: {', '.join(lots)}" if lots else ""


def _wrapped(words: str) -> list[str]:
    """Lines for the panel, with each amount kept beside its goods."""
    return wrapped([re.sub(r"(?<=\d) ", "\N{NO-BREAK SPACE}", words)])


def _bed(picture: Canvas, x: float, y: float, bed: BedView) -> None:
    if bed["owner"] is not None:
        tint = TINTS.get(bed["crop"] or "", "none")
        picture.rect(x - 39, y - 39, 78, 78, tint, rx=7, stroke=seat_colour(bed["owner"]), stroke_width=3.5)
        picture.seat_badge(x - 27, y - 27, bed["owner"], 9)
    if bed["reservoir"]:
        picture.circle(x + 3, y + 4, 28, WATER, stroke=INK)
        picture.label(x + 3, y + 4, f"{bed['water']}/{bed['reservoir']}", 15, WHITE, font_weight="bold")
        return
    if crop := bed["crop"]:
        picture.label(x + 11, y - 26, f"need {NEEDS[crop].water}", 11, "#1b5b91")
        picture.label(x, y - 4, crop, 14, font_weight="bold")
    if bed["protected"]:
        picture.rect(x - 34, y - 15, 68, 23, "none", rx=11, stroke=INK, stroke_width=2)
    tokens = ((bed["nitrogen"], WHITE, INK), (bed["fertilizer"], INK, WHITE), (bed["water"], WATER, WHITE))
    for place, (count, fill, ink) in enumerate(tokens):
        picture.circle(x - 23 + 23 * place, y + 23, 10, fill)
        picture.label(x - 23 + 23 * place, y + 23, count, 13, ink)


def _holdings(layout: Layout, view: FierceFarmersView, seat: int) -> None:
    stock = dict(view["stock"][seat])
    gold = stock.pop(GOLD, 0)
    held, deals = _wrapped(describe(stock)), _wrapped(_deals(view["deals"][seat])) if view["deals"][seat] else []
    picture = layout.panel(38 + LEADING * max(HOLDINGS_LINES, len(held) + len(deals)))
    picture.seat_badge(22, 20, seat, 11, to_move=seat in view["to_move"])
    picture.text(44, 20, f"beds {view['scores'][seat]}, gold {gold}", 15, font_weight="bold")
    write(picture, 8, 44, held)
    write(picture, 8, 44 + LEADING * len(held), deals, seat_colour(seat))
