"""What happens when a tournament's time has come."""

from collections.abc import Mapping
from random import SystemRandom

from sqlalchemy import Connection

from ladder.errors import OverLimit
from ladder.store.accounts.players import Player
from ladder.store.ratings import ladders, ratings
from ladder.store.tournaments import entrants, tournaments
from ladder.store.tournaments.entrants import Entrant, Entry
from ladder.store.tournaments.tournaments import StoredTournament, TournamentStatus
from ladder.tournaments import times
from ladder.tournaments.definition import count_matches
from ladder.tournaments.formats.model import Format
from showring.rating.scale import CENTRE


def start_or_miss(
    connection: Connection, tournament: StoredTournament, roster: Mapping[int, Player], now: float
) -> None:
    plan = tournament.plan
    is_late = now > tournament.starts_at + 60 * plan.lateness_minutes
    if not is_late and _last_one_is_running(connection, tournament):
        return
    if plan.all_comers:
        _enter_all_comers(connection, tournament, roster)
    entered = entrants.of(connection, tournament)
    if plan.schedule:
        # Of the starts that passed after a missed one, only the latest gets its chance.
        latest = times.latest_start(plan.schedule, plan.timezone, now) if is_late else 0
        following = (
            latest if latest > tournament.starts_at else next(times.starts_after(plan.schedule, plan.timezone, now))
        )
        repeat_id = tournaments.create(connection, tournament.account_id, plan, following, tournament.series_id)
        carried = [each.entry for each in entered.values() if is_late or each.seeded or not plan.open_entry]
        entrants.add(connection, repeat_id, carried)
    playing = [bot for bot, entrant in entered.items() if not entrant.withdrawn]
    if is_late:
        note = f"it could not start within {plan.lateness_minutes} minutes of its time"
        tournaments.change(connection, tournament, status=TournamentStatus.MISSED, note=note, ended_at=now)
    elif refusal := _refusal(tournament, len(playing)):
        tournaments.change(connection, tournament, status=TournamentStatus.CANCELLED, note=refusal, ended_at=now)
    else:
        _seed_and_freeze(connection, tournament, entered)
        tournaments.change(connection, tournament, status=TournamentStatus.RUNNING, started_at=now)


def _last_one_is_running(connection: Connection, tournament: StoredTournament) -> bool:
    running = tournaments.with_status(connection, TournamentStatus.RUNNING)
    return any(other.series_id == tournament.series_id for other in running)


def _enter_all_comers(connection: Connection, tournament: StoredTournament, roster: Mapping[int, Player]) -> None:
    plan, entered = tournament.plan, entrants.of(connection, tournament)
    house_game = None if tournament.competition_id else plan.setup.slug
    online = [
        Entry(bot)
        for bot, player in roster.items()
        if bot not in entered
        and not player.is_champion  # a whole event would take more than its share of a core
        and (player.game == house_game if player.house else player.ladder == plan.ladder)
    ]
    entrants.add(connection, tournament.id, online)


def _refusal(tournament: StoredTournament, playing: int) -> str | None:
    try:
        count_matches(tournament.plan, playing)
    except OverLimit as error:
        return str(error)
    return "it had fewer than two entrants" if playing < 2 else None


def _seed_and_freeze(connection: Connection, tournament: StoredTournament, entered: Mapping[int, Entrant]) -> None:
    """A gauntlet's challenger and any given seeds come first. The rest go by rating, with lots drawn between equals."""
    ladder = ladders.find(connection, tournament.plan.ladder)
    rated = {row.bot_id: row.fit.rating for row in ratings.standings_of(connection, ladder.id)}
    challenger = next(iter(entered)) if tournament.plan.stages[0].format is Format.GAUNTLET else None
    given = [bot for bot, entrant in entered.items() if entrant.seeded or bot == challenger]
    by_lot = SystemRandom().sample(list(entered.keys() - given), len(entered) - len(given))
    entrants.freeze(connection, tournament, given + sorted(by_lot, key=lambda bot: -rated.get(bot, CENTRE)))
