"""Goody Two Shoos, drawn for a terminal and as an image."""

from showring.games.cards import card_back, card_face
from showring.games.fantaseeds import SHOO, SHOOS, draw_cards, draw_shape, listed
from showring.games.goody_two_shoos.view import GoodyView, Trick
from showring.games.svg import FAINT, GOLD, GRASS, LINE, Picture, whose_turn

WIDTH, HEIGHT, TABLE_LEFT = 800, 600, 96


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
    picture = Picture("Goody Two Shoos", WIDTH, HEIGHT)
    picture.heading(_heading(view))
    picture.rect(16, 176, WIDTH - 32, 270, GRASS, rx=16)
    columns = [TABLE_LEFT + (seat + 0.5) * (WIDTH - 24 - TABLE_LEFT) / seats for seat in range(seats)]
    picture.text(26, 104, "Points", 13, FAINT)
    for seat, x in enumerate(columns):
        _seat(picture, x, view, seat)
    _trick(picture, "This trick", view["trick"], columns, 204, 80)
    if view["last_trick"]:
        _trick(picture, "Last trick", view["last_trick"], columns, 360, 52)
    card_back(picture, 24, 484, 60, 84, view["deck_size"])
    picture.text(24, 468, "Deck", 13, FAINT)
    picture.text(104, 468, "Centre", 13, FAINT)
    draw_cards(picture, 104, 484, [SHOO] * (SHOOS - sum(view["shoos"])), 60)
    if view["seat"] is not None:
        picture.text(320, 468, f"Seat {view['seat']}'s hand", 13, FAINT)
        draw_cards(picture, 320, 484, view["hand"], 60)
    picture.text(WIDTH - 16, 22, _star_rule(view).capitalize(), 14, FAINT, text_anchor="end")
    return str(picture)


def _heading(view: GoodyView) -> str:
    task = "" if view["trick"]["winner"] is None else ", taking a Shoo"
    return f"Round {view['round']} of {view['rounds']}. {whose_turn(view['to_move'])}{task}"


def _star_rule(view: GoodyView) -> str:
    return "stars may be led" if view["stars_broken"] else "stars may not be led yet"


def _by_seat(trick: Trick, seats: int) -> dict[int, str]:
    return {(trick["leader"] + step) % seats: card for step, card in enumerate(trick["cards"])}


def _seat(picture: Picture, x: float, view: GoodyView, seat: int) -> None:
    picture.seat_badge(x, 68, seat, 16, to_move=seat in view["to_move"])
    picture.label(x, 104, view["scores"][seat], 22, font_weight="bold")
    draw_shape(picture, x - 30, 130, 8, "star")
    picture.text(x - 17, 130, view["stars"][seat], 15)
    card_back(picture, x + 12, 120, 14, 20)
    picture.text(x + 31, 130, view["hand_sizes"][seat], 15)
    for shoo in range(held := view["shoos"][seat]):
        draw_shape(picture, x + 32 * shoo - 16 * (held - 1), 159, 12, SHOO)


def _trick(picture: Picture, name: str, trick: Trick, columns: list[float], top: float, width: float) -> None:
    height, cards = width * 1.4, _by_seat(trick, len(columns))
    picture.text(26, top + height / 2, name, 13, FAINT)
    picture.label(columns[trick["leader"]], top - 14, "lead", 12, FAINT)
    for seat, x in enumerate(columns):
        left = x - width / 2
        if seat == trick["winner"]:
            card_face(picture, left - 5, top - 5, width + 10, height + 10, fill=GOLD, stroke="none")
        if seat in cards:
            draw_cards(picture, left, top, [cards[seat]], width)
        else:
            card_face(picture, left, top, width, height, fill="none", stroke=LINE, stroke_width=2)
