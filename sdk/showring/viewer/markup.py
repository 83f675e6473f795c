"""The viewer's HTML, and the style sheet and script that go with it."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from importlib.resources import files

from showring.errors import ShowringError
from showring.games.catalogue import game_class
from showring.games.svg import SEAT_COLOURS
from showring.replay import Replay
from showring.viewer.html import Html, tag
from showring.viewer.timeline import Timeline

#: A button's label, its key, and its icon as a path in a square of 24.
_BUTTONS = {
    "first": ("Go to the start", "Home", "M5 5h3v14H5zM19 5v14L9 12z"),
    "back": ("Step back", "ArrowLeft", "M15 4l2 2-6 6 6 6-2 2-8-8z"),
    "play": ("Play", "Space", "M8 4v16l12-8z"),
    "next": ("Step forward", "ArrowRight", "M9 4L7 6l6 6-6 6 2 2 8-8z"),
    "last": ("Go to the end", "End", "M16 5h3v14h-3zM5 5v14l10-7z"),
}
_KEYS = {"← →": "step", "Space": "play", "V": "view"}
_STEPS_A_SECOND = (1, 2, 5, 15)


@cache
def asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def stylesheet() -> str:
    seats = (f".seat-{seat} {{ background: {colour}; }}\n" for seat, colour in enumerate(SEAT_COLOURS))
    return "".join([asset("theme.css"), asset("viewer.css"), *seats])


def title_of(slug: str) -> str:
    """A game's title, or its slug if it is no longer installed."""
    try:
        return game_class(slug).title
    except ShowringError:
        return slug


def seat_badge(seat: int) -> Html:
    return tag("span", seat, class_=f"seat seat-{seat % len(SEAT_COLOURS)}", title=f"seat {seat}")


def place_badge(rank: int) -> Html:
    """The first three places get a rosette."""
    return tag("span", rank, class_=f"place rosette place-{rank}" if rank <= 3 else "place", title=f"place {rank}")


def viewer(
    replay: Replay,
    timeline_of: Callable[[], Timeline],
    *,
    pictures: str | None = None,
    move: int | None = None,
    seat: int | None = None,
    links: Mapping[str, str] | None = None,
) -> Html:
    """The viewer, open at a move or else at the end. If the match can't be played through, its moves and result.

    `pictures` is the address that draws a position; without one the script looks for drawings in the page.
    `links` gives the address of each player's page.
    """
    try:
        timeline = timeline_of()
    except ShowringError as error:
        notice = tag("p", f"No pictures: {error}.", class_="notice")
        return tag("div", notice, _players(replay, links or {}), _moves(replay, linked=False), class_="bare-replay")
    move = timeline.stop_at(move)
    source = pictures and f"{pictures}?move={move}{'' if seat is None else f'&seat={seat}'}"
    picture = tag("img", src=source, alt=f"The position after move {move}", class_="drawing")
    stage = tag("div", picture, _controls(timeline, move, seat), class_="stage")
    side = tag("div", _players(replay, links or {}), _moves(replay, linked=True), class_="side")
    stops = " ".join(map(str, timeline.stops))
    return tag("div", stage, side, class_="viewer", data_stops=stops, data_pictures=pictures)


def _controls(timeline: Timeline, move: int, seat: int | None) -> Html:
    buttons = (
        tag("button", _icon(path), type="button", name=name, aria_label=label, title=label, aria_keyshortcuts=key)
        for name, (label, key, path) in _BUTTONS.items()
    )
    last, step = len(timeline.stops) - 1, timeline.stops.index(move)
    scrubber = tag("input", type="range", name="step", min=0, max=last, value=step, aria_label="Position")
    counter = tag(
        "a", f"Move {move} of {timeline.stops[-1]}", href=f"?move={move}", class_="counter", title="Link here"
    )
    views = (
        tag("option", f"Seat {number}: {player}", value=number, selected=number == seat)
        for number, player in enumerate(timeline.replay.players)
    )
    speeds = (tag("option", f"{speed} a second", value=speed, selected=speed == 2) for speed in _STEPS_A_SECOND)
    keys = (tag("span", tag("kbd", key), f" {meaning}") for key, meaning in _KEYS.items())
    choices = (
        tag("label", "View ", tag("select", tag("option", "Public", value=""), *views, name="seat")),
        tag("label", "Steps ", tag("select", *speeds, name="speed")),
        tag("p", *keys, class_="keys"),
    )
    return tag(
        "form",
        tag("div", tag("div", *buttons, class_="buttons"), scrubber, counter),
        tag("div", *choices),
        tag("p", "This position didn't load. Step again to retry.", class_="notice", role="alert", hidden=True),
        class_="controls",
        autocomplete="off",
    )


def _icon(path: str) -> Html:
    return tag("svg", tag("path", d=path), viewBox="0 0 24 24", aria_hidden="true")


def _players(replay: Replay, links: Mapping[str, str]) -> Html:
    outcome, forfeits = replay.outcome, {forfeit.seat: forfeit.cause for forfeit in replay.forfeits}
    rows = (
        tag(
            "li",
            place_badge(rank),
            seat_badge(seat),
            tag("a", player, href=links[player], class_="name") if player in links else tag("b", player, class_="name"),
            tag("span", f"forfeit: {forfeits[seat]}", class_="tag bad") if seat in forfeits else None,
            tag("span", f"{round(score, 2):g}", class_="score", title="score"),
        )
        for rank, seat, player, score in sorted(
            zip(outcome.ranks, range(len(replay.players)), replay.players, outcome.scores, strict=False)
        )
    )
    reason = tag("p", outcome.reason, class_="sentence faint")
    return tag("section", tag("h2", "Result"), tag("ol", *rows, class_="players"), reason, class_="card")


def _moves(replay: Replay, *, linked: bool) -> Html:
    return tag("section", tag("h2", "Moves"), tag("ol", *_move_rows(replay, linked), class_="moves"), class_="card log")


def _move_rows(replay: Replay, linked: bool) -> Iterator[Html]:
    for made in range(len(replay.moves) + 1):
        if made:
            move = replay.moves[made - 1]
            parts = tag("span", made, class_="number"), seat_badge(move.seat), tag("code", move.action)
            # The keys reach every move, so a thousand links needn't stand in the way of Tab.
            row = tag("a", *parts, href=f"?move={made}", tabindex=-1) if linked else tag("div", *parts)
            yield tag("li", row, data_move=made)
        for forfeit in replay.forfeits:
            if forfeit.move == made:
                yield tag("li", f"Seat {forfeit.seat} forfeits: {forfeit.cause}", class_="forfeit")
