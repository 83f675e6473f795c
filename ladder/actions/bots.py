"""What an owner does with a bot: connect it, upload it, choose its version, and read its log."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import astuple
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row

from ladder import clock, limits
from ladder.actions import naming
from ladder.actions.access import Access, require, seen_by
from ladder.actions.competitions import roles, uploading
from ladder.actions.locking import lock_out_game
from ladder.errors import Denied, NotNow
from ladder.languages import Offer
from ladder.store.accounts import bots
from ladder.store.accounts.accounts import Caller
from ladder.store.accounts.bots import Admission, Arrival
from ladder.store.competitions import members
from ladder.store.db.database import Database
from ladder.store.hosting import bot_logs, bundles, hosts, offers, uploads
from ladder.store.hosting.bundles import UploadLimits
from ladder.store.matches import matches
from ladder.store.ratings import ratings
from showring.bundle import archives
from showring.bundle.manifest import manifest_in
from showring.match import Note


class Version(NamedTuple):
    number: int
    label: str
    #: active, ready, draft, late, trial, failed or deleted.
    status: str
    hosted: bool
    #: Why it failed its trial, or was taken off its ladder.
    reason: str | None
    created_at: float
    #: Of its stored files.
    size_bytes: int
    #: Where it plays while it is active.
    ladder: str
    #: Of a team's bot, whether it is the one that is handed in.
    counts: bool
    #: None until it has played in this season of the bot's ladder.
    rating: float | None = None
    interval: float = 0
    matches: int = 0


class Versions(NamedTuple):
    bot: str
    #: Newest first.
    versions: list[Version]
    paused_reason: str
    #: 0 unless the bot is a team's.
    competition_id: int


class Log(NamedTuple):
    entries: list[bot_logs.Entry]
    paused_reason: str


def reconnect(database: Database, arrivals: Collection[Arrival]) -> dict[Arrival, Admission]:
    """`connect` for a crowd, but only for those that have nothing to change."""
    sound = [each for each in arrivals if len(each.name) <= limits.NAME_LENGTH and each.name.isprintable()]
    with database.write_once() as connection:
        return bots.readmit(connection, sound)


def connect(database: Database, caller: Caller, name: str, game: str, label: str, ladder: str) -> Admission:
    """Settle which bot and version a new stream plays as."""
    label = limits.clean_text(label, "a version label", limits.LABEL_LENGTH)
    with seen_by(database, caller).write() as connection:
        if caller.bot_id is None:
            bot = naming.bot_to_connect(connection, caller, name, game, ladder)
            uploading.check_change(connection, bot)
        else:
            bot = bots.get(connection, caller.bot_id)
            # A hosted program is whatever its token says, so the same code can be uploaded under any name.
            if caller.version_id is None and (name.strip().lower() or bot.name, game or bot.game) != (
                bot.name,
                bot.game,
            ):
                raise Denied(f"this token can only play {bot.game} as {bot.full_name}")
        return bots.admit(connection, bot, caller.version_id, label, ladder)


def describe_hosts(database: Database) -> Offer:
    with database.read() as connection:
        return offers.common(connection)


def check_may_submit(database: Database, caller: Caller | None) -> Caller:
    """So that an upload can be refused before it is read."""
    caller = require(caller, Access.OWNER)
    with database.read() as connection:
        if not any(member.competes for member in members.of_account(connection, caller.account_id).values()):
            _require_a_host(connection)
    return caller


def submit(
    database: Database,
    caller: Caller | None,
    name: str,
    game: str,
    archive: bytes,
    label: str,
    ladder: str,
    allowed: UploadLimits,
    draft: bool = False,
    arrived_at: float = 0,
) -> Versions:
    """A deadline goes by `arrived_at`, which is now unless the upload has had to wait its turn."""
    arrived_at = arrived_at or clock.now()
    caller = require(caller, Access.OWNER)
    files = archives.unpack(archive, allowed.bundle)
    archives.command_of(files)
    manifest = manifest_in(files)
    with seen_by(database, caller).write(slow=True) as connection:
        bot = naming.bot_to_upload(connection, caller, name, game, ladder)
        # A deadline doesn't wait for the hosts to come back, so a team's upload is taken, and its trial waits.
        if bot.competition_id is None or hosts.capacity(connection):
            _require_a_host(connection)
            offers.common(connection).check_has(manifest, files)
        late = uploading.check_upload(connection, bot, arrived_at)
        uploads.add(
            connection, bot, archive, label, ladder, allowed.account_mb, draft=draft, arrived_at=arrived_at, late=late
        )
        return _versions(connection, bot.id)


def list_versions(database: Database, caller: Caller | None, name: str, game: str) -> Versions:
    caller = require(caller, Access.OWNER)
    with seen_by(database, caller).snapshot() as connection:
        return _versions(connection, naming.own_bot(connection, caller, name, game, or_as_staff=True).id)


def roll_back(database: Database, caller: Caller | None, name: str, game: str, version: int) -> Versions:
    with _changing(database, caller, name, game) as (connection, bot):
        uploads.roll_back(connection, bot, version)
        return _versions(connection, bot.id)


def promote(database: Database, caller: Caller | None, name: str, game: str, version: int) -> Versions:
    with _changing(database, caller, name, game) as (connection, bot):
        uploads.promote(connection, bot, version)
        return _versions(connection, bot.id)


def prune(
    database: Database, caller: Caller | None, name: str, game: str, versions: Collection[int], keep: int | None
) -> Versions:
    with _changing(database, caller, name, game, slow=True) as (connection, bot):
        uploads.delete(connection, bot, versions, keep, uploading.needed_versions(connection, bot))
        return _versions(connection, bot.id)


def retire(database: Database, caller: Caller | None, name: str, game: str) -> Versions:
    with _changing(database, caller, name, game) as (connection, bot):
        bots.activate(connection, bot.id, None, bot.ladder)
        return _versions(connection, bot.id)


def read_log(database: Database, caller: Caller | None, name: str, game: str, version: int, match_id: int) -> Log:
    """With 0, of any version or any match."""
    caller = require(caller, Access.OWNER)
    with seen_by(database, caller).read() as connection:
        bot = naming.own_bot(connection, caller, name, game, or_as_staff=True)
        return Log(bot_logs.read(connection, bot.id, version, match_id), bot.paused_reason or "")


def read_notes(database: Database, caller: Caller | None, match_id: int) -> list[Note]:
    """Those of the caller's own seats, and for a competition's staff those of its teams'."""
    caller = require(caller, Access.OWNER)
    with seen_by(database, caller).read() as connection:
        match = matches.get(connection, match_id)
        notes = matches.record_of(connection, match).notes
        seated = [bots.get(connection, seat.bot_id) for seat in match.seats]
        readable = [
            naming.owns(connection, caller, bot) or roles.is_staff(connection, caller, bot.competition_id)
            for bot in seated
        ]
    return [note for note in notes if readable[note.seat]]


def _require_a_host(connection: Connection) -> None:
    if problem := hosts.why_none_works(connection):
        raise NotNow(f"this server can't host bots: {problem}; `showring connect` works")


@contextmanager
def _changing(
    database: Database, caller: Caller | None, name: str, game: str, *, slow: bool = False
) -> Iterator[tuple[Connection, Row[Any]]]:
    caller = require(caller, Access.OWNER)
    with seen_by(database, caller).write(slow=slow) as connection:
        game = naming.own_bot(connection, caller, name, game).game
        lock_out_game(connection, game)
        bot = naming.own_bot(connection, caller, name, game)
        uploading.check_change(connection, bot)
        yield connection, bot


def _versions(connection: Connection, bot_id: int) -> Versions:
    bot, sizes = bots.get(connection, bot_id), bundles.sizes_of(connection, bot_id)
    rated, counting = ratings.of_versions(connection, bot_id), uploading.counting_version(connection, bot)
    versions = [
        Version(
            v.number,
            v.label,
            "active" if v.id == bot.active_version_id else _status(v),
            bool(v.bundle),
            v.reason,
            v.created_at,
            sizes.get(v.id, 0),
            v.ladder or bot.ladder,
            v.id == counting,
            *(astuple(rated[v.id]) if v.id in rated else ()),
        )
        for v in uploads.versions_of(connection, bot_id)
    ]
    return Versions(bot.full_name, versions, bot.paused_reason or "", bot.competition_id or 0)


def _status(version: Row[Any]) -> str:
    if version.status != bots.READY:
        return str(version.status)
    return "late" if version.late else "draft" if version.draft else bots.READY
