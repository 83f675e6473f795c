"""The Play stream."""

import asyncio
import logging
from contextlib import suppress
from typing import Any

import grpc
from google.protobuf.message import DecodeError

from ladder import limits
from ladder.actions import bots
from ladder.actions.access import Access, require
from ladder.bus import Presence
from ladder.errors import Invalid, OverLimit
from ladder.store.accounts.accounts import Caller, Role
from ladder.store.accounts.bots import Admission
from ladder.store.db.database import Database
from ladder.store.matches import queue
from referee_service.connections.relay import encode
from referee_service.connections.stream import HEARTBEAT, HEARTBEAT_SECONDS, ComeBack, Stream
from referee_service.referee import Referee
from referee_service.rpc.dispatch import Context, in_thread
from showring.errors import ShowringError
from showring.games.catalogue import game_class
from showring.protocol.messages import NO_HELLO, begins_with_hello
from showring.v1 import play_pb2 as pb

log = logging.getLogger(__name__)

HELLO_SECONDS = 10
#: A crowd that arrives together queues here, which leaves threads for other calls.
ADMISSIONS_AT_ONCE = 2
LEAVING_SECONDS = 0.25


class Play:
    descriptor = pb.DESCRIPTOR.services_by_name["Referee"]

    def __init__(self, database: Database, referee: Referee) -> None:
        self._database, self._referee = database, referee
        self._admitting = asyncio.Semaphore(ADMISSIONS_AT_ONCE)

    async def Play(self, requests: object, context: Context, caller: Caller | None) -> None:
        caller = require(caller, Access.ANY_TOKEN)
        first = await _first_message(context)
        hello = first.events.pop(0).hello
        if hello.concurrency > limits.MATCHES_PER_BOT:
            raise OverLimit(f"a bot may play {limits.MATCHES_PER_BOT} matches at once, not {hello.concurrency}")
        # Left to the first write, which may be cancelled, grpc.aio would send this twice and so never send the status.
        await context.send_initial_metadata(())
        bot = await self._wait_for(asyncio.create_task(self._admit_in_turn(hello, caller)), context)
        stream = self._open(bot, hello, caller)
        log.debug("%s has connected", bot.name, extra={"bot_id": bot.bot_id})
        tasks = [asyncio.create_task(_read(context, stream, first)), asyncio.create_task(_write(context, stream))]
        if hello.leaving:
            tasks.append(asyncio.create_task(self._see_out(bot)))
        try:
            ends: list[asyncio.Future[Any]] = [*tasks, stream.closed]
            done, _ = await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
            if stream.closed.done():
                raise stream.closed.result()
            for end in done:
                end.result()
        finally:
            for task in tasks:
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
                with suppress(grpc.aio.BaseError, RuntimeError):  # if it has gone, this call is about to be cancelled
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
        async with self._admitting:
            asked = hello.name, hello.game, hello.version, hello.ladder
            return await in_thread(bots.connect, self._database, caller, *asked)

    def _open(self, bot: Admission, hello: pb.Hello, caller: Caller) -> Stream:
        referee, at_once = self._referee, 0 if hello.leaving else hello.concurrency or 1
        presence = Presence(
            bot.route_key, bot.session, referee.name, caller.account_id, bot.bot_id, bot.version_id, at_once
        )
        stream = Stream(presence, caller.token_id, hello.heartbeats, referee.clock, referee.relay)
        rules_version = game_class(bot.game).rules_version
        welcome = pb.Welcome(bot=bot.name, version=bot.version_number, ladder=bot.ladder, rules_version=rules_version)
        stream.send(encode(pb.RefereeEvent(welcome=welcome)))
        referee.streams.add(stream, limited=caller.role is not Role.HOUSE and caller.version_id is None)
        return stream


async def _first_message(context: Context) -> pb.BotMessage:
    try:
        async with asyncio.timeout(HELLO_SECONDS):
            message = await _next_message(context)
    except TimeoutError:
        raise ComeBack(f"no Hello came within {HELLO_SECONDS} s") from None
    if not (message and begins_with_hello(message)):
        raise Invalid(NO_HELLO)
    return message


async def _next_message(context: Context) -> pb.BotMessage | None:
    try:
        message = await context.read()
    except DecodeError as error:
        raise Invalid("that was not a BotMessage") from error
    return message if isinstance(message, pb.BotMessage) else None


async def _read(context: Context, stream: Stream, first: pb.BotMessage) -> None:
    message: pb.BotMessage | None = first
    try:
        while message is not None:
            stream.receive(message)
            message = await _next_message(context)
    except ShowringError as error:
        stream.close(error)


async def _write(context: Context, stream: Stream) -> None:
    try:
        while True:
            await context.write(await stream.next_message())
    except (grpc.aio.BaseError, RuntimeError) as error:
        log.debug("a write failed, so the bot has gone: %s", error)
