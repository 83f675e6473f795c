"""Stands between a hosted bot and the referee, and keeps the bot's clock.

The stream to the referee is ours, and carries only answers to open turns. So nothing that a bot does can end it, and
pass a loss off as the server's fault.
"""

import asyncio

from showring.bots import Random
from showring.client.endpoint import Endpoint
from showring.client.stream import BotStream
from showring.protocol.messages import encode
from showring.protocol.session import Question, Report, Session, Timing, Verdict
from showring.v1 import play_pb2 as pb
from workers.hosting.bot_clock import BotClock
from workers.hosting.limits import BotFault

#: The kernel counts a wait for a core only once it is over, so the bot's clock can be ahead for a moment.
LATE_MS = 1_000


class Proxy(BotStream):
    def __init__(self, referee: Endpoint, game: str, trial_seat: int | None, clock: BotClock) -> None:
        """In a trial the bot has one seat, and the others are played here at random."""
        super().__init__(referee, pb.Hello(game=game), Random)
        #: The bot's end, for whatever carries it.
        self.session = Session(self._pass_on, Timing(late_ms=LATE_MS), clock.now())
        #: Done at the bot's first fault.
        self.fault: asyncio.Future[BotFault] = asyncio.get_running_loop().create_future()
        self.latest_match = 0
        self._trial_seat, self._clock = trial_seat, clock
        self._resigning = self._asked = False
        #: For each (match, seat) in play, its encoded MatchStarted, and the turn that the referee waits on.
        self._started: dict[tuple[int, int], bytes] = {}
        self._open: dict[tuple[int, int], Question] = {}

    @property
    def match_in_play(self) -> int:
        return next((match_id for match_id, _ in reversed(self._started)), 0)

    def was_asking(self) -> bool:
        """Whether the bot has had a turn open at any time since this was last called."""
        asked, self._asked = self._asked, self.session.is_asking
        return asked

    def blame(self, fault: BotFault) -> None:
        if not self.fault.done():
            self.fault.set_result(fault)

    def resign(self) -> None:
        """Forfeit every turn, from now on."""
        self._resigning = True
        for question in list(self._open.values()):
            self._ask(question)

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
            self.session.welcome(event.welcome)
        elif kind == "notice":
            self.session.tell(encode(notice=event.notice))

    def _hear_of_seat(self, event: pb.RefereeEvent, key: tuple[int, int]) -> None:
        encoded = pb.RefereeMessage(events=[event]).SerializeToString()
        if event.HasField("match_started"):
            self._started[key], self.latest_match = encoded, key[0]
        elif event.HasField("turn"):
            self._ask(Question(*key, event.turn.turn, event.turn.time_left_ms, self._started[key], encoded))
        else:
            if event.HasField("match_ended"):
                self._started.pop(key, None)
                self._open.pop(key, None)
                self.session.forget(*key)
            self.session.tell(encoded)

    def _ask(self, question: Question) -> None:
        self._open[question.match_id, question.seat], self._asked = question, True
        if self._resigning:
            self._pass_on(Report(question.match_id, question.seat, question.turn, Verdict.RESIGNED, 0))
            return
        if not self.session.is_asking:
            self._clock.begin_turn()
        self.session.ask(question, self._clock.now())

    def _pass_on(self, report: Report) -> None:
        match_id, seat, turn = report.match_id, report.seat, report.turn
        if not (question := self._open.pop((match_id, seat), None)):
            return
        is_late = report.verdict is Verdict.TIMED_OUT or report.ms > question.time_left_ms
        if report.verdict is Verdict.ANSWERED and not is_late:
            move = pb.Move(match_id=match_id, seat=seat, turn=turn, action=report.action, thought_ms=report.ms)
            self._send(pb.BotEvent(move=move))
        else:
            resignation = pb.Resignation(match_id=match_id, seat=seat, turn=turn, out_of_time=is_late)
            self._send(pb.BotEvent(resignation=resignation))
        if is_late and self._trial_seat is not None:  # by a game's own rule, a missed move may be no forfeit
            self.blame(BotFault("it ran out of time"))
