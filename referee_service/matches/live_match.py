"""One live match. Answers change it at once, but nothing of a change is sent out until it has been committed."""

import logging
from collections.abc import Callable
from math import isfinite
from typing import NamedTuple, TypeVarTuple

import msgspec

from ladder import limits
from ladder.bus import Presence
from ladder.store.matches.journal import Commit, Finish
from ladder.store.matches.matches import StoredMatch
from ladder.store.matches.records import Record
from referee_service import metrics
from referee_service.connections.directory import Directory
from referee_service.connections.relay import Notification, Offer, Relay
from referee_service.messages import setup_message
from showring.errors import printable
from showring.games import Outcome
from showring.match import Cause, Entry, EntryKind, Match, bot_seed
from showring.protocol.messages import encode, outcome_message, set_seen
from showring.protocol.session import Question, Report, Verdict
from showring.v1 import play_pb2 as pb

log = logging.getLogger(__name__)

Arguments = TypeVarTuple("Arguments")

REOFFER_SECONDS = 1.0
ABSENCE_NOTED_EVERY_MS = 1_000
#: A broken stream counts as this long away, so that reconnecting again and again can't stop a clock for ever.
BREAK_MS = 250
#: The cause of a void that is no fault of ours.
_CALLED_OFF = "called off"


class _Offered(msgspec.Struct):
    turn: int
    to: Presence
    at: float
    #: The part of the seat's history that went with it.
    seen_from: int
    seen_to: int
    #: Whether no other stream was offered this turn, so that a report on it shows that the offer arrived.
    is_sole: bool

    def known_to(self, presence: Presence, turn: int) -> int:
        """How much of the history a stream is sure to have, as it is offered a turn."""
        if presence != self.to:
            return 0
        return self.seen_to if turn != self.turn and self.is_sole else self.seen_from


class _Void(NamedTuple):
    #: For the metric.
    cause: str
    reason: str


class LiveMatch:
    _match: Match

    def __init__(self, stored: StoredMatch, entries: list[Entry], directory: Directory, relay: Relay) -> None:
        self.id = stored.id
        self.stored, self._directory, self._relay = stored, directory, relay
        #: Set once it is over.
        self.ending: Finish | _Void | None = None
        self._entries: list[Entry] = []
        self._staged = self._committed = len(entries)
        self._offered: dict[int, _Offered] = {}
        #: By seat, the turns that `look_ahead` has begun. They hold only until the commit is confirmed.
        self._begun: dict[int, tuple[pb.RefereeMessage, pb.Turn]] = {}
        self._refusals: list[Notification] = []
        self._absent_ms = [0.0] * len(stored.seats)
        #: The forfeited seats that have been looked at.
        self._judged: set[int] = set()
        self._ending_staged = False
        self._match_started = [self._introduction(seat) for seat in range(len(stored.seats))]
        self._guarded(self._rebuild, entries)

    @property
    def needs_commit(self) -> bool:
        return not self._ending_staged and (self.ending is not None or len(self._entries) > self._staged)

    def take(self, report: Report) -> None:
        """Take a report, unless its turn has been settled already."""
        seat = report.seat
        if not self.ending and seat in self._match.waiting and report.turn == self._match.turn_number(seat):
            self._guarded(self._take_from_person if self.stored.seats[seat].person else self._take, report)

    def call_off(self, reason: str) -> None:
        self.ending = self.ending or _Void(_CALLED_OFF, reason)

    def check_waiting(self, now: float, elapsed: float) -> None:
        """Count absences, and send turns again to bots that have come back or may not have heard."""
        if not self.ending:
            self._guarded(self._count_absences, elapsed if self._directory.is_calm else 0)
            self.reveal(now)

    def stage(self, commit: Commit) -> int:
        """Add what is new to a commit, and return how many moves that is."""
        new = self._entries[self._staged :]
        if self.ending is None:
            commit.stretches.append((self.id, self._staged, new))
        elif isinstance(self.ending, Finish):
            commit.finishes.append(self.ending)
        else:
            commit.voids[self.id] = self.ending.reason
        self._staged, self._ending_staged = len(self._entries), self.ending is not None
        return sum(entry.kind <= EntryKind.SUPPLIED for entry in new)

    def look_ahead(self) -> None:
        """Begin the next turns, which is work that can be done while the database commits."""
        if not self.ending and self._committed < self._staged:
            self._guarded(self._begin_turns)

    def confirm(self, now: float) -> bool:
        """Go on from what was last staged, which is now committed. Return whether that was the match's end."""
        self._committed = self._staged
        if self._ending_staged:
            self._announce_ending()
        else:
            self.reveal(now)
        self._begun.clear()
        return self._ending_staged

    def reveal(self, now: float) -> None:
        if self._committed == len(self._entries) and not self.ending:
            self._pass_on_refusals()
            self._guarded(self._offer_turns, now)

    def _guarded(self, step: Callable[[*Arguments], None], *arguments: *Arguments) -> None:
        """Run a step that calls the game's code. A bug there voids this match, and harms no other."""
        try:
            step(*arguments)
            if not self.ending and (self._match.forfeits or self._match.outcome):
                self._judge()
        except Exception:
            log.exception("match %d: the game failed", self.id, extra={"match_id": self.id})
            self.ending = _Void("game", f"a bug in the game {self.stored.setup.slug}")

    def _rebuild(self, entries: list[Entry]) -> None:
        setup = self.stored.setup
        if setup.problem:
            self.ending = _Void("rules", printable(setup.problem, limits.REASON_LENGTH))
        elif setup.game.rules_version != self.stored.rules_version:
            self.ending = _Void("rules", "the game's rules were upgraded during the match")
        else:
            self._match = Match.rebuild(setup.game, self.stored.seed, setup.clock, entries)
            self._entries, self._judged = self._match.entries, set(self._match.forfeits)

    def _take(self, report: Report) -> None:
        match, seat = self._match, report.seat
        if report.note:
            match.keep_note(seat, report.note)
        if report.verdict == Verdict.ANSWERED:
            if reason := match.answer(seat, report.action, report.ms):
                refusal = pb.Refusal(
                    code=pb.Refusal.ILLEGAL_ACTION, reason=reason, match_id=self.id, seat=seat, turn=report.turn
                )
                self._refusals.append(self._notification(seat, encode(refusal=refusal), last=False))
        elif report.verdict == Verdict.RESIGNED:
            match.forfeit(seat, Cause.CRASH)
        elif report.verdict == Verdict.TIMED_OUT:
            match.time_out(seat)
        else:
            match.interrupt(seat, report.ms)
        away_ms = report.away_ms + BREAK_MS * (report.verdict == Verdict.INTERRUPTED)
        if away_ms and self._directory.is_calm:
            self._absent_ms[seat] += away_ms

    def _take_from_person(self, report: Report) -> None:
        """The match's clock is the bots'. A person's is kept by the session alone."""
        if report.verdict == Verdict.ANSWERED:
            self._match.answer(report.seat, report.action, 0)
        elif report.verdict == Verdict.TIMED_OUT:
            self.call_off(f"the person made no move for {limits.PERSON_SECONDS // 60} minutes")

    def _count_absences(self, seconds: float) -> None:
        for seat in self._match.waiting:
            if self._directory.find(self.stored.seats[seat].route_key) is None:
                self._absent_ms[seat] += seconds * 1000
            if self._absent_ms[seat] >= ABSENCE_NOTED_EVERY_MS and seat in self._match.waiting:
                self._match.count_absence(seat, int(self._absent_ms[seat]))
                self._absent_ms[seat] = 0

    def _judge(self) -> None:
        """Void the match if a forfeit was our fault. Otherwise, if it is over, prepare its result."""
        for seat, (cause, _) in self._match.forfeits.items():
            player = self.stored.seats[seat]
            if player.house:
                self.ending = _Void("house", f"{player.name} failed ({cause})")
            elif player.hosted and cause is Cause.AWAY:
                self.ending = _Void("host", f"the server could not keep {player.name} running")
            elif cause is Cause.AWAY and seat not in self._judged and self._is_everyone_cut_off(seat):
                self.ending = _Void("network", "no bot could reach the server")
            self._judged.add(seat)
        if not self.ending and (outcome := self._match.outcome):
            forfeits = {seat: cause.value for seat, (cause, _) in self._match.forfeits.items()}
            self.ending = Finish(
                self.id, _storable(outcome, len(self.stored.seats)), forfeits, Record.of(self._match).pack()
            )

    def _is_everyone_cut_off(self, absent: int) -> bool:
        """The match's other guests are away too. If it has none, the referee's other guests tell."""
        seats = self.stored.seats
        others = {seat.route_key for seat in seats if not (seat.house or seat.hosted)} - {seats[absent].route_key}
        return not any(map(self._directory.find, others)) if others else self._directory.is_cut_off

    def _offer_turns(self, now: float) -> None:
        for seat in self._match.waiting:
            if presence := self._directory.find(self.stored.seats[seat].route_key):
                turn, last = self._match.turn_number(seat), self._offered.get(seat)
                if last is None or last.turn != turn or last.to != presence or self._may_be_lost(last, now):
                    seen_from = last.known_to(presence, turn) if last else 0
                    offer = self._offer(seat, turn, presence.route_key, seen_from)
                    is_sole = last is None or last.turn != turn or (last.is_sole and last.to == presence)
                    seen_to = seen_from + len(offer.question.seen)
                    self._offered[seat] = _Offered(turn, presence, now, seen_from, seen_to, is_sole)
                    self._relay.send(presence.referee, offer)

    def _may_be_lost(self, offered: _Offered, now: float) -> bool:
        return offered.to.referee != self._relay.name and now - offered.at > REOFFER_SECONDS

    def _begin_turns(self) -> None:
        for seat in self._match.waiting:
            if seat not in self._offered or self._offered[seat].turn != self._match.turn_number(seat):
                self._begun[seat] = self._begin_turn(seat)

    def _begin_turn(self, seat: int) -> tuple[pb.RefereeMessage, pb.Turn]:
        """A message, and the turn in it, as far as that depends on the position alone."""
        state, message = self._match.state, pb.RefereeMessage()
        if not (actions := state.legal_actions(seat)):
            raise ValueError(f"seat {seat} is to move, and has no legal action")
        asked = message.events.add().turn
        asked.view_json = msgspec.json.encode(state.view(seat)).decode()
        asked.legal_actions.extend(actions)
        return message, asked

    def _offer(self, seat: int, turn: int, route_key: str, seen_from: int) -> Offer:
        time_left_ms = self._match.time_left_ms(seat)
        if self.stored.seats[seat].person:
            time_left_ms = limits.PERSON_SECONDS * 1000
        message, asked = self._begun.get(seat) or self._begin_turn(seat)
        asked.match_id, asked.seat, asked.turn, asked.time_left_ms = self.id, seat, turn, time_left_ms
        set_seen(asked, seen_from, seen := tuple(self._match.history(seat, seen_from)))
        events = self._match_started[seat], message.SerializeToString()
        question = Question(self.id, seat, turn, time_left_ms, *events, seen, seen_from, holds_seen=True)
        return Offer(route_key, self._relay.name, self.stored.claims, question)

    def _introduction(self, seat: int) -> bytes:
        stored = self.stored
        started = pb.MatchStarted(
            match_id=self.id,
            seat=seat,
            setup=setup_message(stored.setup),
            players=stored.players,
            seed_hash=stored.seed_hash,
            random_seed=bot_seed(stored.seed, seat),
        )
        return encode(match_started=started)

    def _announce_ending(self) -> None:
        self._pass_on_refusals()
        ended = pb.MatchEnded(match_id=self.id)
        if isinstance(self.ending, _Void):
            cause, ended.void_reason = self.ending
            if cause != _CALLED_OFF:
                metrics.VOIDS.labels(cause).inc()
                log.warning("match %d is void: %s", self.id, ended.void_reason, extra={"match_id": self.id})
        elif self.ending:
            ended = pb.MatchEnded(match_id=self.id, outcome=outcome_message(self.ending.outcome))
            metrics.MATCHES.inc()
            for seat, cause in self.ending.forfeits.items():
                metrics.FORFEITS.labels(cause).inc()
                player = self.stored.seats[seat]
                log.info(
                    "match %d: %s forfeited (%s)",
                    self.id,
                    player.name,
                    cause,
                    extra={"match_id": self.id, "bot_id": player.bot_id},
                )
        for seat in range(len(self.stored.seats)):
            ended.seat = seat
            self._say(self._notification(seat, encode(match_ended=ended), last=True))

    def _pass_on_refusals(self) -> None:
        while self._refusals:
            self._say(self._refusals.pop(0))

    def _notification(self, seat: int, event: bytes, *, last: bool) -> Notification:
        return Notification(self.stored.seats[seat].route_key, self.id, seat, event, last)

    def _say(self, notification: Notification) -> None:
        if presence := self._directory.find(notification.route_key):
            self._relay.send(presence.referee, notification)


def _storable(outcome: Outcome, seats: int) -> Outcome:
    """A game may come from anyone, and an outcome that the database refused would hold up every other match."""
    ranks, scores = [int(rank) for rank in outcome.ranks], [float(score) for score in outcome.scores]
    if not (
        len(ranks) == len(scores) == seats and all(1 <= rank <= seats for rank in ranks) and all(map(isfinite, scores))
    ):
        raise ValueError(f"{outcome} is no outcome for {seats} seats")
    if not outcome.reason.isprintable() or len(outcome.reason) > limits.OUTCOME_LENGTH:
        raise ValueError(f"an outcome's reason must be one line, not {printable(outcome.reason)}")
    return Outcome(ranks, scores, outcome.reason)
