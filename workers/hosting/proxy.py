"""Stands between a hosted bot and the referee.

The stream to the referee is ours, and carries only answers to open turns. So nothing that a bot does can end it, and
pass a loss off as the server's fault. The bot's own socket serves Play and nothing else.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic

import grpc

from ladder import limits
from showring.bots import Random
from showring.client.endpoint import Endpoint
from showring.client.stream import HEARTBEAT_SECONDS, BotStream
from showring.protocol.messages import NO_HELLO, begins_with_hello
from showring.v1 import play_pb2 as pb
from workers.hosting.limits import Allowance, BotFault

SERVER_OPTIONS = [
    ("grpc.max_receive_message_length", limits.MESSAGE_BYTES),
    ("grpc.max_allowed_incoming_connections", 16),
    ("grpc.max_concurrent_streams", 16),
]
UNREAD_EVENTS = 1_000

_Context = grpc.aio.ServicerContext[pb.BotMessage, pb.RefereeMessage]


@dataclass
class _Seat:
    started: pb.RefereeEvent
    turn: pb.Turn | None = None
    asked_at: float = 0.0
    answer: pb.BotEvent | None = None

    @property
    def is_open(self) -> bool:
        return self.turn is not None and self.answer is None


class Proxy(BotStream):
    def __init__(self, referee: Endpoint, game: str, trial_seat: int | None) -> None:
        """In a trial the bot has one seat, and the others are played here at random."""
        super().__init__(referee, pb.Hello(game=game), Random)
        #: Done at the bot's first fault.
        self.fault: asyncio.Future[BotFault] = asyncio.get_running_loop().create_future()
        self.greeted = asyncio.Event()
        #: Since when the bot has had no stream.
        self.away_since: float | None = monotonic()
        self.latest_match = 0
        self._trial_seat = trial_seat
        self._resigning = self._asked = False
        self._welcome: pb.RefereeEvent | None = None
        self._seats: dict[tuple[int, int], _Seat] = {}
        self._to_bot: asyncio.Queue[pb.RefereeEvent] | None = None
        self._chatter = Allowance(limits.REQUEST_BURST, "it flooded its stream with events that answer no turn")

    @property
    def match_in_play(self) -> int:
        return next((match_id for match_id, _ in reversed(self._seats)), 0)

    def was_asking(self) -> bool:
        """Whether the bot has had a turn open at any time since this was last called."""
        asked, self._asked = self._asked, any(seat.is_open for seat in self._seats.values())
        return asked

    def blame(self, fault: BotFault) -> None:
        if not self.fault.done():
            self.fault.set_result(fault)

    def resign(self) -> None:
        """Forfeit every turn, from now on."""
        self._resigning, self._to_bot = True, None
        for seat in self._seats.values():
            if seat.is_open:
                self._offer(seat)

    def hear(self, event: pb.RefereeEvent) -> None:
        kind = event.WhichOneof("event")
        if kind in ("match_started", "turn", "refusal", "match_ended"):
            about = getattr(event, kind)
            if self._trial_seat in (None, about.seat):
                self._hear_of_seat(event, (about.match_id, about.seat))
            else:
                super().hear(event)
        elif kind == "welcome":
            super().hear(event)
            if self._welcome is None:
                self._welcome = event
                self._tell(event)
        elif kind != "heartbeat":
            self._tell(event)

    async def play(self, messages: AsyncIterator[pb.BotMessage], context: _Context) -> None:
        """The Play call, as the bot's socket serves it."""
        first = await anext(aiter(messages), pb.BotMessage())
        if not begins_with_hello(first):
            await context.abort(grpc.StatusCode.INVALID_ARGUMENT, NO_HELLO)
        del first.events[0]
        self._take(first)
        outbox = self._to_bot = asyncio.Queue()
        self._greet()
        writing = asyncio.create_task(self._write_to_bot(outbox, context))
        try:
            async for message in messages:
                self._take(message)
        finally:
            writing.cancel()
            if self._to_bot is outbox:
                self._to_bot, self.away_since = None, monotonic()

    def _greet(self) -> None:
        self.away_since = None
        self.greeted.set()
        if self._welcome:
            self._tell(self._welcome)
        for seat in self._seats.values():
            self._tell(seat.started)
            if seat.is_open:
                self._offer(seat)

    async def _write_to_bot(self, outbox: asyncio.Queue[pb.RefereeEvent], context: _Context) -> None:
        with suppress(grpc.aio.BaseError, RuntimeError):  # the bot has gone
            while self._to_bot is outbox:
                event = pb.RefereeEvent(heartbeat=pb.Heartbeat())
                with suppress(TimeoutError):
                    async with asyncio.timeout(HEARTBEAT_SECONDS):
                        event = await outbox.get()
                await context.write(pb.RefereeMessage(events=[event]))

    def _hear_of_seat(self, event: pb.RefereeEvent, key: tuple[int, int]) -> None:
        if not event.HasField("turn"):
            if event.HasField("match_started"):
                self._seats.setdefault(key, _Seat(event))
                self.latest_match = key[0]
            elif event.HasField("match_ended"):
                self._seats.pop(key, None)
            self._tell(event)
            return
        seat = self._seats[key]
        if seat.turn is None or seat.turn.turn != event.turn.turn:
            if seat.is_open and self._trial_seat is not None:  # by the game's own rule, a missed move is no forfeit
                self.blame(BotFault("it ran out of time"))
            seat.turn, seat.asked_at, seat.answer = event.turn, monotonic(), None
            self._asked = True
            self._offer(seat)
        elif seat.answer:  # asked again, after a reconnection
            self._send(seat.answer)

    def _offer(self, seat: _Seat) -> None:
        turn = seat.turn
        assert turn
        if self._resigning:
            seat.answer = pb.BotEvent(
                resignation=pb.Resignation(match_id=turn.match_id, seat=turn.seat, turn=turn.turn)
            )
            self._send(seat.answer)
        else:
            event = pb.RefereeEvent(turn=turn)
            event.turn.time_left_ms = max(0, turn.time_left_ms - int((monotonic() - seat.asked_at) * 1000))
            self._tell(event)

    def _tell(self, event: pb.RefereeEvent) -> None:
        if self._to_bot and self._to_bot.qsize() >= UNREAD_EVENTS:
            self.blame(BotFault("it stopped reading its stream"))
        elif self._to_bot:
            self._to_bot.put_nowait(event)

    def _take(self, message: pb.BotMessage) -> None:
        answers = sum(map(self._pass_on, message.events[: limits.EVENTS_PER_MESSAGE]))
        try:
            self._chatter.spend(max(1, len(message.events)) - answers, limits.REQUESTS_PER_SECOND)
        except BotFault as fault:
            self.blame(fault)

    def _pass_on(self, event: pb.BotEvent) -> bool:
        """Return whether the event answered an open turn."""
        if event.WhichOneof("event") not in ("move", "resignation"):
            return False
        answer = event.move if event.HasField("move") else event.resignation
        match_id, place, number = answer.match_id, answer.seat, answer.turn
        seat = self._seats.get((match_id, place))
        if seat and seat.turn and seat.is_open and seat.turn.turn == number:
            event.DiscardUnknownFields()
            if event.HasField("move"):
                event.move.action = event.move.action[: limits.ACTION_LENGTH]
            seat.answer = event
            self._send(event)
            return True
        code = pb.Refusal.TURN_NOT_OPEN if seat else pb.Refusal.NO_SUCH_SEAT
        reason = f"turn {number} of match {match_id} is not open"
        refusal = pb.Refusal(code=code, reason=reason, match_id=match_id, seat=place, turn=number)
        self._tell(pb.RefereeEvent(refusal=refusal))
        return False
