"""Goody Two Shoos, drawn for a terminal and as an image."""

from showring.games.cards import card_back, card_face
from showring.games.fantaseeds import SHOO, SHOOS, draw_cards, draw_shape, listed
from showring.games.goody_two_shoos.view import GoodyView, Trick
from showring.games.layout import PANEL, SMALL, Layout
from showring.games.svg import FAINT, GOLD, GRASS, LINE, Canvas, whose_turn

COLUMN, NARROWEST_TABLE = 96, 480


def text(view: GoodyView) -> str:
    seats = len(view["scores"])

    def told(trick: Trick) -> str:
        return listed(f"{card} (seat {seat})" for seat, card in _by_seat(trick, seats).items())

    lines = [_heading(view), f"deck: {view['deck_size']}; {_star_rule(view)}"]
    lines += [
        f"seat {seat}: points {points}, stars {view['stars'][seat]}, Shoos {view['shoos'][seat]}"
        for seat, points in enumerate(view["scores"])
    ]
    if last := view["last_trick"]:
        lines.append(f"last trick, to seat {last['winner']}: {told(last)}")
    lines.append(f"this trick: {told(view['trick'])}")
    if view["seat"] is not None:
        lines.append(f"your hand: {listed(view['hand'])}")
    return "\n".join(lines)


def svg(view: GoodyView) -> str:
    seats = len(view["scores"])
    layout = Layout("Goody Two Shoos", _heading(view))
    picture = layout.board(max(NARROWEST_TABLE, COLUMN * seats), 440)
    picture.rect(0, 130, picture.width, 310, GRASS, rx=16)
    columns = [(seat + 0.5) * picture.width / seats for seat in range(seats)]
    for seat, x in enumerate(columns):
        _seat(picture, x, view, seat)
    _trick(picture, "This trick", view["trick"], columns, 182, 80)
    if view["last_trick"]:
        _trick(picture, "Last trick", view["last_trick"], columns, 354, 54)
    picture = layout.panel(112, None)
    picture.text(10, 10, "Deck", SMALL, FAINT)
    card_back(picture, 10, 24, 60, 84, view["deck_size"])
    picture.text(90, 10, "Centre", SMALL, FAINT)
    draw_cards(picture, 90, 24, [SHOO] * (SHOOS - sum(view["shoos"])), 60)
    layout.note(f"{_star_rule(view).capitalize()}.", "Under each seat: its points, stars and cards in hand.")
    if view["seat"] is not None:
        picture = layout.panel(112, None)
        picture.text(10, 10, f"Seat {view['seat']}'s hand", SMALL, FAINT)
        draw_cards(picture, 10, 24, view["hand"], 60, PANEL - 20, in_hand=True)
    return str(layout)


def _heading(view: GoodyView) -> str:
    task = "" if view["trick"]["winner"] is None else ", taking a Shoo"
    return f"Round {view['round']} of {view['rounds']}. {whose_turn(view['to_move'])}{task}"


def _star_rule(view: GoodyView) -> str:
    return "stars may be led" if view["stars_broken"] else "stars may not be led yet"


def _by_seat(trick: Trick, seats: int) -> dict[int, str]:
    return {(trick["leader"] + step) % seats: card for step, card in enumerate(trick["cards"])}


def _seat(picture: Canvas, x: float, view: GoodyView, seat: int) -> None:
    picture.seat_badge(x, 22, seat, 16, to_move=seat in view["to_move"])
    picture.spot(x - 44, 2, 88, 124, f"take {seat}")
    picture.label(x, 58, view["scores"][seat], 22, font_weight="bold")
    draw_shape(picture, x - 32, 84, 8, "star")
    picture.text(x - 21, 84, view["stars"][seat], 15)
    card_back(picture, x + 8, 74, 14, 20)
    picture.text(x + 26, 84, view["hand_sizes"][seat], 15)
    for shoo in range(held := view["shoos"][seat]):
        draw_shape(picture, x + 32 * shoo - 16 * (held - 1), 112, 12, SHOO)


def _trick(picture: Canvas, name: str, trick: Trick, columns: list[float], top: float, width: float) -> None:
    height, cards = width * 1.4, _by_seat(trick, len(columns))
    picture.text(12, top - 35, name, 13, FAINT)
    picture.label(columns[trick["leader"]], top - 16, "lead", 12, FAINT)
    for seat, x in enumerate(columns):
        left = x - width / 2
        if seat == trick["winner"]:
            card_face(picture, left - 5, top - 5, width + 10, height + 10, fill=GOLD, stroke="none")
        if seat in cards:
            draw_cards(picture, left, top, [cards[seat]], width)
        else:
            card_face(picture, left, top, width, height, fill="none", stroke=LINE, stroke_width=2)
