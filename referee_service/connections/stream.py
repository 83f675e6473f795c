"""One bot's open stream: its turns, their clocks, and what waits to be written to it."""

import asyncio
from dataclasses import dataclass

from ladder import limits
from ladder.bus import Presence
from ladder.errors import OverLimit
from referee_service.clock import FairClock
from referee_service.connections.relay import Notification, Offer, Relay, Report, Verdict, encode
from referee_service.throttle import Bucket
from referee_service.wakeup import Wakeup
from showring.errors import ShowringError
from showring.v1 import play_pb2 as pb

HEARTBEAT_SECONDS = 2.0
SILENCE_SECONDS = 5.0
#: A seat whose last word was lost on the relay is forgotten after this long.
FORGET_SECONDS = 600.0

HEARTBEAT = encode(pb.RefereeEvent(heartbeat=pb.Heartbeat()))


class Replaced(ShowringError):
    """A newer stream has taken over this bot."""


class ComeBack(ShowringError):
    """The stream ends for a reason that another will mend."""


@dataclass(slots=True)
class _Turn:
    offer: Offer
    asked_at: float
    report: Report | None = None


class Stream:
    def __init__(self, presence: Presence, token_id: int, heartbeats: bool, clock: FairClock, relay: Relay) -> None:
        self.presence, self.token_id = presence, token_id
        #: Done, with the reason, once the referee has ended the stream.
        self.closed: asyncio.Future[ShowringError] = asyncio.get_running_loop().create_future()
        self._heartbeats, self._clock, self._relay = heartbeats, clock, relay
        #: The latest turn of each (match, seat).
        self._turns: dict[tuple[int, int], _Turn] = {}
        self._outbox: list[bytes] = []
        self._unread_bytes = 0
        self._wakeup = Wakeup()
        self._chatter = Bucket()
        self._heard_at = self._wrote_at = clock.now()

    def send(self, event: bytes) -> None:
        self._outbox.append(event)
        self._unread_bytes += len(event)
        self._wakeup.set()
        if self._unread_bytes > limits.UNREAD_BYTES:
            self.close(OverLimit(f"over {limits.UNREAD_BYTES >> 20} MiB of events were left unread"))

    async def next_message(self) -> bytes:
        """All that is waiting, or as much of it as fits in one message."""
        while not self._outbox:
            await self._wakeup.wait()
        count = len(self._outbox)
        while count > 1 and sum(map(len, self._outbox[:count])) > limits.MESSAGE_BYTES:
            count //= 2
        message, self._outbox = b"".join(self._outbox[:count]), self._outbox[count:]
        self._unread_bytes -= len(message)
        self._wrote_at = self._clock.now()
        return message

    def offer(self, offer: Offer) -> None:
        known = self._turns.get((offer.match_id, offer.seat))
        if self.closed.done() or (known and (offer.claims, offer.turn) < (known.offer.claims, known.offer.turn)):
            return
        if known and offer.turn == known.offer.turn:  # our report was lost, or the match has a new referee
            known.offer = offer
            if known.report:
                self._relay.send(offer.referee, known.report)
            return
        self._turns[offer.match_id, offer.seat] = _Turn(offer, self._clock.now())
        self.send(offer.event if known else offer.match_started + offer.event)

    def tell(self, word: Notification) -> None:
        if word.last:
            self._turns.pop((word.match_id, word.seat), None)
        self.send(word.event)

    def receive(self, message: pb.BotMessage) -> None:
        """Raises `OverLimit` at a flood. Answers to open turns never count towards one."""
        self._heard_at = self._clock.now()
        if len(message.events) > limits.EVENTS_PER_MESSAGE:
            raise OverLimit(f"a message holds at most {limits.EVENTS_PER_MESSAGE:,} events")
        if not message.events:
            self._chatter.take()
        for event in message.events:
            match event.WhichOneof("event"):
                case "move":
                    self._answer(event.move, Verdict.ANSWERED, event.move.action[: limits.ACTION_LENGTH])
                case "resignation":
                    self._answer(event.resignation, Verdict.RESIGNED)
                case "heartbeat":
                    self._chatter.take()
                case other:
                    reason = "Hello comes once, at the start" if other else "an event was empty, or of an unknown kind"
                    self._refuse(pb.Refusal(code=pb.Refusal.UNEXPECTED_EVENT, reason=reason))

    def keep_time(self, now: float) -> None:
        for key, turn in list(self._turns.items()):
            if turn.report is None and (now - turn.asked_at) * 1000 > turn.offer.time_left_ms + 1:
                self._report(turn, Verdict.TIMED_OUT, now)
            elif turn.report and now - turn.asked_at > FORGET_SECONDS + turn.report.ms / 1000:
                del self._turns[key]
        if self._heartbeats and now - self._heard_at > SILENCE_SECONDS:
            self.close(ComeBack(f"nothing came from the bot for {SILENCE_SECONDS:g} s"))
        elif now - self._wrote_at > HEARTBEAT_SECONDS and not self._outbox:
            self.send(HEARTBEAT)

    def close(self, reason: ShowringError) -> None:
        """End the stream, and stop its clocks."""
        if not self.closed.done():
            self.closed.set_result(reason)
            now = self._clock.now()
            for turn in self._turns.values():
                if turn.report is None:
                    self._report(turn, Verdict.INTERRUPTED, now)

    def _answer(self, answer: pb.Move | pb.Resignation, verdict: Verdict, action: str = "") -> None:
        match_id, seat, number = answer.match_id, answer.seat, answer.turn
        turn = self._turns.get((match_id, seat))
        if turn and turn.offer.turn == number and turn.report is None:
            self._report(turn, verdict, self._heard_at, action)
            return
        if turn is None:
            code, reason = (
                pb.Refusal.NO_SUCH_SEAT,
                f"match {match_id} is over, or has asked this bot nothing in seat {seat}",
            )
        else:
            code, reason = pb.Refusal.TURN_NOT_OPEN, f"turn {number} of match {match_id} is not open"
        self._refuse(pb.Refusal(code=code, reason=reason, match_id=match_id, seat=seat, turn=number))

    def _refuse(self, refusal: pb.Refusal) -> None:
        self._chatter.take()
        self.send(encode(pb.RefereeEvent(refusal=refusal)))

    def _report(self, turn: _Turn, verdict: Verdict, now: float, action: str = "") -> None:
        offer, ms = turn.offer, max(0, int((now - turn.asked_at) * 1000))
        turn.report = Report(offer.match_id, offer.seat, offer.turn, verdict, ms, action)
        self._relay.send(offer.referee, turn.report)
