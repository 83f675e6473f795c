"""Stands between a hosted bot and the referee, and keeps the bot's clock.

Nothing that a bot does can end our stream to the referee, and so pass a loss off as the server's fault.
"""

import asyncio
from collections.abc import Callable

from msgspec.structs import replace

from showring.client.bridge import Bridge
from showring.client.endpoint import Endpoint
from showring.client.stream import BotStream
from showring.match import NOTE_LENGTH
from showring.protocol.session import Question, Report, Timing, Verdict
from showring.v1 import play_pb2 as pb
from workers.hosting.bot_clock import BotClock
from workers.hosting.limits import BotFault

#: The kernel counts a wait for a core only once it is over, so the bot's clock can be ahead for a moment.
LATE_MS = 1_000


class Proxy(Bridge):
    def __init__(self, referee: Endpoint, game: str, trial_seat: int | None, clock: BotClock) -> None:
        """In a trial the bot has one seat, and the others are played here at random."""
        super().__init__(referee, pb.Hello(game=game), Timing(late_ms=LATE_MS), clock.now)
        #: Done at the bot's first fault.
        self.fault: asyncio.Future[BotFault] = asyncio.get_running_loop().create_future()
        self.latest_match = 0
        #: Gives what the bot has printed since it was last called.
        self.take_printed: Callable[[], str] = str
        self._reports_for_us: asyncio.Queue[Report] = asyncio.Queue()
        self._trial_seat, self._clock = trial_seat, clock
        self._resigning = self._asked = False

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

    async def ask_in_private(self, question: Question) -> Report:
        """Put a turn of match 0, which no referee knows of."""
        self._ask(question)
        return await self._reports_for_us.get()

    def hear(self, event: pb.RefereeEvent) -> None:
        kind = event.WhichOneof("event")
        is_for_a_seat = kind in ("match_started", "turn", "refusal", "match_ended")
        if kind and is_for_a_seat and self._trial_seat not in (None, getattr(event, kind).seat):
            BotStream.hear(self, event)
            return
        if kind == "match_started":
            self.latest_match = event.match_started.match_id
        super().hear(event)

    def _ask(self, question: Question) -> None:
        self._asked = True
        if self._resigning:
            self._pass_on(Report(question.match_id, question.seat, question.turn, Verdict.RESIGNED, 0))
            return
        if not self.session.is_asking:
            self._clock.begin_turn()
            self.take_printed()
        super()._ask(question)

    def _pass_on(self, report: Report) -> None:
        if report.match_id == 0:
            self._reports_for_us.put_nowait(report)
        # A bot at fault resigns only when told to, or it could be given another match, and lose that too.
        elif self._resigning or not self.fault.done():
            lines = filter(None, (self.take_printed().rstrip(), report.note))
            super()._pass_on(replace(report, note="\n".join(lines)[-NOTE_LENGTH:]))

    def _ran_out_of_time(self) -> None:
        if self._trial_seat is not None:  # by a game's own rule, a missed move may be no forfeit
            self.blame(BotFault("it ran out of time"))
