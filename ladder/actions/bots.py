"""What an owner does with a bot: connect it, upload it, choose its version, and read its log."""

from collections.abc import Collection
from dataclasses import astuple
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row

from ladder import limits
from ladder.actions.access import Access, require
from ladder.errors import Denied, NotNow
from ladder.languages import Offer
from ladder.store.accounts import bots
from ladder.store.accounts.accounts import Caller
from ladder.store.accounts.bots import Admission
from ladder.store.db.database import Database, Lock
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
    #: active, ready, draft, trial, failed or deleted.
    status: str
    hosted: bool
    #: Why it failed its trial, or was taken off its ladder.
    reason: str | None
    created_at: float
    #: Of its stored files.
    size_bytes: int
    #: None until it has played in this season of the bot's ladder.
    rating: float | None = None
    interval: float = 0
    matches: int = 0


class Versions(NamedTuple):
    bot: str
    #: Newest first.
    versions: list[Version]
    paused_reason: str


class Log(NamedTuple):
    entries: list[bot_logs.Entry]
    paused_reason: str


def connect(database: Database, caller: Caller, name: str, game: str, label: str, ladder: str) -> Admission:
    """Settle which bot and version a new stream plays as."""
    if all(text.isprintable() for text in (name, game, label, ladder)):  # the rest are refused below
        with database.write_once() as connection:
            if returning := bots.readmit(connection, caller, game, name, label, ladder):
                return returning
    label = limits.clean_text(label, "a version label", limits.LABEL_LENGTH)
    with database.write() as connection:
        if caller.bot_id is None:
            bot = bots.find_or_create(connection, caller.account_id, name, game)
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
        if problem := hosts.why_none_works(connection):
            raise NotNow(f"this server can't host bots: {problem}; `showring connect` works")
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
) -> Versions:
    caller = check_may_submit(database, caller)
    files = archives.unpack(archive, allowed.bundle)
    archives.command_of(files)
    describe_hosts(database).check_has(manifest_in(files), files)
    with database.write(slow=True) as connection:
        bot = bots.find_or_create(connection, caller.account_id, own_name(caller, name), game)
        uploads.add(connection, bot, archive, label, ladder, allowed.account_mb, draft=draft)
        return _versions(connection, bot.id)


def list_versions(database: Database, caller: Caller | None, name: str, game: str) -> Versions:
    caller = require(caller, Access.OWNER)
    with database.snapshot() as connection:
        return _versions(connection, _own_bot(connection, caller, name, game).id)


def roll_back(database: Database, caller: Caller | None, name: str, game: str, version: int) -> Versions:
    caller = require(caller, Access.OWNER)
    with database.write(Lock.SCHEDULING) as connection:
        bot = _own_bot(connection, caller, name, game)
        uploads.roll_back(connection, bot, version)
        return _versions(connection, bot.id)


def promote(database: Database, caller: Caller | None, name: str, game: str, version: int) -> Versions:
    caller = require(caller, Access.OWNER)
    with database.write(Lock.SCHEDULING) as connection:
        bot = _own_bot(connection, caller, name, game)
        uploads.promote(connection, bot, version)
        return _versions(connection, bot.id)


def prune(
    database: Database, caller: Caller | None, name: str, game: str, versions: Collection[int], keep: int | None
) -> Versions:
    caller = require(caller, Access.OWNER)
    with database.write(Lock.SCHEDULING, slow=True) as connection:
        bot = _own_bot(connection, caller, name, game)
        uploads.delete(connection, bot, versions, keep)
        return _versions(connection, bot.id)


def retire(database: Database, caller: Caller | None, name: str, game: str) -> Versions:
    caller = require(caller, Access.OWNER)
    with database.write(Lock.SCHEDULING) as connection:
        bot = _own_bot(connection, caller, name, game)
        bots.activate(connection, bot.id, None, bot.ladder)
        return _versions(connection, bot.id)


def read_log(database: Database, caller: Caller | None, name: str, game: str, version: int, match_id: int) -> Log:
    """With 0, of any version or any match."""
    caller = require(caller, Access.OWNER)
    with database.read() as connection:
        bot = _own_bot(connection, caller, name, game)
        return Log(bot_logs.read(connection, bot.id, version, match_id), bot.paused_reason or "")


def read_notes(database: Database, caller: Caller | None, match_id: int) -> list[Note]:
    """Those of the caller's own seats."""
    caller = require(caller, Access.OWNER)
    with database.read() as connection:
        match = matches.get(connection, match_id)
        notes = matches.record_of(connection, match).notes
    return [note for note in notes if match.players[note.seat].partition("/")[0] == caller.account]


def own_name(caller: Caller, name: str) -> str:
    owner, _, name = name.rpartition("/")
    if owner and owner.strip().lower() != caller.account:
        raise Denied(f"this is for a bot's owner alone, and you are {caller.account}")
    return name


def _own_bot(connection: Connection, caller: Caller, name: str, game: str) -> Row[Any]:
    return bots.find(connection, f"{caller.account}/{own_name(caller, name).strip()}", game)


def _versions(connection: Connection, bot_id: int) -> Versions:
    bot, sizes = bots.get(connection, bot_id), bundles.sizes_of(connection, bot_id)
    rated = ratings.of_versions(connection, bot_id)
    versions = [
        Version(
            v.number,
            v.label,
            "active" if v.id == bot.active_version_id else "draft" if v.draft and v.status == bots.READY else v.status,
            bool(v.bundle),
            v.reason,
            v.created_at,
            sizes.get(v.id, 0),
            *(astuple(rated[v.id]) if v.id in rated else ()),
        )
        for v in uploads.versions_of(connection, bot_id)
    ]
    return Versions(bot.full_name, versions, bot.paused_reason or "")
