"""Sow & Grow, drawn for a terminal and as an image."""

from showring.games.cards import card_back
from showring.games.fantaseeds import VALUE, draw_cards, listed
from showring.games.layout import PANEL, SMALL, Layout
from showring.games.sow_and_grow.rules import LUSH_BONUS, PAIR_BONUS, lushest, pairs
from showring.games.sow_and_grow.view import SowView, Turn
from showring.games.svg import FAINT, GRASS, SOIL, Canvas, whose_turn
from showring.words import counted

ROOM, CARDS_A_ROW = PANEL - 20, 10


def text(view: SowView) -> str:
    lines = [f"{_status(view)}; deck: {view['deck_size']}"]
    for seat, garden in enumerate(view["gardens"]):
        points = counted(view["scores"][seat], "point")
        lines.append(f"seat {seat}: {points}, holds {view['hand_sizes'][seat]}; {listed(garden)}")
    lines += [_told(turn) for turn in (view["last_turn"], view["turn"]) if turn and _played(turn)]
    if view["seat"] is not None:
        lines.append(f"your hand: {listed(view['hand'])}")
    return "\n".join(lines)


def svg(view: SowView) -> str:
    layout = Layout("Sow & Grow", _status(view))
    for seat in range(len(view["gardens"])):
        _garden(layout, view, seat)
    _turn(layout.panel(160, SOIL), "Last turn", view["last_turn"])
    _turn(layout.panel(160, SOIL), "This turn", view["turn"] if view["to_move"] else None)
    picture = layout.panel(104, None)
    picture.text(10, 10, "Deck", SMALL, FAINT)
    card_back(picture, 10, 24, 56, 78, view["deck_size"])
    picture.text(90, 10, f"Discards: {len(view['discards'])}", SMALL, FAINT)
    draw_cards(picture, 90, 24, view["discards"][-2:], 56)
    if view["seat"] is not None:
        picture = layout.panel(104, None)
        picture.text(10, 10, f"Seat {view['seat']}'s hand", SMALL, FAINT)
        draw_cards(picture, 10, 24, view["hand"], 56, ROOM, in_hand=True)
    return str(layout)


def _status(view: SowView) -> str:
    hand = f", hand {len(view['earlier_hands']) + 1} of {view['hands']}" if view["hands"] > 1 else ""
    return whose_turn(view["to_move"]) + hand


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


def _garden(layout: Layout, view: SowView, seat: int) -> None:
    garden = sorted(view["gardens"][seat], key=VALUE.__getitem__)
    rows = [garden[first : first + CARDS_A_ROW] for first in range(0, max(1, len(garden)), CARDS_A_ROW)]
    picture = layout.panel(56 + 60 * len(rows), GRASS)
    picture.seat_badge(26, 26, seat, 14, to_move=seat in view["to_move"])
    picture.text(52, 18, counted(view["scores"][seat], "point"), 17, font_weight="bold")
    picture.text(PANEL - 10, 18, f"{view['hand_sizes'][seat]} in hand", SMALL, FAINT, text_anchor="end")
    bonuses = {"pairs": PAIR_BONUS * pairs(garden), "lush": LUSH_BONUS * (lushest(view["gardens"]) == seat)}
    picture.text(52, 38, ", ".join(f"{name} +{bonus}" for name, bonus in bonuses.items() if bonus), SMALL)
    for number, row in enumerate(rows):
        draw_cards(picture, 10, 52 + 60 * number, row, 40, ROOM)


def _turn(picture: Canvas, name: str, turn: Turn | None) -> None:
    picture.text(38, 20, name, 15, font_weight="bold")
    if not turn:
        return
    picture.seat_badge(20, 20, turn["seat"])
    picture.text(PANEL - 10, 20, _debt(turn), 14, font_weight="bold", text_anchor="end")
    draw_cards(picture, 10, 56, _played(turn), 50)
    if price := turn["revealed"] + turn["paid"]:
        picture.text(128, 46, "Revealed, then paid" if turn["revealed"] else "Paid", SMALL, FAINT)
        first_row = max(4, (len(price) + 1) // 2)
        draw_cards(picture, 128, 58, price[:first_row], 33, room=162)
        draw_cards(picture, 128, 108, price[first_row:], 33, room=162)
