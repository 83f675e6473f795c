"""Plays a bot's seats. It outlives any one stream, so a reconnection loses no thought."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from random import Random
from threading import Lock, Thread
from time import monotonic

from showring.bot import Bot, MatchFacts, Turn
from showring.bots.faults import answer_of, report_crash, say_goodbye
from showring.client.thinkers import Thinkers
from showring.errors import printable
from showring.games import Outcome
from showring.games.history import Seen
from showring.protocol.messages import add_seen, clock_of, game_of, outcome_of
from showring.v1 import play_pb2 as pb

log = logging.getLogger("showring.client")

#: A match that ended while we were away is never reported, so the oldest seats are forgotten past this many.
MOST_SEATS = 2_000
#: How long `on_match_end` waits for a bot that is still thinking.
GOODBYE_SECONDS = 10


@dataclass
class _Seat:
    facts: MatchFacts
    random: Random
    bot: Bot | None = None
    history: list[Seen] = field(default_factory=list)
    busy: Lock = field(default_factory=Lock)
    turn: int = 0
    answer: pb.BotEvent | None = None
    #: Whether the present stream has asked for it. One that hasn't would refuse it.
    is_asked: bool = False


_Thought = tuple[_Seat, int, pb.BotEvent]


class Player:
    def __init__(self, make_bot: Callable[[], Bot], send: Callable[[pb.BotEvent], None]) -> None:
        self.is_seated = asyncio.Event()
        self._make_bot = make_bot
        self._send = send
        self._seats: dict[tuple[int, int], _Seat] = {}
        self._thinkers = Thinkers(self._answer)

    def close(self) -> None:
        self._thinkers.close()

    def note_new_stream(self) -> None:
        for seat in self._seats.values():
            seat.is_asked = False

    def handle(self, event: pb.RefereeEvent) -> None:
        match event.WhichOneof("event"):
            case "turn":
                self._take_turn(event.turn)
            case "match_started":
                self._sit_down(event.match_started)
            case "match_ended":
                self._get_up(event.match_ended)
            case "refusal":
                log.warning("match %d: %s", event.refusal.match_id, printable(event.refusal.reason, 400))
            case "notice":
                log.warning("%s", printable(event.notice.text, 400))

    def _sit_down(self, started: pb.MatchStarted) -> None:
        key = started.match_id, started.seat
        if key not in self._seats:
            setup, seed = started.setup, started.random_seed if started.HasField("random_seed") else None
            facts = MatchFacts(started.match_id, game_of(setup), started.seat, [*started.players], clock_of(setup))
            self._seats[key] = _Seat(facts, Random(seed))
            self.is_seated.set()
        if len(self._seats) > MOST_SEATS:
            del self._seats[next(iter(self._seats))]

    def _take_turn(self, asked: pb.Turn) -> None:
        seat = self._seats.get((asked.match_id, asked.seat))
        if seat is None:
            return
        seat.is_asked = True
        if asked.turn != seat.turn:
            seat.turn, seat.answer = asked.turn, None
            add_seen(seat.history, asked)
            game, seconds = seat.facts.game, asked.time_left_ms / 1000
            turn = Turn(game, asked.seat, asked.view_json, asked.legal_actions, seconds, seat.random, seat.history)
            self._thinkers.submit(partial(self._think, seat, asked.match_id, asked.turn, turn, monotonic()))
        elif seat.answer:  # asked again, after a reconnection
            self._send(seat.answer)

    def _think(self, seat: _Seat, match_id: int, number: int, turn: Turn, asked_at: float) -> _Thought:
        try:
            with seat.busy:  # where a late move only misses a turn, the next can come while the bot still thinks
                if seat.bot is None:
                    seat.bot = self._make_bot()
                    seat.bot.on_match_start(seat.facts)
                action = answer_of(seat.bot, turn)
            thought_ms = int((monotonic() - asked_at) * 1000)
            move = pb.Move(
                match_id=match_id, seat=turn.seat, turn=number, action=action, thought_ms=thought_ms, note=turn.noted
            )
            answer = pb.BotEvent(move=move)
        except (Exception, SystemExit) as error:
            report_crash(error, str(match_id), turn.seat)
            resignation = pb.Resignation(match_id=match_id, seat=turn.seat, turn=number, note=turn.noted)
            answer = pb.BotEvent(resignation=resignation)
        return seat, number, answer

    def _answer(self, thought: _Thought) -> None:
        seat, number, answer = thought
        if number == seat.turn:
            seat.answer = answer
            if seat.is_asked:
                self._send(answer)

    def _get_up(self, ended: pb.MatchEnded) -> None:
        seat = self._seats.pop((ended.match_id, ended.seat), None)
        if not self._seats:
            self.is_seated.clear()
        if seat and seat.bot and type(seat.bot).on_match_end is not Bot.on_match_end:
            # No daemon, so that a bot which is leaving can still save what it has learnt.
            Thread(target=_end_match, args=(seat.bot, seat.busy, outcome_of(ended)), name="goodbye").start()
        if not ended.HasField("outcome"):
            log.info("match %d is void: %s", ended.match_id, ended.void_reason)
        elif log.isEnabledFor(logging.INFO):
            others = [name for place, name in enumerate(seat.facts.players) if place != ended.seat] if seat else []
            company = f" with {', '.join(dict.fromkeys(others))}" if others else ""
            ranks, score = ended.outcome.ranks, ended.outcome.scores[ended.seat]
            joint = "joint " if list(ranks).count(ranks[ended.seat]) > 1 else ""
            place = f"{joint}place {ranks[ended.seat]} of {len(ranks)}"
            log.info("match %d%s: %s, score %g (%s)", ended.match_id, company, place, score, ended.outcome.reason)


def _end_match(bot: Bot, busy: Lock, outcome: Outcome | None) -> None:
    if busy.acquire(timeout=GOODBYE_SECONDS):
        say_goodbye(bot, outcome)
