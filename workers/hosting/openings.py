"""The first part of a trial: the opening of a match in each seat that the trial match doesn't give the bot.

These are played here, one after another, against random moves. No referee hears of them, and their match id is 0.
"""

import secrets
from collections.abc import Awaitable, Callable

import msgspec

from showring.games import Rng
from showring.match import ILLEGAL_ACTIONS_TO_FORFEIT, Match, bot_seed
from showring.protocol.messages import clock_of, encode, game_of, outcome_message
from showring.protocol.session import Question, Report, Session, Verdict
from showring.v1 import play_pb2 as pb

#: An opening ends after this many of the bot's turns, or once it has thought for this long.
TURNS, THOUGHT_MS = 20, 3_000


class Opening:
    def __init__(self, table: pb.MatchStarted, seat: int, session: Session) -> None:
        self._seat, self._session, seed = seat, session, secrets.token_hex(16)
        self._match, self._rng = Match(game_of(table.setup), seed, clock_of(table.setup)), Rng(seed, "rivals")
        started = pb.MatchStarted(seat=seat, setup=table.setup, players=table.players, random_seed=bot_seed(seed, seat))
        self._started = encode(match_started=started)
        self.refusals: list[str] = []

    async def play(self, ask: Callable[[Question], Awaitable[Report]]) -> str | None:
        """Return the bot's fault, if it has one."""
        match, seat, thought_ms = self._match, self._seat, 0
        while match.outcome is None and match.turn_number(seat) <= TURNS and thought_ms < THOUGHT_MS:
            if (mover := match.waiting[0]) != seat:
                match.answer(mover, self._rng.choice(match.state.legal_actions(mover)), 0)
                continue
            report = await ask(self._question())
            thought_ms += report.ms
            if fault := self._take(report):
                return fault
        ended = pb.MatchEnded(seat=seat, outcome=outcome_message(match.outcome))
        ended.void_reason = "" if match.outcome else "a trial plays only the opening in this seat"
        self._session.forget(0, seat)
        self._session.tell(encode(match_ended=ended))
        return None

    def _question(self) -> Question:
        match, seat = self._match, self._seat
        asked = pb.Turn(seat=seat, turn=match.turn_number(seat), time_left_ms=match.time_left_ms(seat))
        asked.view_json = msgspec.json.encode(match.state.view(seat)).decode()
        asked.legal_actions.extend(match.state.legal_actions(seat))
        events = self._started, encode(turn=asked)
        return Question(0, seat, asked.turn, asked.time_left_ms, *events, tuple(match.history(seat)))

    def _take(self, report: Report) -> str | None:
        if report.verdict is Verdict.RESIGNED:
            return "it crashed"
        if report.verdict is Verdict.TIMED_OUT or report.ms > self._match.time_left_ms(self._seat):
            return "it ran out of time"
        if reason := self._match.answer(self._seat, report.action, report.ms):
            self.refusals.append(reason)
            refusal = pb.Refusal(code=pb.Refusal.ILLEGAL_ACTION, reason=reason, seat=self._seat, turn=report.turn)
            self._session.tell(encode(refusal=refusal))
        if len(self.refusals) >= ILLEGAL_ACTIONS_TO_FORFEIT:
            return f"it sent {ILLEGAL_ACTIONS_TO_FORFEIT} illegal actions"
        return None
