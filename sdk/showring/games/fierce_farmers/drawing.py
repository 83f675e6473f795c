"""Fierce Farmers, drawn for a terminal and as an image."""

import re
from textwrap import wrap

from showring.games.fierce_farmers.beds import CROPS, GRID, NEEDS
from showring.games.fierce_farmers.goods import GOLD, Stock, describe
from showring.games.fierce_farmers.view import BedView, FierceFarmersView
from showring.games.svg import FAINT, INK, LINE, WATER, WHITE, Picture, seat_colour, whose_turn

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
SQUARE, LEFT, TOP, PANEL = 84, 30, 44, 550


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
    picture = Picture("Fierce Farmers Fight For Farmland", 900, 700)
    picture.heading(_headline(view))
    for name, (x, y) in zip(GRID.names, picture.board(GRID, LEFT, TOP, SQUARE), strict=True):
        _bed(picture, x, y, view["beds"][name])
    picture.text(LEFT, 578, "White is nitrogen, black fertilizer, blue water. A ringed crop is protected.", 11, FAINT)
    for number, line in enumerate(view["log"]):
        picture.text(LEFT, 599 + number * 17, line, 13, INK if number == len(view["log"]) - 1 else FAINT)
    for seat in range(len(view["stock"])):
        _holdings(picture, PANEL, TOP + seat * 144, view, seat)
    for number, line in enumerate(_wrapped(_lots(view))):
        picture.text(PANEL, 630 + number * 17, line, 12)
    return str(picture)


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
    return wrap(re.sub(r"(?<=\d) ", "\N{NO-BREAK SPACE}", words), 50, break_on_hyphens=False)


def _bed(picture: Picture, x: float, y: float, bed: BedView) -> None:
    if bed["owner"] is not None:
        tint = TINTS.get(bed["crop"] or "", "none")
        picture.rect(x - 39, y - 39, 78, 78, tint, rx=7, stroke=seat_colour(bed["owner"]), stroke_width=3.5)
        picture.seat_badge(x - 27, y - 27, bed["owner"], 9)
    if bed["reservoir"]:
        picture.circle(x + 3, y + 4, 28, WATER, stroke=INK)
        picture.label(x + 3, y + 4, f"{bed['water']}/{bed['reservoir']}", 15, WHITE, font_weight="bold")
        return
    if crop := bed["crop"]:
        picture.label(x + 10, y - 26, f"needs {NEEDS[crop].water}", 11, "#1b5b91")
        picture.label(x, y - 4, crop, 14, font_weight="bold")
    if bed["protected"]:
        picture.rect(x - 34, y - 15, 68, 23, "none", rx=11, stroke=INK, stroke_width=2)
    tokens = ((bed["nitrogen"], WHITE, INK), (bed["fertilizer"], INK, WHITE), (bed["water"], WATER, WHITE))
    for place, (count, fill, ink) in enumerate(tokens):
        picture.circle(x - 23 + 23 * place, y + 23, 10, fill)
        picture.label(x - 23 + 23 * place, y + 23, count, 13, ink)


def _holdings(picture: Picture, x: float, y: float, view: FierceFarmersView, seat: int) -> None:
    stock = dict(view["stock"][seat])
    picture.rect(x, y, 336, 137, WHITE, rx=8, stroke=LINE)
    picture.seat_badge(x + 22, y + 20, seat, 11, to_move=seat in view["to_move"])
    picture.text(x + 44, y + 20, f"beds {view['scores'][seat]}, gold {stock.pop(GOLD, 0)}", 15, font_weight="bold")
    lines = [(line, INK) for line in _wrapped(describe(stock))]
    if view["deals"][seat]:
        lines += [(line, seat_colour(seat)) for line in _wrapped(_deals(view["deals"][seat]))]
    for number, (line, colour) in enumerate(lines[:7]):
        picture.text(x + 10, y + 44 + number * 14, line, 12, colour)
