"""What an owner does with a bot: connect it, upload it, choose its version, and read its log."""

from typing import Any, NamedTuple

from sqlalchemy import Connection, Row

from ladder import limits
from ladder.actions.access import Access, require
from ladder.errors import Denied, NotNow
from ladder.store.accounts import bots
from ladder.store.accounts.accounts import Caller
from ladder.store.accounts.bots import Admission
from ladder.store.db.database import Database, Lock
from ladder.store.hosting import bot_logs, hosts, uploads
from showring.bundle import archives


class Version(NamedTuple):
    number: int
    label: str
    #: active, ready, trial or failed.
    status: str
    hosted: bool
    #: Why it failed its trial.
    reason: str | None
    created_at: float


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


def check_may_submit(database: Database, caller: Caller | None) -> Caller:
    """So that an upload can be refused before it is read."""
    caller = require(caller, Access.OWNER)
    with database.read() as connection:
        if problem := hosts.why_none_works(connection):
            raise NotNow(f"this server can't host bots: {problem}; `showring connect` works")
    return caller


def submit(
    database: Database, caller: Caller | None, name: str, game: str, archive: bytes, label: str, ladder: str
) -> Versions:
    caller = check_may_submit(database, caller)
    archives.command_of(archives.unpack(archive))
    with database.write(slow=True) as connection:
        bot = bots.find_or_create(connection, caller.account_id, _own_name(caller, name), game)
        uploads.add(connection, bot, archive, label, ladder)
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


def _own_name(caller: Caller, name: str) -> str:
    owner, _, name = name.rpartition("/")
    if owner and owner.strip().lower() != caller.account:
        raise Denied(f"this is for a bot's owner alone, and you are {caller.account}")
    return name


def _own_bot(connection: Connection, caller: Caller, name: str, game: str) -> Row[Any]:
    return bots.find(connection, f"{caller.account}/{_own_name(caller, name).strip()}", game)


def _versions(connection: Connection, bot_id: int) -> Versions:
    bot = bots.get(connection, bot_id)
    versions = [
        Version(
            v.number,
            v.label,
            "active" if v.id == bot.active_version_id else v.status,
            bool(v.bundle),
            v.reason,
            v.created_at,
        )
        for v in uploads.versions_of(connection, bot_id)
    ]
    return Versions(bot.full_name, versions, bot.paused_reason or "")
