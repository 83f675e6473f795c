"""What organisers and entrants do to events. Whatever writes needs the scheduling lock."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
import sqlalchemy as sa
from sqlalchemy import Connection, Row

from ladder import limits
from ladder.errors import Denied, Invalid, NotFound, NotNow, OverLimit
from ladder.setup import Setup
from ladder.store.accounts import bots
from ladder.store.accounts.accounts import Caller, Role
from ladder.store.matches import queue
from ladder.store.ratings import ladders
from ladder.store.tables import people
from ladder.store.tables.tournaments import entrants, tournaments
from ladder.store.tournaments import events, rounds
from ladder.store.tournaments.events import LIVE, Event, EventStatus
from ladder.tournaments import times
from ladder.tournaments.definition import Definition, count_matches, read_definition
from ladder.tournaments.formats.model import Format
from ladder.tournaments.plan import Plan
from showring.errors import printable, suggest

#: How many unknown bots one message names.
MOST_NAMED = 5


def check(connection: Connection, values: Mapping[str, Any], now: float) -> tuple[Definition, list[int]]:
    """Read a tournament file's values, and find its entrants' ids."""

    def ladder_setup(game: str, name: str) -> Setup:
        return ladders.find(connection, bots.ladder_for(connection, game, name)).setup

    definition = read_definition(values, now, ladder_setup)
    count_matches(definition.plan, len(definition.entrants))
    found = _find_bots(connection, definition.entrants, definition.plan.setup.slug)
    definition.remarks.extend(filter(None, map(_why_idle, found)))
    return definition, [bot.id for bot in found]


def create(connection: Connection, account_id: int, plan: Plan, starts_at: float, bot_ids: Sequence[int]) -> int:
    if sum(events.count_by_status(connection)[status] for status in LIVE) >= limits.LIVE_TOURNAMENTS:
        raise OverLimit(f"a server holds {limits.LIVE_TOURNAMENTS} unfinished tournaments at once; cancel one first")
    return _insert(connection, plan, bot_ids, account_id=account_id, starts_at=starts_at)


def repeat(connection: Connection, event: Event, starts_at: float, bot_ids: Sequence[int]) -> int:
    return _insert(
        connection, event.plan, bot_ids, account_id=event.account_id, starts_at=starts_at, series_id=event.series_id
    )


def add_entrants(connection: Connection, event_id: int, bot_ids: Sequence[int]) -> None:
    if bot_ids:
        last = connection.scalar(sa.select(sa.func.max(entrants.c.seed)).where(entrants.c.tournament_id == event_id))
        numbered = enumerate(bot_ids, (last or 0) + 1)
        rows = [{"tournament_id": event_id, "bot_id": bot, "seed": seed} for seed, bot in numbered]
        connection.execute(sa.insert(entrants), rows)


def enter(connection: Connection, event: Event, caller: Caller, name: str, now: float) -> None:
    """Whoever runs an event may enter any bot until it starts. Entering twice does no harm."""
    bot, plan = _bot_of(connection, event, caller, name), event.plan
    _require(event, "be entered", EventStatus.SCHEDULED, *[EventStatus.PAUSED] * (event.started_at is None))
    entered = events.entrants_of(connection, event)
    if bot.id in entered:
        return
    if not _runs(caller, event):
        if not plan.open_entry:
            raise Denied(f"tournament {event.id} has a fixed list of entrants; ask {event.organiser} to enter the bot")
        if now >= event.entry_closes_at:
            closed = times.in_words(event.entry_closes_at, plan.timezone)
            raise NotNow(f"entry to tournament {event.id} closed on {closed}")
        sibling = next((each.name for each in entered.values() if each.owner_id == caller.account_id), None)
        if sibling and plan.sides > 2 and not plan.shared_owners:
            raise NotNow(f"at tables of {plan.sides}, tournament {event.id} takes one bot an owner, and has {sibling}")
        if why_idle := _why_idle(bot):
            raise NotNow(f"{why_idle}; connect it, submit it or roll it back first")
    count_matches(plan, len(entered) + 1)
    add_entrants(connection, event.id, [bot.id])


def withdraw(connection: Connection, event: Event, caller: Caller, name: str) -> None:
    """After the start, the bot keeps its results, and finishes any match that is under way."""
    bot = _bot_of(connection, event, caller, name)
    _require(event, "be left", *LIVE)
    entered = list(events.entrants_of(connection, event))
    if bot.id not in entered:
        raise NotFound(f"{bot.full_name} is not entered in tournament {event.id}")
    if event.started_at is None and event.plan.stages[0].format is Format.GAUNTLET and bot.id == entered[0]:
        raise NotNow(f"{bot.full_name} is the gauntlet's challenger; ask {event.organiser} to cancel it instead")
    if event.started_at is None:
        connection.execute(sa.delete(entrants).where(entrants.c.tournament_id == event.id, entrants.c.bot_id == bot.id))
    else:
        events.change_entrants(connection, event, [bot.id], withdrawn=True)


def pause(connection: Connection, event: Event, caller: Caller) -> None:
    _halt(connection, event, caller, EventStatus.PAUSED)


def cancel(connection: Connection, event: Event, caller: Caller, now: float) -> None:
    _halt(connection, event, caller, EventStatus.CANCELLED)
    events.change(connection, event, note=f"cancelled by {caller.account}", ended_at=now)


def resume(connection: Connection, event: Event, caller: Caller) -> None:
    _require_organiser(caller, event)
    _require(event, "be resumed", *LIVE)
    if event.status is EventStatus.PAUSED:
        events.change(connection, event, status=EventStatus.RUNNING if event.started_at else EventStatus.SCHEDULED)
        events.change_entrants(connection, event, list(events.entrants_of(connection, event)), away_since=None)


def _halt(connection: Connection, event: Event, caller: Caller, status: EventStatus) -> None:
    _require_organiser(caller, event)
    _require(event, f"be {status}", *LIVE)
    events.change(connection, event, status=status)
    present_round = rounds.read(connection, event, event.round)
    queue.drop(connection, [each.attempt.id for pairing in present_round for each in pairing.fixtures if each.attempt])


def _insert(connection: Connection, plan: Plan, bot_ids: Sequence[int], **values: object) -> int:
    new = sa.insert(tournaments).values(plan=msgspec.to_builtins(plan), status=EventStatus.SCHEDULED, **values)
    event_id: int = connection.execute(new.values(referees=[], told={}).returning(tournaments.c.id)).scalar_one()
    add_entrants(connection, event_id, bot_ids)
    return event_id


def _find_bots(connection: Connection, names: Sequence[str], game: str) -> list[Row[Any]]:
    query = sa.select(people.bots, bots.FULL_NAME).join(people.accounts)
    known = {
        bot.full_name: bot
        for bot in connection.execute(query.where(people.bots.c.game == game, ~people.accounts.c.banned))
    }
    wanted = ["/".join(part.strip() for part in printable(name.strip()).lower().split("/")) for name in names]
    if unknown := [name for name in wanted if name not in known]:
        named = ", ".join(f'"{name}"' for name in unknown[:MOST_NAMED])
        more = f" or {len(unknown) - MOST_NAMED} more" * (len(unknown) > MOST_NAMED)
        hint = suggest(unknown[0], known)
        hint = hint if hint.endswith("?") else "a bot is named owner/name, and exists once it has connected"
        raise NotFound(f"no bot called {named}{more} plays {game}; {hint}")
    if twice := next((name for place, name in enumerate(wanted) if name in wanted[:place]), None):
        raise Invalid(f"{twice} is listed twice among the entrants")
    return [known[name] for name in wanted]


def _why_idle(bot: Row[Any]) -> str | None:
    if bot.active_version_id is None or bot.paused_reason:
        state = "is paused" if bot.paused_reason else "has no active version"
        return f"{bot.full_name} {state}, so it would lose every round by walkover"
    return None


def _bot_of(connection: Connection, event: Event, caller: Caller, name: str) -> Row[Any]:
    (bot,) = _find_bots(connection, [name if "/" in name else f"{caller.account}/{name}"], event.plan.setup.slug)
    if bot.account_id != caller.account_id and not _runs(caller, event):
        raise Denied(f"only its owner, or the tournament's organiser, can enter or withdraw {bot.full_name}")
    return bot


def _runs(caller: Caller, event: Event) -> bool:
    return caller.role is Role.ADMIN or (caller.role is Role.ORGANISER and caller.account_id == event.account_id)


def _require_organiser(caller: Caller, event: Event) -> None:
    if not _runs(caller, event):
        raise Denied(f"tournament {event.id} is run by {event.organiser}")


def _require(event: Event, action: str, *statuses: EventStatus) -> None:
    if event.status not in statuses:
        raise NotNow(f"tournament {event.id} is {event.status}, so it can't {action}")
