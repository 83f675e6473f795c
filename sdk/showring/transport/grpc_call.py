"""Carries a Play session over one gRPC call."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import grpc
from google.protobuf.message import DecodeError

from showring.protocol.errors import ComeBack, StreamError
from showring.protocol.limits import HELLO_SECONDS
from showring.protocol.session import Session, take_hello
from showring.v1 import play_pb2 as pb

Context = grpc.aio.ServicerContext[Any, Any]
#: What a write raises once the bot has gone.
GONE = (grpc.aio.BaseError, RuntimeError)


async def read_hello(context: Context) -> tuple[pb.Hello, pb.BotMessage]:
    """The Hello, and the rest of its message."""
    try:
        async with asyncio.timeout(HELLO_SECONDS):
            first = await _next_message(context)
    except TimeoutError:
        raise ComeBack(f"no Hello came within {HELLO_SECONDS} s") from None
    hello = take_hello(first)
    assert first
    # Left to the first write, which may be cancelled, grpc.aio would send this twice and so never send the status.
    await context.send_initial_metadata(())
    return hello, first


async def carry(
    context: Context, session: Session, first: pb.BotMessage, now: Callable[[], float], *ends: asyncio.Future[Any]
) -> None:
    """Until the bot ends the call, or one of `ends` is done. One whose result is a `StreamError` raises it."""
    tasks = [
        asyncio.create_task(_read(context, session, first, now)),
        asyncio.create_task(_write(context, session, now)),
    ]
    try:
        await asyncio.wait([*ends, *tasks], return_when=asyncio.FIRST_COMPLETED)
        for result in [end.result() for end in (*ends, *tasks) if end.done()]:
            if isinstance(result, StreamError):
                raise result
    finally:
        for task in tasks:
            task.cancel()


async def _next_message(context: Context) -> pb.BotMessage | None:
    try:
        message = await context.read()
    except DecodeError as error:
        raise StreamError("that was not a BotMessage") from error
    return message if isinstance(message, pb.BotMessage) else None


async def _read(
    context: Context, session: Session, first: pb.BotMessage, now: Callable[[], float]
) -> StreamError | None:
    message: pb.BotMessage | None = first
    try:
        while message is not None:
            session.receive(message, now())
            message = await _next_message(context)
    except StreamError as error:
        return error
    return None


async def _write(context: Context, session: Session, now: Callable[[], float]) -> None:
    has_output = asyncio.Event()
    session.on_output = has_output.set
    with suppress(*GONE):
        while True:
            has_output.clear()
            while message := session.take_output(now()):
                await context.write(message)
            await has_output.wait()
