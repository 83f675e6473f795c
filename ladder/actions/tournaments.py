"""What organisers and entrants do to tournaments."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Connection

from ladder import clock, limits
from ladder.actions import entries, naming
from ladder.actions.access import Access, require, seen_by
from ladder.actions.competitions import roles
from ladder.actions.entries import Named
from ladder.actions.locking import lock_out_actions, lock_out_game
from ladder.errors import Denied, Invalid, NotFound, NotNow, OverLimit
from ladder.setup import Setup
from ladder.store.accounts import bots
from ladder.store.accounts.accounts import Caller, Role
from ladder.store.competitions import competitions
from ladder.store.db.database import Database
from ladder.store.hosting import challenges
from ladder.store.matches import queue
from ladder.store.ratings import ladders
from ladder.store.tournaments import entrants, rounds, tournaments
from ladder.store.tournaments.entrants import Entrant
from ladder.store.tournaments.tournaments import CANCELLED_BY, LIVE, OVER, StoredTournament, TournamentStatus
from ladder.tournaments import times
from ladder.tournaments.definition import Definition, count_matches, read_definition
from ladder.tournaments.formats.model import Format
from ladder.tournaments.plan import Plan


class Created(NamedTuple):
    #: None after a dry run.
    id: int | None
    definition: Definition
    match_count: int


def create(database: Database, caller: Caller | None, definition_json: str, *, dry_run: bool = False) -> Created:
    """`definition_json` holds a tournament file's values. On a competition's ladder, this is for its staff."""
    caller = require(caller, Access.OWNER)
    database = seen_by(database, caller)
    with database.read() as connection:
        _require_organiser_or_staff(connection, caller)
        definition = _read_definition(connection, definition_json)
        if competition_id := ladders.find(connection, definition.plan.ladder).competition_id:
            roles.require_staff(connection, caller, competition_id)
        else:
            require(caller, Access.ORGANISER)
        match_count = count_matches(definition.plan, len(definition.entrants))
        count_matches(definition.plan, len(definition.seeds))
        found = entries.of_file(connection, definition)
    definition.remarks.extend(each.why_idle for each in found if each.why_idle)
    if dry_run:
        return Created(None, definition, match_count)
    with database.write() as connection:
        lock_out_actions(connection)
        return Created(_add(connection, caller, definition.plan, definition.starts[0], found), definition, match_count)


def rerun(database: Database, caller: Caller | None, tournament_id: int) -> Created:
    """A new tournament, which starts now with the same entrants, versions and seeds."""
    caller = require(caller, Access.OWNER)
    with _as_its_organiser(database, caller, tournament_id, "be run again", OVER) as (connection, tournament):
        if tournament.started_at is None:
            raise NotNow(f"tournament {tournament.id} never started, so it can't be run again")
        _refuse_for_a_final(connection, tournament, "rerun")
        plan, now = replace(tournament.plan, open_entry=False, all_comers=False, schedule=""), clock.now()
        found, remarks = _as_they_were(connection, tournament)
        created_id = _add(connection, caller, plan, now, found)
    return Created(created_id, Definition(plan, [], [], [now], remarks), count_matches(plan, len(found)))


def enter(database: Database, caller: Caller | None, tournament_id: int, name: str) -> None:
    """Whoever runs a tournament may enter any bot until it starts. Entering twice does no harm."""
    caller = require(caller, Access.OWNER)
    with seen_by(database, caller).write() as connection:
        tournament = _locked(connection, tournament_id)
        named = _named(connection, tournament, caller, name)
        not_begun = [TournamentStatus.PAUSED] * (tournament.started_at is None)
        _require_status(tournament, "be entered", TournamentStatus.SCHEDULED, *not_begun)
        entries.check(connection, tournament.plan, [named])
        entered, bot = entrants.of(connection, tournament), named.bot
        if bot.id in entered and named.entry.version_id in (None, entered[bot.id].version_id):
            return
        if not _runs(connection, caller, tournament):
            own = [each.name for each in entered.values() if each.owner_id == bot.account_id and each.bot_id != bot.id]
            _require_open_to(tournament, named, own)
        if bot.id in entered:
            entrants.change(connection, tournament, [bot.id], version_id=named.entry.version_id)
        else:
            count_matches(tournament.plan, len(entered) + 1)
            entrants.add(connection, tournament.id, [named.entry])


def withdraw(database: Database, caller: Caller | None, tournament_id: int, name: str) -> None:
    """After the start, the bot keeps its results, and finishes any match that is under way."""
    caller = require(caller, Access.OWNER)
    with seen_by(database, caller).write() as connection:
        tournament = _locked(connection, tournament_id)
        named = _named(connection, tournament, caller, name)
        _require_status(tournament, "be left", *LIVE)
        _refuse_for_a_final(connection, tournament, "disqualify")
        entrant, first = _entrant(connection, tournament, named), next(iter(entrants.of(connection, tournament)))
        if tournament.started_at is not None:
            entrants.change(connection, tournament, [entrant.bot_id], withdrawn=True)
        elif tournament.plan.stages[0].format is Format.GAUNTLET and entrant.bot_id == first:
            raise NotNow(
                f"{entrant.name} is the gauntlet's challenger; ask {tournament.organiser} to cancel it instead"
            )
        else:
            entrants.remove(connection, tournament, entrant.bot_id)


def disqualify(database: Database, caller: Caller | None, tournament_id: int, name: str, reason: str | None) -> None:
    """Strike a bot out, at any time. With None, it is let back in."""
    caller = require(caller, Access.OWNER)
    with _as_its_organiser(database, caller, tournament_id, "", TournamentStatus) as (connection, tournament):
        _refuse_for_a_final(connection, tournament, "disqualify")
        entrant = _entrant(connection, tournament, _named(connection, tournament, caller, name))
        reason = "" if reason is None else limits.clean_reason(reason)
        entrants.change(connection, tournament, [entrant.bot_id], disqualified=reason)


def is_run_by(database: Database, caller: Caller, tournament_id: int) -> bool:
    with seen_by(database, caller).read() as connection:
        return _runs(connection, caller, tournaments.get(connection, tournament_id))


def pause(database: Database, caller: Caller | None, tournament_id: int) -> None:
    with _as_its_organiser(database, caller, tournament_id, "be paused") as (connection, tournament):
        _halt(connection, tournament, status=TournamentStatus.PAUSED)


def cancel(database: Database, caller: Caller | None, tournament_id: int) -> None:
    with _as_its_organiser(database, caller, tournament_id, "be cancelled") as (connection, tournament):
        call_off(connection, tournament, require(caller, Access.OWNER))


def resume(database: Database, caller: Caller | None, tournament_id: int) -> None:
    with _as_its_organiser(database, caller, tournament_id, "be resumed") as (connection, tournament):
        if tournament.status is TournamentStatus.PAUSED:
            status = TournamentStatus.RUNNING if tournament.started_at else TournamentStatus.SCHEDULED
            tournaments.change(connection, tournament, status=status)
            entrants.change(connection, tournament, list(entrants.of(connection, tournament)), away_since=None)


def call_off(connection: Connection, tournament: StoredTournament, caller: Caller) -> None:
    note = f"{CANCELLED_BY} {caller.account}"
    _halt(connection, tournament, status=TournamentStatus.CANCELLED, note=note, ended_at=clock.now())


def values_of(definition_json: str) -> dict[str, Any]:
    try:
        return msgspec.json.decode(definition_json, type=dict[str, Any])
    except (msgspec.DecodeError, RecursionError) as error:
        raise Invalid(f"definition_json must be a JSON object: {error}") from error


@contextmanager
def _as_its_organiser(
    database: Database,
    caller: Caller | None,
    tournament_id: int,
    change: str,
    statuses: Iterable[TournamentStatus] = LIVE,
) -> Iterator[tuple[Connection, StoredTournament]]:
    caller = require(caller, Access.OWNER)
    with seen_by(database, caller).write() as connection:
        _require_organiser_or_staff(connection, caller)
        tournament = _locked(connection, tournament_id)
        if not _runs(connection, caller, tournament):
            raise Denied(f"tournament {tournament.id} is run by {tournament.organiser}")
        _require_status(tournament, change, *statuses)
        yield connection, tournament


def _locked(connection: Connection, tournament_id: int) -> StoredTournament:
    lock_out_game(connection, tournaments.get(connection, tournament_id).plan.setup.slug)
    return tournaments.get(connection, tournament_id)


def _require_organiser_or_staff(connection: Connection, caller: Caller) -> None:
    if not roles.is_on_any_staff(connection, caller):
        require(caller, Access.ORGANISER)


def _add(connection: Connection, caller: Caller, plan: Plan, starts_at: float, found: Sequence[Named]) -> int:
    if (
        sum(count for status, count in tournaments.count_by_status(connection).items() if status in LIVE)
        >= limits.LIVE_TOURNAMENTS
    ):
        raise OverLimit(f"a server holds {limits.LIVE_TOURNAMENTS} unfinished tournaments at once; cancel one first")
    tournament_id = tournaments.create(connection, caller.account_id, plan, starts_at)
    entrants.add(connection, tournament_id, [each.entry for each in found])
    return tournament_id


def _as_they_were(connection: Connection, tournament: StoredTournament) -> tuple[list[Named], list[str]]:
    """Its entrants that can play again, best seed first, and remarks on the others."""
    entered, found, remarks = entrants.of(connection, tournament).values(), list[Named](), []
    frozen = {v.bot_id: v for v in challenges.versions_of(connection, [e.version_id for e in entered if e.version_id])}
    for entrant in entered:
        version = frozen.get(entrant.bot_id)
        if version is None:
            why: str | None = "it had no version"
        else:
            why = entrant.struck_out or ("it withdrew" if entrant.withdrawn else entries.why_unfit(version))
        if why and not found and tournament.plan.stages[0].format is Format.GAUNTLET:
            raise NotNow(f"the gauntlet's challenger, {entrant.name}, can't play again: {why}")
        if why:
            remarks.append(f"{entrant.name} is left out: {why}")
        else:  # the house connects only its present versions
            is_house = version is not None and version.role == Role.HOUSE
            found.append(Named(bots.get(connection, entrant.bot_id), None if is_house else version, seeded=True))
    return found, remarks + [each.why_idle for each in found if each.why_idle]


def _halt(connection: Connection, tournament: StoredTournament, **values: object) -> None:
    tournaments.change(connection, tournament, **values)
    present_round = rounds.read(connection, tournament, tournament.round)
    queue.drop(connection, [each.attempt.id for pairing in present_round for each in pairing.fixtures if each.attempt])


def _read_definition(connection: Connection, definition_json: str) -> Definition:
    def ladder_setup(game: str, name: str) -> Setup:
        return bots.ladder_for(connection, game, name).setup

    return read_definition(values_of(definition_json), clock.now(), ladder_setup)


def _named(connection: Connection, tournament: StoredTournament, caller: Caller, name: str) -> Named:
    (named,) = entries.find(
        connection, [name if "/" in name else f"{caller.account}/{name}"], tournament.plan.setup.slug
    )
    if not (naming.owns(connection, caller, named.bot) or _runs(connection, caller, tournament)):
        raise Denied(f"only its owner, or the tournament's organiser, can enter or withdraw {named.bot.full_name}")
    return named


def _entrant(connection: Connection, tournament: StoredTournament, named: Named) -> Entrant:
    if entrant := entrants.of(connection, tournament).get(named.bot.id):
        return entrant
    raise NotFound(f"{named.bot.full_name} is not entered in tournament {tournament.id}")


def _runs(connection: Connection, caller: Caller, tournament: StoredTournament) -> bool:
    if tournament.competition_id:
        return roles.is_staff(connection, caller, tournament.competition_id)
    return caller.role is Role.ADMIN or (caller.role is Role.ORGANISER and caller.account_id == tournament.account_id)


def _refuse_for_a_final(connection: Connection, tournament: StoredTournament, command: str) -> None:
    """The grades follow the competition's own rulings."""
    if (number := tournament.competition_id) and competitions.get(connection, number).final_id == tournament.id:
        raise NotNow(f"this is the final of a competition; its staff can use `showring competition {command} {number}`")


def _require_open_to(tournament: StoredTournament, named: Named, siblings: Sequence[str]) -> None:
    """`siblings` are the entrants that its owner has already."""
    plan, title = tournament.plan, f"tournament {tournament.id}"
    if not plan.open_entry:
        raise Denied(f"{title} has a fixed list of entrants; ask {tournament.organiser} to enter the bot")
    if clock.now() >= tournament.entry_closes_at:
        raise NotNow(f"entry to {title} closed on {times.in_words(tournament.entry_closes_at, plan.timezone)}")
    if siblings and plan.sides > 2 and not plan.shared_owners:
        raise NotNow(f"at tables of {plan.sides}, {title} takes one bot an owner, and has {siblings[0]}")
    if named.why_idle:
        raise NotNow(f"{named.why_idle}; connect it, submit it or roll it back first")


def _require_status(tournament: StoredTournament, change: str, *statuses: TournamentStatus) -> None:
    if tournament.status not in statuses:
        raise NotNow(f"tournament {tournament.id} is {tournament.status}, so it can't {change}")
