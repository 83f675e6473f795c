"""The Play stream."""

import asyncio
import logging
from contextlib import suppress
from functools import partial

from ladder import limits
from ladder.actions import bots
from ladder.actions.access import Access, require
from ladder.errors import OverLimit
from ladder.store.accounts.accounts import Caller, Role
from ladder.store.accounts.bots import Admission, Arrival
from ladder.store.db.database import Database
from ladder.store.matches import queue
from referee_service.connections.stream import Stream
from referee_service.referee import Referee
from referee_service.rpc.dispatch import Context
from referee_service.rpc.threads import Batches, in_thread
from showring.games.catalogue import game_class
from showring.protocol.errors import ComeBack
from showring.protocol.limits import HEARTBEAT_SECONDS, LAG_MS
from showring.protocol.session import HEARTBEAT, Timing
from showring.transport.grpc_call import GONE, carry, read_hello
from showring.v1 import play_pb2 as pb

log = logging.getLogger(__name__)

#: A hosted bot's supervisor is ours, and keeps its clock. This is only a backstop.
SUPERVISED_LAG_MS = 600_000
#: A crowd of new bots queues here, which leaves threads for other calls.
ADMISSIONS_AT_ONCE = 2
LEAVING_SECONDS = 0.25


class Play:
    descriptor = pb.DESCRIPTOR.services_by_name["Referee"]

    def __init__(self, database: Database, referee: Referee) -> None:
        self._database, self._referee = database, referee
        self._admitting = asyncio.Semaphore(ADMISSIONS_AT_ONCE)
        self._returning = Batches[Arrival, Admission](partial(bots.reconnect, database))

    async def Play(self, requests: object, context: Context, caller: Caller | None) -> None:
        caller = require(caller, Access.ANY_TOKEN)
        if refusal := self._referee.streams.refusal:
            raise ComeBack(refusal)
        hello, rest = await read_hello(context)
        if hello.concurrency > limits.MATCHES_PER_BOT:
            raise OverLimit(f"a bot may play {limits.MATCHES_PER_BOT} matches at once, not {hello.concurrency}")
        bot = await self._wait_for(asyncio.create_task(self._admit_in_turn(hello, caller)), context)
        stream = self._open(bot, hello, caller, is_local=context.peer().startswith("unix:"))
        log.debug("%s has connected", bot.name, extra={"bot_id": bot.bot_id})
        leaving = [asyncio.create_task(self._see_out(bot))] if hello.leaving else []
        try:
            await carry(context, stream.session, rest, self._referee.clock.now, stream.closed, *leaving)
        finally:
            for task in leaving:
                task.cancel()
            self._referee.streams.remove(stream)
            log.debug("%s has left", bot.name, extra={"bot_id": bot.bot_id})

    async def _wait_for(self, admission: asyncio.Task[Admission], context: Context) -> Admission:
        """Without heartbeats, the back of a crowd would give up and queue again, and the queue would never shorten."""
        try:
            while True:
                await asyncio.wait([admission], timeout=HEARTBEAT_SECONDS)
                if admission.done():
                    return admission.result()
                self._referee.directory.note_trouble()  # a bot that we keep waiting is not away
                with suppress(*GONE):  # if it has gone, this call is about to be cancelled
                    await context.write(HEARTBEAT)
        finally:
            admission.cancel()

    async def _see_out(self, bot: Admission) -> None:
        """Return when it has no match left. The second look finds one that was being made as it arrived."""
        looks_with_none = 0
        while looks_with_none < 2:
            await asyncio.sleep(LEAVING_SECONDS)
            looks_with_none = 0 if await in_thread(self._has_matches, bot) else looks_with_none + 1

    def _has_matches(self, bot: Admission) -> bool:
        with self._database.read() as connection:
            return bool(queue.open_matches(connection, bot_id=bot.bot_id))

    async def _admit_in_turn(self, hello: pb.Hello, caller: Caller) -> Admission:
        asked = hello.name, hello.game, hello.version, hello.ladder
        if returning := await self._returning.find(Arrival(caller, *asked)):
            return returning
        async with self._admitting:
            return await in_thread(bots.connect, self._database, caller, *asked)

    def _open(self, bot: Admission, hello: pb.Hello, caller: Caller, *, is_local: bool) -> Stream:
        referee, at_once = self._referee, 0 if hello.leaving else hello.concurrency or 1
        presence = bot.presence(referee.name, caller.account_id, at_once)
        lag_ms = LAG_MS if caller.version_id is None else SUPERVISED_LAG_MS
        timing = Timing(hello.heartbeats, lag_ms, late_ms=lag_ms, dozes=is_local and caller.role is Role.HOUSE)
        stream = Stream(presence, caller.token_id, timing, referee.clock, referee.relay)
        rules_version = game_class(bot.game).rules_version
        stream.session.welcome(
            pb.Welcome(bot=bot.name, version=bot.version_number, ladder=bot.ladder, rules_version=rules_version)
        )
        referee.streams.add(stream, is_guest=caller.role is not Role.HOUSE and caller.version_id is None)
        return stream
