"""A replay as one HTML file that needs no server.

Drawings of one match are made of much the same shapes, so the file lists each shape once, and each drawing as the
numbers of its shapes. That turns hundreds of megabytes of SVG into less than one.
"""

import gzip
import re
from base64 import b64encode
from contextlib import suppress
from functools import cache
from hashlib import sha256
from typing import Any

import msgspec

from showring.errors import ShowringError
from showring.replay import Replay
from showring.viewer.badges import title_of
from showring.viewer.html import Html, tag
from showring.viewer.markup import asset, stylesheet, viewer
from showring.viewer.timeline import Timeline

_BEFORE_A_SHAPE = re.compile(r"(?=<[^/])")


def page(replay: Replay) -> str:
    timeline_of, drawings = cache(lambda: Timeline(replay)), None
    with suppress(ShowringError):  # the viewer says why it has no pictures
        drawings = tag("script", Html(_packed_drawings(timeline_of())), type="text/plain", id="drawings")
    style, script, title = stylesheet(), asset("viewer.js"), title_of(replay.game)
    policy = f"default-src 'none'; img-src blob: data:; style-src {_digest(style)}; script-src {_digest(script)}"
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=policy),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", f"{title}: {', '.join(replay.players)}"),
        tag("link", rel="icon", href="data:,"),
        tag("style", Html(style)),
    )
    which = "A Showring replay" if replay.id is None else f"Showring match {replay.id}"
    heading = tag("header", tag("p", which, class_="eyebrow"), tag("h1", title), class_="heading")
    seed = tag("p", "Seed ", tag("code", replay.seed), class_="faint small")
    main = tag("main", heading, viewer(replay, timeline_of), seed)
    body = tag("body", main, drawings, tag("script", Html(script), type="module"))
    return f"<!doctype html>\n{tag('html', head, body, lang='en')}\n"


def _packed_drawings(timeline: Timeline) -> str:
    """Each position's drawings: the public's, then each seat's, which is null where the seat knows no more."""
    numbers: dict[str, int] = {}

    def drawn(made: int, view: Any) -> list[int]:
        shapes = _BEFORE_A_SHAPE.split(timeline.drawing_of(made, view))
        return [numbers.setdefault(shape, len(numbers)) for shape in shapes]

    positions = []
    for made, state in timeline.replay.positions():
        public, views = state.view(None), map(state.view, range(timeline.game.seats))
        own = (None if _knows_no_more(view, public) else drawn(made, view) for view in views)
        positions.append([drawn(made, public), *own])
    packed = msgspec.json.encode({"shapes": list(numbers), "positions": positions})
    return b64encode(gzip.compress(packed, compresslevel=6, mtime=0)).decode()


def _knows_no_more(view: Any, public: Any) -> bool:
    return bool(public == ({**view, "seat": None} if isinstance(view, dict) else view))


def _digest(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
