"""Templates, and the helpers that they call."""

from datetime import UTC, datetime
from functools import lru_cache, partial
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined
from markdown_it import MarkdownIt

from dashboard.pictures import live_tick
from showring.viewer.html import Html, tag
from showring.viewer.markup import place_badge, seat_badge, title_of

_UNITS = (("day", 86_400), ("hour", 3_600), ("minute", 60))
_markdown = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")


def render(request: Request, template: str, **values: object) -> HTMLResponse:
    page = _templates.get_template(template)
    return HTMLResponse(page.render(path=request.url.path, here=partial(_here, request), **values))


def bot_url(game: str, name: str) -> str:
    return f"/bots/{game}/{name}"


def _here(request: Request, **changes: object) -> str:
    """This page's address with some parameters changed. Those given as 0 or None are left out."""
    query = urlencode({name: value for name, value in {**request.query_params, **changes}.items() if value})
    return f"?{query}"


def _counted(count: float, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or f'{one}s'}"


def _relative(moment: datetime) -> Html:
    ahead = (moment - datetime.now(UTC)).total_seconds()
    span = next((_counted(round(abs(ahead) / size), unit) for unit, size in _UNITS if abs(ahead) >= size), None)
    words = (f"in {span}" if span else "in a moment") if ahead > 1 else (f"{span} ago" if span else "just now")
    return tag("time", words, datetime=moment.isoformat(), title=f"{moment:%Y-%m-%d %H:%M:%S %Z}")


@lru_cache(64)
def _rules(text: str) -> Html:
    """A rulebook without its title, which the page has already."""
    return Html(_markdown.render(text.partition("\n")[2] if text.startswith("# ") else text))


_templates = Environment(
    loader=PackageLoader("dashboard"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters.update(
    counted=_counted,
    relative=_relative,
    rules=_rules,
    game_title=title_of,
    place=place_badge,
    seat=seat_badge,
    points=lambda number: f"{round(number, 2):g}",
    whole=round,
    local=lambda moment, zone: f"{moment.astimezone(ZoneInfo(zone)):%a %d %b %Y, %H:%M %Z}",
)
_templates.globals.update(bot_url=bot_url, live_tick=live_tick)
