"""A game's title, and the marks for a seat and a place."""

from showring.errors import ShowringError
from showring.games.catalogue import game_class
from showring.games.svg import SEAT_COLOURS, seat_colour
from showring.viewer.html import Html, tag


def title_of(slug: str) -> str:
    """A game's title, or its slug if it is no longer installed."""
    try:
        return game_class(slug).title
    except ShowringError:
        return slug


def seat_badge(seat: int, slug: str) -> Html:
    """In the colour that the game's drawing gives the seat."""
    try:
        colour = seat_colour(seat, game_class(slug).colour_order)
    except ShowringError:
        colour = seat_colour(seat)
    return tag("span", seat, class_=f"seat seat-{SEAT_COLOURS.index(colour)}", title=f"seat {seat}")


def place_badge(rank: int) -> Html:
    """The first three places get a rosette."""
    return tag("span", rank, class_=f"place rosette place-{rank}" if rank <= 3 else "place", title=f"place {rank}")
