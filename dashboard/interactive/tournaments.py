"""Scheduling a tournament, running it, and entering it."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import msgspec
from fastapi import APIRouter, Request, Response

from dashboard.api import games
from dashboard.interactive.forms import Fields, Text, go_to, refused
from dashboard.pages.rendering import render
from dashboard.visit import Visit
from ladder.actions import tournaments
from ladder.actions.access import Access, require
from ladder.errors import Invalid
from ladder.tournaments.formats.model import Format
from showring.errors import ShowringError, printable
from showring.files import parse_toml

router = APIRouter(prefix="/events")

#: The form's fields that are a tournament file's keys as they stand.
_KEYS = ("name", "game", "format", "rounds", "matches_per_pairing", "starts_at", "schedule", "timezone")


@router.get("/new")
def schedule_form(request: Request, visit: Visit) -> Response:
    require(visit.caller, Access.ORGANISER)
    return _form(request, {"game": "plant", "rated": "true"})


@router.post("/new")
def schedule(request: Request, visit: Visit, fields: Fields) -> Response:
    """It is a dry run until its preview has been confirmed."""
    require(visit.caller, Access.ORGANISER)
    try:
        definition = msgspec.json.encode(_values_of(fields)).decode()
        created = tournaments.create(visit.database, visit.caller, definition, dry_run="confirmed" not in fields)
    except ShowringError as error:
        return refused(request, error, partial(_form, request, fields))
    return go_to(f"/events/{created.id}") if created.id else _form(request, fields, preview=created)


@router.post("/{event_id}/pause")
def pause(visit: Visit, event_id: int) -> Response:
    tournaments.pause(visit.database, visit.caller, event_id)
    return _shown(visit, event_id)


@router.post("/{event_id}/resume")
def resume(visit: Visit, event_id: int) -> Response:
    tournaments.resume(visit.database, visit.caller, event_id)
    return _shown(visit, event_id)


@router.post("/{event_id}/cancel")
def cancel(visit: Visit, event_id: int) -> Response:
    tournaments.cancel(visit.database, visit.caller, event_id)
    return _shown(visit, event_id)


@router.post("/{event_id}/enter")
def enter(visit: Visit, event_id: int, bot: Text) -> Response:
    tournaments.enter(visit.database, visit.caller, event_id, bot)
    return _shown(visit, event_id)


@router.post("/{event_id}/withdraw")
def withdraw(visit: Visit, event_id: int, bot: Text) -> Response:
    tournaments.withdraw(visit.database, visit.caller, event_id, bot)
    return _shown(visit, event_id)


def _shown(visit: Visit, event_id: int) -> Response:
    visit.tournaments.forget(event_id)
    return go_to(f"/events/{event_id}")


def _values_of(fields: Mapping[str, str]) -> dict[str, Any]:
    """As a file would give them. A field that is left empty is a key that is left out."""
    given = {name: text for name, value in fields.items() if (text := value.strip())}
    values: dict[str, Any] = {key: given[key] for key in _KEYS if key in given}
    values["rated"] = "rated" in given
    if "entrants" in given:
        values["entrants"] = given["entrants"].replace(",", " ").split()
    if final := {key: given[f"final_{key}"] for key in ("format", "top") if f"final_{key}" in given}:
        values["final"] = final
    more = parse_toml(given.get("more", ""), "the box of other keys")
    for key in more.keys() & values.keys():
        raise Invalid(f"{printable(key)} is both in its own field and among the other keys")
    return values | more


def _form(
    request: Request, fields: Mapping[str, str], error: str = "", preview: tournaments.Created | None = None
) -> Response:
    listed = {game.slug: game.title for game in games.list_games() + games.list_games(apart=True)}
    shown = {"games": listed, "formats": list(Format), "error": error, "preview": preview}
    return render(request, "staff/schedule.html", given=fields, **shown)
