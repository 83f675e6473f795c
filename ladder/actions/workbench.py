"""What an owner's pages need beyond `bots`: the list of one's bots, a version's files, and its trial."""

from typing import Any, NamedTuple

from sqlalchemy import Connection, Row

from ladder.actions import naming
from ladder.actions.access import Access, require, seen_by
from ladder.errors import NotFound
from ladder.read_models.matches import Match
from ladder.store.accounts import bots
from ladder.store.accounts.accounts import Caller
from ladder.store.competitions import members
from ladder.store.db.database import Database
from ladder.store.hosting import bundles, uploads
from showring.bundle import archives
from showring.bundle.limits import ACCEPTED


class OwnBot(NamedTuple):
    name: str
    game: str
    ladder: str
    #: Set if it is a team's.
    competition_id: int | None
    paused_reason: str | None
    #: The rest are of the active version, and None if it has none.
    version: int | None
    hosted: bool
    rating: float | None
    interval: float | None


def list_own(database: Database, caller: Caller | None) -> list[OwnBot]:
    """The caller's bots and their teams', by game."""
    caller = require(caller, Access.OWNER)
    with database.read() as connection:
        teams = (m.team_id for m in members.of_account(connection, caller.account_id).values() if m.competes)
        return list(map(OwnBot._make, bots.of_accounts(connection, [caller.account_id, *filter(None, teams)])))


def read_files(database: Database, caller: Caller | None, name: str, game: str, number: int) -> archives.Files:
    caller = require(caller, Access.OWNER)
    with seen_by(database, caller).snapshot() as connection:
        version = _upload(connection, caller, name, game, number)
        if version.status == bundles.DELETED:
            raise NotFound(f"the files of version {number} were deleted")
        archive = bundles.archive_of(connection, version.bundle)
    return archives.unpack(archive, ACCEPTED)


def read_trial(database: Database, caller: Caller | None, name: str, game: str, number: int) -> Match:
    """It is queued until the version has been built, and has started."""
    caller = require(caller, Access.OWNER)
    with seen_by(database, caller).snapshot() as connection:
        return Match.of(uploads.trial_of(connection, _upload(connection, caller, name, game, number).id))


def _upload(connection: Connection, caller: Caller, name: str, game: str, number: int) -> Row[Any]:
    bot = naming.own_bot(connection, caller, name, game, or_as_staff=True)
    if version := next((v for v in uploads.versions_of(connection, bot.id) if v.number == number and v.bundle), None):
        return version
    raise NotFound(f"{bot.full_name} has no uploaded version {number}")
