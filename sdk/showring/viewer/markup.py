"""The viewer's HTML, and the style sheet and script that go with it."""

from collections.abc import Callable, Sequence
from functools import cache
from importlib.resources import files

from showring.errors import ShowringError
from showring.games.svg import SEAT_COLOURS
from showring.match import Clock
from showring.replay import Replay
from showring.viewer.html import Html, tag
from showring.viewer.result import moves, result
from showring.viewer.timeline import Timeline

#: A button's label, its key, and its icon as a path in a square of 24.
_BUTTONS = {
    "first": ("Go to the start", "Home", "M5 5h3v14H5zM19 5v14L9 12z"),
    "back": ("Step back", "ArrowLeft", "M15 4l2 2-6 6 6 6-2 2-8-8z"),
    "play": ("Play", "Space", "M8 4v16l12-8z"),
    "next": ("Step forward", "ArrowRight", "M9 4L7 6l6 6-6 6 2 2 8-8z"),
    "last": ("Go to the end", "End", "M16 5h3v14h-3zM5 5v14l10-7z"),
}
_ARROWS_APART = "M3 3h8v2H6.4l4.3 4.3-1.4 1.4L5 6.4V11H3zM21 21h-8v-2h4.6l-4.3-4.3 1.4-1.4 4.3 4.3V13h2z"
_KEYS = {"← →": "step", "Space": "play", "V": "view", "Z": "enlarge"}
_STEPS_A_SECOND = (1, 2, 5, 15)


@cache
def asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def stylesheet() -> str:
    seats = (f".seat-{seat} {{ background: {colour}; }}\n" for seat, colour in enumerate(SEAT_COLOURS))
    return "".join([asset("theme.css"), asset("viewer.css"), *seats])


def viewer(
    replay: Replay,
    timeline_of: Callable[[], Timeline],
    *,
    pictures: str | None = None,
    move: int | None = None,
    seat: int | None = None,
    names: Sequence[Html] = (),
    clock: Clock | None = None,
) -> Html:
    """The viewer, open at a move or else at the end. If the match can't be played through, its moves and result.

    `pictures` is the address that draws a position; without one the script looks for drawings in the page.
    `names` is what to show for each seat's player, such as a link.
    """
    names = names or [tag("b", player, class_="name") for player in replay.players]
    try:
        timeline = timeline_of()
    except ShowringError as error:
        notice = tag("p", f"No pictures: {error}.", class_="notice")
        return tag("div", notice, result(replay, None, names, clock), moves(replay, linked=False), class_="bare-replay")
    move = timeline.stop_at(move)
    source = pictures and f"{pictures}?move={move}{'' if seat is None else f'&seat={seat}'}"
    picture = tag("img", src=source, alt=f"The position after move {move}", class_="drawing")
    frame = tag("div", picture, class_="frame", role="group", aria_label="The position")
    stage = tag("div", frame, _controls(timeline, move, seat), class_="stage")
    side = tag("div", result(replay, timeline, names, clock), moves(replay, linked=True), _hint(replay), class_="side")
    stops = " ".join(map(str, timeline.stops))
    facts = {"data_stops": stops, "data_pictures": pictures, "data_cut_short": timeline.is_cut_short}
    return tag("div", stage, side, class_="viewer", **facts)


def _hint(replay: Replay) -> Html:
    """The script fills in the number: `--at` takes the move that follows the position on show."""
    command = tag("code", f"showring replay {replay.id or 'FILE'} --at ", tag("span", class_="at"), " --bot bot.py")
    words = "Let a bot choose move ", tag("span", class_="at"), " from this position: "
    return tag("p", *words, command, class_="hint small faint", hidden=True)


def _controls(timeline: Timeline, move: int, seat: int | None) -> Html:
    buttons = (_button(name, *looks) for name, looks in _BUTTONS.items())
    enlarge = tag("div", _button("enlarge", "Enlarge", "Z", _ARROWS_APART, aria_pressed="false"), class_="buttons")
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
    steering = tag(
        "div",
        tag("div", tag("div", *buttons, class_="buttons"), scrubber, enlarge, class_="steer"),
        tag("div", counter, tag("div", class_="now", role="status"), class_="where"),
        tag("p", "This position didn't load. Step again to retry.", class_="notice", role="alert", hidden=True),
        class_="controls",
    )
    return tag("form", steering, tag("div", *choices, class_="options"), autocomplete="off")


def _button(name: str, label: str, key: str, path: str, **more: str) -> Html:
    icon = tag("svg", tag("path", d=path), viewBox="0 0 24 24", aria_hidden="true")
    return tag("button", icon, type="button", name=name, aria_label=label, title=label, aria_keyshortcuts=key, **more)
