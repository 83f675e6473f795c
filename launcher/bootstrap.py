"""Opens what a server stands on, and makes a new database ready for use."""

import fcntl
import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import product

from sqlalchemy import Connection

from ladder import installed_games
from ladder.bus import Bus, BusError, LocalBus, RedisBus
from ladder.store.accounts import accounts, bots
from ladder.store.accounts.accounts import Role
from ladder.store.db import schema
from ladder.store.db.database import Database
from ladder.store.db.locks import Lock
from ladder.store.ratings import ladders
from launcher import house, roles
from launcher.settings import Settings
from showring.bots import HOUSE_BOTS
from showring.errors import ShowringError, suggest
from showring.files import write_private

log = logging.getLogger(__name__)


def open_bus(settings: Settings) -> Bus:
    if settings.role and not settings.redis:
        raise ShowringError("--role splits a server over several processes, which need --redis to find each other")
    if not settings.redis:
        return LocalBus()
    try:
        bus = RedisBus(settings.redis)
        bus.presence()
    except ValueError as error:
        raise ShowringError("a Redis URL looks like redis://:PASSWORD@HOST:6379/0") from error
    except BusError as error:
        raise ShowringError(f"{error} Check --redis.") from error
    return bus


@contextmanager
def open_database(settings: Settings) -> Iterator[Database]:
    database = Database(settings.database_url)
    with ExitStack() as stack:
        stack.callback(database.close)
        if database.file:
            make_file(database)
            lock = stack.enter_context(database.file.with_suffix(".lock").open("w"))
            try:
                fcntl.flock(lock, (fcntl.LOCK_SH if settings.redis else fcntl.LOCK_EX) | fcntl.LOCK_NB)
            except BlockingIOError as error:
                raise ShowringError(f"another server is using {database}; stop it, or give another --data") from error
        schema.migrate(database)
        _prepare(database, settings)
        yield database


def make_file(database: Database) -> None:
    """A database holds the seeds of live matches, so other users of the machine are kept out of its file."""
    if database.file and not database.file.exists():
        database.file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        database.file.touch(mode=0o600)


def new_admin_token(database: Database, settings: Settings) -> None:
    with database.write(Lock.SCHEMA) as connection:
        _write_admin_token(settings, accounts.rotate_token(connection, accounts.find(connection, Role.ADMIN)))


def _prepare(database: Database, settings: Settings) -> None:
    with database.write(Lock.SCHEMA, slow=True) as connection:
        ladders.create_defaults(connection, settings.clock)
        if not accounts.exists(connection, Role.ADMIN):
            accounts.create(connection, Role.HOUSE, Role.HOUSE)
            admin = accounts.create(connection, Role.ADMIN, Role.ADMIN)
            _write_admin_token(settings, accounts.issue_token(connection, admin))
            log.info("the admin's token is in %s", settings.admin_token_file)
        known = [ladder.name for ladder in ladders.current(connection)]
        for name in sorted(set(settings.exhibition).difference(known)):  # no error, since the admin may yet create it
            log.warning('--exhibition names no ladder with "%s"; %s', name, suggest(name, known))
        if settings.role in (None, roles.ServerRole.HOUSE) and not settings.no_house:
            _enrol_house_bots(connection)


def _enrol_house_bots(connection: Connection) -> None:
    """So that a tournament can name them as soon as a new server is ready, before they have connected."""
    owner = accounts.find(connection, Role.HOUSE)
    for game, name in product(installed_games.working(), HOUSE_BOTS):
        bot = bots.find_or_create(connection, owner, name, game.slug)
        version_id = bots.dial_in_version(connection, bot, house.label_of(name, game.slug))
        if version_id != bot.active_version_id:
            bots.activate(connection, bot.id, version_id, game.slug)


def _write_admin_token(settings: Settings, token: str) -> None:
    """Called before the commit, so that there is never a token that nobody has."""
    write_private(settings.admin_token_file, token + "\n")
