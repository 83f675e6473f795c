"""Uploads, versions and logs."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from google.protobuf.message import DecodeError
from sqlalchemy import Connection, Row

from ladder.errors import Denied, Invalid, OverLimit
from ladder.store.accounts import bots
from ladder.store.accounts.accounts import Caller
from ladder.store.db.database import Lock
from ladder.store.hosting import bot_logs, hosts, uploads
from ladder.store.matches import matches
from referee_service.referee import Backends
from referee_service.rpc.dispatch import Access, Context, in_thread, rpc
from showring.bundle import archives
from showring.v1 import hosting_pb2 as pb

UPLOAD_SECONDS = 600
#: An upload is held in memory until it has been checked.
UPLOADS_AT_ONCE, UPLOADS_PER_OWNER = 32, 4
LARGEST_NUMBER = (1 << 31) - 1


class Hosting:
    descriptor = pb.DESCRIPTOR.services_by_name["Hosting"]

    def __init__(self, backends: Backends) -> None:
        self._database = backends.database
        self._uploading = Counter[int]()
        self._unpacking = asyncio.Lock()

    @rpc(Access.OWNER)
    async def Submit(self, requests: object, context: Context, caller: Caller) -> pb.BotVersions:
        await in_thread(self._require_host)
        with self._counted(caller.account_id):
            try:
                async with asyncio.timeout(UPLOAD_SECONDS):
                    header, archive = await _receive(context)
            except TimeoutError:
                raise OverLimit(f"an upload may take {UPLOAD_SECONDS // 60} minutes") from None
            async with self._unpacking:
                return await in_thread(self._store, header, archive, caller)

    @rpc(Access.OWNER)
    def ListVersions(self, request: pb.OwnBot, caller: Caller) -> pb.BotVersions:
        with self._database.snapshot() as connection:
            return _versions(connection, _find(connection, request, caller).id)

    @rpc(Access.OWNER)
    def RollBack(self, request: pb.RollBackRequest, caller: Caller) -> pb.BotVersions:
        with self._database.write(Lock.SCHEDULING) as connection:
            bot = _find(connection, request.bot, caller)
            uploads.roll_back(connection, bot, request.version)
            return _versions(connection, bot.id)

    @rpc(Access.OWNER)
    def Retire(self, request: pb.OwnBot, caller: Caller) -> pb.BotVersions:
        with self._database.write(Lock.SCHEDULING) as connection:
            bot = _find(connection, request, caller)
            bots.activate(connection, bot.id, None, bot.ladder)
            return _versions(connection, bot.id)

    @rpc(Access.OWNER)
    def GetLogs(self, request: pb.GetLogsRequest, caller: Caller) -> pb.Logs:
        version, match_id = min(request.version, LARGEST_NUMBER), min(request.match_id, matches.LARGEST_ID)
        with self._database.read() as connection:
            bot = _find(connection, request.bot, caller)
            entries = bot_logs.read(connection, bot.id, version, match_id)
        return pb.Logs(entries=[pb.LogEntry(**entry._asdict()) for entry in entries], paused_reason=bot.paused_reason)

    @contextmanager
    def _counted(self, account_id: int) -> Iterator[None]:
        if self._uploading[account_id] >= UPLOADS_PER_OWNER or self._uploading.total() >= UPLOADS_AT_ONCE:
            raise OverLimit("too many uploads are under way; try again shortly")
        self._uploading += Counter([account_id])
        try:
            yield
        finally:
            self._uploading -= Counter([account_id])

    def _require_host(self) -> None:
        with self._database.read() as connection:
            hosts.require_one(connection)

    def _store(self, header: pb.SubmitRequest.Header, archive: bytes, caller: Caller) -> pb.BotVersions:
        archives.command_of(archives.unpack(archive))
        with self._database.write(slow=True) as connection:
            bot = bots.find_or_create(connection, caller.account_id, _own_name(header.bot, caller), header.bot.game)
            uploads.add(connection, bot, archive, header.label, header.ladder)
            return _versions(connection, bot.id)


async def _receive(context: Context) -> tuple[pb.SubmitRequest.Header, bytes]:
    try:
        first, archive = await context.read(), bytearray()
        if not (isinstance(first, pb.SubmitRequest) and first.HasField("header")):
            raise Invalid("an upload must begin with its header")
        while isinstance(request := await context.read(), pb.SubmitRequest):
            if not request.chunk:
                raise Invalid("after an upload's header, each message must hold a chunk")
            archive += request.chunk
            archives.check_size(len(archive))
    except DecodeError as error:
        raise Invalid("that was not a SubmitRequest") from error
    return first.header, bytes(archive)


def _own_name(bot: pb.OwnBot, caller: Caller) -> str:
    owner, _, name = bot.name.rpartition("/")
    if owner and owner.strip().lower() != caller.account:
        raise Denied(f"this is for a bot's owner alone, and you are {caller.account}")
    return name


def _find(connection: Connection, bot: pb.OwnBot, caller: Caller) -> Row[Any]:
    return bots.find(connection, f"{caller.account}/{_own_name(bot, caller).strip()}", bot.game)


def _versions(connection: Connection, bot_id: int) -> pb.BotVersions:
    bot = bots.get(connection, bot_id)
    versions = [
        pb.BotVersion(
            number=version.number,
            label=version.label,
            status="active" if version.id == bot.active_version_id else version.status,
            hosted=version.bundle is not None,
            reason=version.reason,
            created_at=version.created_at,
        )
        for version in uploads.versions_of(connection, bot_id)
    ]
    return pb.BotVersions(bot=bot.full_name, versions=versions, paused_reason=bot.paused_reason)
