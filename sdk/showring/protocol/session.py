"""The referee's end of the Play protocol, for one bot: its open turns, their clocks, and what waits to be written.

It has no I/O and no clock. An adapter hands it the bot's messages and the time, in seconds, and writes its output.
"""

from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple

import msgspec

from showring.allowance import Allowance
from showring.games.history import Seen
from showring.match import NOTE_LENGTH
from showring.protocol import limits
from showring.protocol.errors import Silent, StreamError, TooMuch
from showring.protocol.messages import encode, set_seen
from showring.v1 import play_pb2 as pb

#: A seat whose ending never reached the session is forgotten this long after its last turn.
FORGET_SECONDS = 600.0

HEARTBEAT = encode(heartbeat=pb.Heartbeat())


class Question(msgspec.Struct, array_like=True):
    """A turn for the bot. Its two events are encoded already, since most are only passed along."""

    match_id: int
    seat: int
    turn: int
    time_left_ms: int
    match_started: bytes
    event: bytes
    #: The seat's history from item `seen_from` on, which must cover all that the stream hasn't been sent.
    seen: tuple[Seen, ...] = ()
    seen_from: int = 0
    #: Whether `event` holds those items already. It is then rewritten only for a stream that needs fewer.
    holds_seen: bool = False


class Verdict(IntEnum):
    ANSWERED = 0
    RESIGNED = 1
    TIMED_OUT = 2
    INTERRUPTED = 3


class Report(msgspec.Struct, tag=3, array_like=True):
    """What became of a question. `ms` is on the bot's clock, and `away_ms` is for a silence that broke its promise."""

    match_id: int
    seat: int
    turn: int
    verdict: Verdict
    ms: int
    action: str = ""
    away_ms: int = 0
    note: str = ""


class Timing(NamedTuple):
    #: Whether the bot has promised heartbeats. Only then can silence be told from thought.
    heartbeats: bool = False
    #: How much less than our own measure a move may say that it took.
    lag_ms: int = 0
    #: How long past its deadline an answer is waited for.
    late_ms: int = 0
    #: Whether both ends stay quiet between matches. That suits only a link that can't break silently.
    dozes: bool = False


class _Turn(msgspec.Struct):
    question: Question
    asked_at: float
    #: How many items of the seat's history this stream has been sent.
    told: int = 0
    #: Seconds of it for which the bot was silent, against its promise.
    away: float = 0.0
    is_held: bool = False
    report: Report | None = None


def take_hello(first: pb.BotMessage | None) -> pb.Hello:
    """Take the Hello out of a stream's first message. The rest of it is for `Session.receive`."""
    if not (first and first.events and first.events[0].HasField("hello")):
        raise StreamError("a stream's first event must be a Hello")
    return first.events.pop(0).hello


class Session:
    """`receive` and `keep_time` raise `StreamError` when the stream must end."""

    def __init__(self, on_report: Callable[[Report], None], timing: Timing, now: float) -> None:
        #: Called when there is something for `take_output`.
        self.on_output: Callable[[], None] = lambda: None
        #: From the latest message's `take_output` until the adapter came back for more.
        self.write_seconds = 0.0
        self._is_writing = False
        self._on_report, self._timing = on_report, timing
        #: The latest turn of each (match, seat).
        self._turns: dict[tuple[int, int], _Turn] = {}
        self._welcome = b""
        self._outbox: list[bytes] = []
        self._unread_bytes = 0
        self._chatter = Allowance(limits.REQUEST_BURST, limits.REQUESTS_PER_SECOND, now)
        self._heard_at = self._wrote_at = now
        self._ignored_a_turn = False

    @property
    def is_asking(self) -> bool:
        return any(turn.report is None for turn in self._turns.values())

    @property
    def is_dozing(self) -> bool:
        return self._timing.dozes and not self._turns

    def knows(self, match_id: int, seat: int) -> bool:
        return (match_id, seat) in self._turns

    def is_open(self, asked: pb.Turn) -> bool:
        turn = self._turns.get((asked.match_id, asked.seat))
        return bool(turn and turn.question.turn == asked.turn and turn.report is None)

    def time_left_ms(self, asked: pb.Turn, now: float) -> int:
        turn = self._turns[asked.match_id, asked.seat]
        return max(0, turn.question.time_left_ms - _ms(now - turn.asked_at))

    def hold_clock(self, asked: pb.Turn) -> None:
        """The program for an open turn is still starting, which is on no clock."""
        self._turns[asked.match_id, asked.seat].is_held = True

    def release_clock(self, asked: pb.Turn, now: float) -> None:
        """A turn that was held begins now."""
        if (turn := self._turns.get((asked.match_id, asked.seat))) and turn.is_held:
            turn.is_held, turn.asked_at = False, now

    def excuse(self, seconds: float, now: float) -> None:
        """Take the seconds just past off every running clock, and off the bot's silence."""
        self._heard_at = min(self._heard_at + seconds, now)
        for turn in self._turns.values():
            if turn.report is None:
                turn.asked_at = min(turn.asked_at + seconds, now)

    def welcome(self, welcome: pb.Welcome) -> None:
        if not self._welcome:
            self._welcome = encode(welcome=welcome)
            self.tell(self._welcome)

    def begin_stream(self, now: float) -> None:
        """Tell a new stream all that it needs. The clocks have run on."""
        self._outbox, self._unread_bytes, self._heard_at = [], 0, now
        self.tell(self._welcome)
        for turn in self._turns.values():
            self.tell(turn.question.match_started)
            turn.told = 0
            if turn.report is None:
                (event,) = pb.RefereeMessage.FromString(_with_news(turn)).events
                event.turn.time_left_ms = self.time_left_ms(event.turn, now)
                self.tell(encode(turn=event.turn))

    def ask(self, question: Question, now: float) -> None:
        """Asking again restarts no clock, and repeats the report if there is one."""
        known = self._turns.get((question.match_id, question.seat))
        if known and known.question.turn == question.turn:
            if known.report:
                self._on_report(known.report)
        else:
            turn = self._turns[question.match_id, question.seat] = _Turn(question, now, known.told if known else 0)
            self.tell(_with_news(turn) if known else question.match_started + _with_news(turn))

    def tell(self, event: bytes) -> None:
        if event:
            self._outbox.append(event)
            self._unread_bytes += len(event)
            self.on_output()

    def forget(self, match_id: int, seat: int) -> None:
        """Its match has ended."""
        self._turns.pop((match_id, seat), None)

    def take_output(self, now: float) -> bytes:
        """All that is waiting, or as much of it as fits in one message. Empty if there is nothing."""
        if self._is_writing:
            self.write_seconds = now - self._wrote_at
        count = len(self._outbox)
        self._is_writing = count > 0
        while count > 1 and sum(map(len, self._outbox[:count])) > limits.MESSAGE_BYTES:
            count //= 2
        message, self._outbox = b"".join(self._outbox[:count]), self._outbox[count:]
        if message:
            self._unread_bytes -= len(message)
            self._wrote_at = now
        return message

    def receive(self, message: pb.BotMessage, now: float) -> None:
        if self._timing.heartbeats and now - self._heard_at > limits.HEARTBEAT_SECONDS:
            self._note_silence(now)
        self._heard_at, self._ignored_a_turn = now, False
        if len(message.events) > limits.EVENTS_PER_MESSAGE:
            raise TooMuch(f"a message holds at most {limits.EVENTS_PER_MESSAGE:,} events")
        answers = sum(self._take(event, now) for event in message.events)
        if (chatter := max(1, len(message.events)) - answers) and not self._chatter.spend(chatter, now):
            raise TooMuch(f"too many events answered no turn; the limit is {limits.REQUESTS_PER_SECOND} a second")

    def keep_time(self, now: float) -> None:
        timing = self._timing
        if self.is_dozing:
            self._heard_at = now
            return
        # A bot that has promised heartbeats is late only once it has been heard after its deadline.
        known_until = self._heard_at if timing.heartbeats else now
        for key, turn in list(self._turns.items()):
            if turn.report is None:
                if (
                    not turn.is_held
                    and _ms(known_until - turn.asked_at - turn.away) > turn.question.time_left_ms + timing.late_ms
                ):
                    self._ignored_a_turn = self._heard_at <= turn.asked_at
                    self._report(turn, Verdict.TIMED_OUT, now)
            elif now - turn.asked_at > FORGET_SECONDS + turn.report.ms / 1000:
                del self._turns[key]
        if self._unread_bytes > limits.UNREAD_BYTES:
            raise TooMuch(f"over {limits.UNREAD_BYTES >> 20} MiB of events were left unread")
        if now - self._wrote_at > limits.HEARTBEAT_SECONDS and not self._outbox:
            self.tell(HEARTBEAT)

    def require_signs_of_life(self, now: float) -> None:
        """For a bot across a network. Behind a proxy, an ignored turn is all that shows one with no heartbeats dead."""
        quiet = now - self._heard_at
        if (self._timing.heartbeats or self._ignored_a_turn) and quiet > limits.SILENCE_SECONDS:
            raise Silent(f"nothing came from the bot for {quiet:.0f} s")

    def interrupt(self, now: float) -> None:
        """The stream has broken, so its clocks stop: from when it was last heard, if it had promised heartbeats."""
        if self._timing.heartbeats:
            self._note_silence(now)
        for turn in self._turns.values():
            if turn.report is None:
                self._report(turn, Verdict.INTERRUPTED, now)

    def _note_silence(self, now: float) -> None:
        for turn in self._turns.values():
            turn.away += now - max(self._heard_at, turn.asked_at)

    def _take(self, event: pb.BotEvent, now: float) -> bool:
        """Return whether the event answered an open turn."""
        kind = event.WhichOneof("event")
        if kind not in ("move", "resignation"):
            if kind != "heartbeat":
                reason = "Hello comes once, at the start" if kind else "an event was empty, or of an unknown kind"
                self.tell(encode(refusal=pb.Refusal(code=pb.Refusal.UNEXPECTED_EVENT, reason=reason)))
            return False
        answer: pb.Move | pb.Resignation = getattr(event, kind)
        turn = self._turns.get((answer.match_id, answer.seat))
        if not (turn and turn.question.turn == answer.turn and turn.report is None):
            self.tell(encode(refusal=_refusal(answer, is_seated=turn is not None)))
            return False
        note = answer.note[:NOTE_LENGTH]
        if isinstance(answer, pb.Move):
            thought_ms = answer.thought_ms if answer.HasField("thought_ms") else None
            self._report(turn, Verdict.ANSWERED, now, answer.action[: limits.ACTION_LENGTH], thought_ms, note)
        else:
            self._report(turn, Verdict.TIMED_OUT if answer.out_of_time else Verdict.RESIGNED, now, note=note)
        return True

    def _report(
        self, turn: _Turn, verdict: Verdict, now: float, action: str = "", thought_ms: int | None = None, note: str = ""
    ) -> None:
        taken, away = _ms(now - turn.asked_at), _ms(turn.away)
        # Lag is what the bot didn't spend thinking. A stream that went silent gets the benefit of the doubt.
        lag = self._timing.lag_ms if thought_ms is not None or (verdict is Verdict.INTERRUPTED and away) else 0
        ms = max(min(thought_ms or 0, taken), taken - away - lag)
        question = turn.question
        turn.report = Report(
            question.match_id, question.seat, question.turn, verdict, ms, action, min(away, taken - ms), note
        )
        self._on_report(turn.report)


def _with_news(turn: _Turn) -> bytes:
    """The turn's event, with the part of the history that the stream lacks, which then counts as sent."""
    question = turn.question
    start, turn.told = max(turn.told, question.seen_from), question.seen_from + len(question.seen)
    if not turn.told or (question.holds_seen and start == question.seen_from):
        return question.event
    message = pb.RefereeMessage.FromString(question.event)
    set_seen(message.events[0].turn, start, question.seen[start - question.seen_from :])
    return message.SerializeToString()


def _refusal(answer: pb.Move | pb.Resignation, *, is_seated: bool) -> pb.Refusal:
    match_id, seat, turn = answer.match_id, answer.seat, answer.turn
    code, reason = pb.Refusal.TURN_NOT_OPEN, f"turn {turn} of match {match_id} is not open"
    if not is_seated:
        code, reason = (
            pb.Refusal.NO_SUCH_SEAT,
            f"match {match_id} is over, or has asked this bot nothing in seat {seat}",
        )
    return pb.Refusal(code=code, reason=reason, match_id=match_id, seat=seat, turn=turn)


def _ms(seconds: float) -> int:
    return int(seconds * 1000) if seconds > 0 else 0
