"""What organisers and entrants do to tournaments."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Connection, Row

from ladder import clock, limits
from ladder.actions.access import Access, require
from ladder.errors import Denied, Invalid, NotFound, NotNow, OverLimit
from ladder.setup import Setup
from ladder.store.accounts import bots
from ladder.store.accounts.accounts import Caller, Role
from ladder.store.db.database import Database, Lock
from ladder.store.matches import queue
from ladder.store.ratings import ladders
from ladder.store.tournaments import entrants, rounds, tournaments
from ladder.store.tournaments.tournaments import LIVE, StoredTournament, TournamentStatus
from ladder.tournaments import times
from ladder.tournaments.definition import Definition, count_matches, read_definition
from ladder.tournaments.formats.model import Format
from showring.errors import printable, suggest

#: How many unknown bots one message names.
MOST_NAMED = 5


class Created(NamedTuple):
    #: None after a dry run.
    id: int | None
    definition: Definition
    match_count: int


def create(database: Database, caller: Caller | None, definition_json: str, *, dry_run: bool = False) -> Created:
    """`definition_json` holds a tournament file's values."""
    caller = require(caller, Access.ORGANISER)
    with database.read() as connection:
        definition = _read_definition(connection, definition_json)
        match_count = count_matches(definition.plan, len(definition.entrants))
        found = _find_bots(connection, definition.entrants, definition.plan.setup.slug)
    definition.remarks.extend(filter(None, map(_why_idle, found)))
    if dry_run:
        return Created(None, definition, match_count)
    with database.write(Lock.SCHEDULING) as connection:
        if len(tournaments.with_status(connection, *LIVE)) >= limits.LIVE_TOURNAMENTS:
            raise OverLimit(
                f"a server holds {limits.LIVE_TOURNAMENTS} unfinished tournaments at once; cancel one first"
            )
        tournament_id = tournaments.create(connection, caller.account_id, definition.plan, definition.starts[0])
        entrants.add(connection, tournament_id, [bot.id for bot in found])
    return Created(tournament_id, definition, match_count)


def enter(database: Database, caller: Caller | None, tournament_id: int, name: str) -> None:
    """Whoever runs a tournament may enter any bot until it starts. Entering twice does no harm."""
    caller = require(caller, Access.OWNER)
    with database.write(Lock.SCHEDULING) as connection:
        tournament = tournaments.get(connection, tournament_id)
        bot = _bot_of(connection, tournament, caller, name)
        not_begun = [TournamentStatus.PAUSED] * (tournament.started_at is None)
        _require_status(tournament, "be entered", TournamentStatus.SCHEDULED, *not_begun)
        entered = entrants.of(connection, tournament)
        if bot.id not in entered:
            if not _runs(caller, tournament):
                _require_open_to(
                    tournament, bot, [each.name for each in entered.values() if each.owner_id == bot.account_id]
                )
            count_matches(tournament.plan, len(entered) + 1)
            entrants.add(connection, tournament.id, [bot.id])


def withdraw(database: Database, caller: Caller | None, tournament_id: int, name: str) -> None:
    """After the start, the bot keeps its results, and finishes any match that is under way."""
    caller = require(caller, Access.OWNER)
    with database.write(Lock.SCHEDULING) as connection:
        tournament = tournaments.get(connection, tournament_id)
        bot = _bot_of(connection, tournament, caller, name)
        _require_status(tournament, "be left", *LIVE)
        entered = list(entrants.of(connection, tournament))
        if bot.id not in entered:
            raise NotFound(f"{bot.full_name} is not entered in tournament {tournament.id}")
        if tournament.started_at is not None:
            entrants.change(connection, tournament, [bot.id], withdrawn=True)
        elif tournament.plan.stages[0].format is Format.GAUNTLET and bot.id == entered[0]:
            raise NotNow(
                f"{bot.full_name} is the gauntlet's challenger; ask {tournament.organiser} to cancel it instead"
            )
        else:
            entrants.remove(connection, tournament, bot.id)


def pause(database: Database, caller: Caller | None, tournament_id: int) -> None:
    with _as_its_organiser(database, caller, tournament_id, "be paused") as (connection, tournament):
        _halt(connection, tournament, status=TournamentStatus.PAUSED)


def cancel(database: Database, caller: Caller | None, tournament_id: int) -> None:
    note = f"cancelled by {require(caller, Access.ORGANISER).account}"
    with _as_its_organiser(database, caller, tournament_id, "be cancelled") as (connection, tournament):
        _halt(connection, tournament, status=TournamentStatus.CANCELLED, note=note, ended_at=clock.now())


def resume(database: Database, caller: Caller | None, tournament_id: int) -> None:
    with _as_its_organiser(database, caller, tournament_id, "be resumed") as (connection, tournament):
        if tournament.status is TournamentStatus.PAUSED:
            status = TournamentStatus.RUNNING if tournament.started_at else TournamentStatus.SCHEDULED
            tournaments.change(connection, tournament, status=status)
            entrants.change(connection, tournament, list(entrants.of(connection, tournament)), away_since=None)


@contextmanager
def _as_its_organiser(
    database: Database, caller: Caller | None, tournament_id: int, change: str
) -> Iterator[tuple[Connection, StoredTournament]]:
    caller = require(caller, Access.ORGANISER)
    with database.write(Lock.SCHEDULING) as connection:
        tournament = tournaments.get(connection, tournament_id)
        if not _runs(caller, tournament):
            raise Denied(f"tournament {tournament.id} is run by {tournament.organiser}")
        _require_status(tournament, change, *LIVE)
        yield connection, tournament


def _halt(connection: Connection, tournament: StoredTournament, **values: object) -> None:
    tournaments.change(connection, tournament, **values)
    present_round = rounds.read(connection, tournament, tournament.round)
    queue.drop(connection, [each.attempt.id for pairing in present_round for each in pairing.fixtures if each.attempt])


def _read_definition(connection: Connection, definition_json: str) -> Definition:
    def ladder_setup(game: str, name: str) -> Setup:
        return ladders.find(connection, bots.ladder_for(connection, game, name)).setup

    try:
        values = msgspec.json.decode(definition_json, type=dict[str, Any])
    except (msgspec.DecodeError, RecursionError) as error:
        raise Invalid(f"definition_json must be a JSON object: {error}") from error
    return read_definition(values, clock.now(), ladder_setup)


def _find_bots(connection: Connection, names: Sequence[str], game: str) -> list[Row[Any]]:
    known = {bot.full_name: bot for bot in bots.of_game(connection, game)}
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


def _bot_of(connection: Connection, tournament: StoredTournament, caller: Caller, name: str) -> Row[Any]:
    (bot,) = _find_bots(connection, [name if "/" in name else f"{caller.account}/{name}"], tournament.plan.setup.slug)
    if bot.account_id != caller.account_id and not _runs(caller, tournament):
        raise Denied(f"only its owner, or the tournament's organiser, can enter or withdraw {bot.full_name}")
    return bot


def _runs(caller: Caller, tournament: StoredTournament) -> bool:
    return caller.role is Role.ADMIN or (caller.role is Role.ORGANISER and caller.account_id == tournament.account_id)


def _require_open_to(tournament: StoredTournament, bot: Row[Any], siblings: Sequence[str]) -> None:
    """`siblings` are the entrants that its owner has already."""
    plan, named = tournament.plan, f"tournament {tournament.id}"
    if not plan.open_entry:
        raise Denied(f"{named} has a fixed list of entrants; ask {tournament.organiser} to enter the bot")
    if clock.now() >= tournament.entry_closes_at:
        raise NotNow(f"entry to {named} closed on {times.in_words(tournament.entry_closes_at, plan.timezone)}")
    if siblings and plan.sides > 2 and not plan.shared_owners:
        raise NotNow(f"at tables of {plan.sides}, {named} takes one bot an owner, and has {siblings[0]}")
    if why_idle := _why_idle(bot):
        raise NotNow(f"{why_idle}; connect it, submit it or roll it back first")


def _require_status(tournament: StoredTournament, change: str, *statuses: TournamentStatus) -> None:
    if tournament.status not in statuses:
        raise NotNow(f"tournament {tournament.id} is {tournament.status}, so it can't {change}")
