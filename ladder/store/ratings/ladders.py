"""Ladders and their seasons."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import sqlalchemy as sa
from sqlalchemy import ColumnElement, Connection

from ladder import clock, installed_games, limits
from ladder.errors import AlreadyExists, NotFound
from ladder.setup import Setup
from ladder.store.db.database import insert_into
from ladder.store.matches import setups
from ladder.store.matches.status import UNSETTLED
from ladder.store.sight import visible
from ladder.store.tables.play import ladders, matches
from showring import games
from showring.errors import printable, suggest
from showring.games import Game
from showring.games.catalogue import load_with
from showring.match import Clock
from showring.rating.scale import Advantage

_ALL = sa.select(ladders).order_by(ladders.c.name, ladders.c.season)
_OPEN = ladders.c.closed_at.is_(None)


@dataclass(frozen=True, slots=True)
class Ladder:
    """One season of a ladder."""

    id: int
    name: str
    season: int
    setup_id: int
    setup: Setup
    shared_owners: bool
    paused: bool
    closed: bool
    rated: int
    struck: int
    #: By seat. Empty before the first fit, and in a cooperative game.
    seat_advantages: tuple[Advantage, ...] = ()
    competition_id: int | None = None

    @property
    def matches(self) -> int:
        """Those that count: rated, and not voided since."""
        return self.rated - self.struck


def where(connection: Connection, *conditions: ColumnElement[bool]) -> list[Ladder]:
    rows = connection.execute(_ALL.where(*conditions, visible(connection, ladders.c.competition_id))).all()
    known = setups.by_id(connection)
    return [
        Ladder(
            r.id,
            r.name,
            r.season,
            r.setup_id,
            known[r.setup_id],
            r.shared_owners,
            r.paused,
            bool(r.closed_at),
            r.rated,
            r.struck,
            tuple(Advantage(*each) for each in r.seat_advantages or ()),
            r.competition_id,
        )
        for r in rows
    ]


def current(connection: Connection) -> list[Ladder]:
    """The open season of each ladder."""
    return where(connection, _OPEN)


def open_to_all(connection: Connection) -> list[Ladder]:
    return where(connection, _OPEN, ladders.c.competition_id.is_(None))


def exists(connection: Connection, name: str) -> bool:
    """Whether the name is taken, even by one that is hidden."""
    return connection.scalar(sa.select(ladders.c.id).where(ladders.c.name == name).limit(1)) is not None


def usual_setup(connection: Connection, game: str) -> Setup:
    """That of the game's own ladder, or else of its defaults."""
    own = [each.setup for each in where(connection, _OPEN, ladders.c.name == game) if each.setup.slug == game]
    return own[0] if own else Setup.of(games.load(game), Clock())


def by_ids(connection: Connection, ids: Collection[int]) -> list[Ladder]:
    return where(connection, ladders.c.id.in_(ids)) if ids else []


def find(connection: Connection, name: str, season: int = 0) -> Ladder:
    """A ladder's open season, or the one with this number."""
    name = printable(name).strip().lower()
    seasons = where(connection, ladders.c.name == name)
    if not seasons:
        raise NotFound(f'unknown ladder "{name}"; {suggest(name, (ladder.name for ladder in current(connection)))}')
    if season > len(seasons):
        raise NotFound(f"the ladder {name} is only in season {len(seasons)}")
    return seasons[season - 1] if season else seasons[-1]


def create(
    connection: Connection, name: str, setup: Setup, shared_owners: bool = False, competition_id: int | None = None
) -> Ladder:
    name = limits.clean_name(name, "a ladder")
    if not _insert(connection, name, 1, setups.id_of(connection, setup), shared_owners, competition_id):
        raise AlreadyExists(f'there is a ladder called "{name}" already')
    return find(connection, name)


def create_defaults(connection: Connection, clock: Clock | None) -> None:
    """Give each installed game the ladder named by its slug. A clock, if given, also replaces that of an old one."""
    existing = {ladder.name: ladder for ladder in where(connection, _OPEN)}
    for game in installed_games.working():
        if (old := existing.get(game.slug)) is None:
            _insert(connection, game.slug, 1, setups.id_of(connection, _fair(game, clock or Clock())), False)
        elif clock:
            setup_id = setups.id_of(connection, replace(old.setup, move_ms=clock.move_ms, bank_ms=clock.bank_ms))
            connection.execute(sa.update(ladders).where(ladders.c.id == old.id).values(setup_id=setup_id))


def set_paused(connection: Connection, name: str, paused: bool) -> Ladder:
    connection.execute(sa.update(ladders).where(ladders.c.id == find(connection, name).id).values(paused=paused))
    return find(connection, name)


def start_season(connection: Connection, name: str) -> Ladder:
    """Close the open season. Matches not yet rated count for the new one. Needs the scheduling and rating locks.

    If its game can no longer be set up as it was, the new season takes the game's usual seats and options.
    A game's own ladder takes the options that make its seats fair.
    """
    old = find(connection, name)
    setup = old.setup
    if setup.problem or old.name == setup.slug:
        setup = _fair(games.load(setup.slug) if setup.problem else setup.game, setup.clock)
    connection.execute(sa.update(ladders).where(ladders.c.id == old.id).values(closed_at=clock.now()))
    _insert(
        connection, old.name, old.season + 1, setups.id_of(connection, setup), old.shared_owners, old.competition_id
    )
    new = set_paused(connection, name, old.paused)
    if setup == old.setup:
        unsettled = sa.update(matches).where(matches.c.status.in_(UNSETTLED), matches.c.ladder_id == old.id)
        connection.execute(unsettled.values(ladder_id=new.id))
    return new


def _fair(game: Game, clock: Clock) -> Setup:
    return Setup.of(load_with(game.slug, game.seats, {**game.options, **game.fair_options}), clock)


def _insert(
    connection: Connection,
    name: str,
    season: int,
    setup_id: int,
    shared_owners: bool,
    competition_id: int | None = None,
) -> bool:
    values = {"name": name, "season": season, "setup_id": setup_id, "shared_owners": shared_owners}
    new = insert_into(connection, ladders).values(created_at=clock.now(), competition_id=competition_id, **values)
    return connection.scalar(new.on_conflict_do_nothing().returning(ladders.c.id)) is not None
