"""Templates, and the helpers that they call."""

import operator
from datetime import datetime
from functools import lru_cache, partial
from typing import Protocol
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined
from markdown_it import MarkdownIt

from dashboard.callers import caller_of
from dashboard.pictures import live_tick
from ladder import clock, limits
from ladder.read_models.base import moment
from showring.viewer.badges import place_badge, seat_badge, title_of
from showring.viewer.html import Html, tag
from showring.words import counted, figure, remarks_on

_UNITS = (("day", 86_400), ("hour", 3_600), ("minute", 60))
_markdown = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")


def render(request: Request, template: str, **values: object) -> HTMLResponse:
    page = _templates.get_template(template)
    # The answer to a form can't be asked for again, so it isn't kept current.
    facts = {"path": request.url.path, "site": request.app.state.site, "may_refresh": request.method == "GET"}
    return HTMLResponse(page.render(here=partial(_here, request), me=caller_of(request), **facts, **values))


def macro(name: str, *arguments: object) -> Html:
    """One of parts.html's pieces that needs no request."""
    return Html(getattr(_templates.get_template("parts.html").module, name)(*arguments))


class OnLadder(Protocol):
    @property
    def ladder(self) -> str: ...
    @property
    def season(self) -> int | None: ...


def bot_url(game: str, name: str, on: OnLadder | None = None) -> str:
    """A bot has a record for each ladder and season, so a link from one of those stays on it."""
    return f"/bots/{game}/{name}{query(ladder=on.ladder, season=on.season) if on else ''}"


def own_bot_url(game: str, name: str) -> str:
    return f"/my/bots/{game}/{name}"


def ladder_url(on: OnLadder) -> str:
    return f"/ladders/{on.ladder}{query(season=on.season) if on.season else ''}"


def query(**values: object) -> str:
    """Of those that have a value."""
    given = urlencode({name: value for name, value in values.items() if value})
    return given and f"?{given}"


def _here(request: Request, **changes: object) -> str:
    """This page's address with some parameters changed. Those given as 0 or None are left out."""
    return query(**{**request.query_params, **changes}) or "?"


def _relative(when: datetime) -> Html:
    ahead = when.timestamp() - clock.now()
    span = next((counted(round(abs(ahead) / size), unit) for unit, size in _UNITS if abs(ahead) >= size), None)
    words = f"in {span or counted(round(ahead), 'second')}" if ahead > 1 else (f"{span} ago" if span else "just now")
    return tag("time", words, datetime=when.isoformat(), title=f"{when:%Y-%m-%d %H:%M:%S %Z}")


@lru_cache(64)
def _rules(text: str) -> Html:
    """A rulebook without its title, which the page has already."""
    page = _markdown.render(text.partition("\n")[2] if text.startswith("# ") else text)
    # A table that is too wide for a phone scrolls, which the keyboard has to be able to do too.
    return Html(
        page.replace("<table>", '<div class="scrolls" tabindex="0"><table>').replace("</table>", "</table></div>")
    )


_templates = Environment(
    loader=PackageLoader("dashboard"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters.update(
    counted=counted,
    moment=moment,
    as_options=lambda values: {value: value for value in values},
    merged=operator.or_,
    relative=_relative,
    rules=_rules,
    game_title=title_of,
    place=place_badge,
    seat=seat_badge,
    points=figure,
    remarks=remarks_on,
    whole=round,
    in_zone=lambda moment, zone: moment.astimezone(ZoneInfo(zone)),
    order=lambda values: sorted(range(len(values)), key=values.__getitem__),
    with_class=lambda heading, classes: (heading, classes),
    zip=lambda *lists: list(zip(*lists, strict=True)),
)
_templates.globals.update(
    bot_url=bot_url, own_bot_url=own_bot_url, ladder_url=ladder_url, live_tick=live_tick, limits=limits, query=query
)
