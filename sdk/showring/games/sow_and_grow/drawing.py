"""Sow & Grow, drawn for a terminal and as an image."""

from showring.games.cards import card_back
from showring.games.fantaseeds import VALUE, draw_cards, listed
from showring.games.sow_and_grow.rules import LUSH_BONUS, PAIR_BONUS, lushest, pairs
from showring.games.sow_and_grow.view import SowView, Turn
from showring.games.svg import FAINT, GRASS, SOIL, Picture, whose_turn

WIDTH, HEIGHT, GARDENS_TOP, GARDENS_HEIGHT = 820, 620, 44, 440


def text(view: SowView) -> str:
    lines = [f"{whose_turn(view['to_move'])}; deck: {view['deck_size']}"]
    for seat, garden in enumerate(view["gardens"]):
        lines.append(f"seat {seat}: {view['scores'][seat]} points, holds {view['hand_sizes'][seat]}; {listed(garden)}")
    lines += [_told(turn) for turn in (view["last_turn"], view["turn"]) if turn and _played(turn)]
    if view["seat"] is not None:
        lines.append(f"your hand: {listed(view['hand'])}")
    return "\n".join(lines)


def svg(view: SowView) -> str:
    picture = Picture("Sow & Grow", WIDTH, HEIGHT)
    picture.heading(whose_turn(view["to_move"]))
    height = GARDENS_HEIGHT / len(view["gardens"])
    for seat in range(len(view["gardens"])):
        _garden(picture, GARDENS_TOP + seat * height, height - 6, view, seat)
    if view["last_turn"]:
        _turn(picture, 44, "Last turn", view["last_turn"])
    if view["to_move"]:
        _turn(picture, 267, "This turn", view["turn"])
    picture.text(16, 500, "Deck", 13, FAINT)
    card_back(picture, 16, 516, 62, 87, view["deck_size"])
    picture.text(96, 500, f"Discards: {len(view['discards'])}", 13, FAINT)
    draw_cards(picture, 96, 516, view["discards"][-2:], 62)
    if view["seat"] is not None:
        picture.text(346, 500, f"Seat {view['seat']}'s hand", 13, FAINT)
        draw_cards(picture, 346, 516, view["hand"], 62)
    return str(picture)


def _told(turn: Turn) -> str:
    parts = [f"seat {turn['seat']} played {listed(_played(turn))}"]
    if turn["revealed"]:
        parts.append(f"revealed {listed(turn['revealed'])}")
    if turn["paid"]:
        parts.append(f"paid {listed(turn['paid'])}")
    return "; ".join(filter(None, [*parts, _debt(turn)]))


def _played(turn: Turn) -> list[str]:
    return [card for card in (turn["ono"], turn["card"]) if card]


def _debt(turn: Turn) -> str:
    if turn["failed"]:
        return "the Shoo was lost"
    return f"owes {turn['owed']}" if turn["owed"] else ""


def _garden(picture: Picture, top: float, height: float, view: SowView, seat: int) -> None:
    garden, middle = view["gardens"][seat], top + height / 2
    picture.rect(16, top, 572, height, GRASS, rx=10)
    picture.seat_badge(42, middle, seat, 14, to_move=seat in view["to_move"])
    picture.text(68, middle - 19, f"{view['scores'][seat]} points", 17, font_weight="bold")
    picture.text(68, middle + 1, f"{view['hand_sizes'][seat]} in hand", 13, FAINT)
    bonuses = {"pairs": PAIR_BONUS * pairs(garden), "lush": LUSH_BONUS * (lushest(view["gardens"]) == seat)}
    picture.text(68, middle + 19, ", ".join(f"{name} +{bonus}" for name, bonus in bonuses.items() if bonus), 12)
    width = min(54, (height - 10) / 1.4)
    draw_cards(picture, 190, middle - width * 0.7, sorted(garden, key=VALUE.__getitem__), width, room=390)


def _turn(picture: Picture, top: float, name: str, turn: Turn) -> None:
    picture.rect(600, top, 204, 211, SOIL, rx=10)
    picture.seat_badge(620, top + 20, turn["seat"])
    picture.text(638, top + 20, name, 15, font_weight="bold")
    draw_cards(picture, 610, top + 40, _played(turn), 48)
    picture.text(610, top + 122, _debt(turn), 14, font_weight="bold")
    if price := turn["revealed"] + turn["paid"]:
        picture.text(610, top + 143, "Revealed, then paid" if turn["revealed"] else "Paid", 12, FAINT)
        draw_cards(picture, 610, top + 155, price, 33, room=184)
