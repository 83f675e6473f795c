"""Turns, clocks and forfeits: the one implementation that the referee and the local arena share.

A `Match` never reads a clock. It is told how long each answer took, and notes all that happens as a list of entries,
from which it can be rebuilt.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import NamedTuple, Self

from showring.games import Game, IllegalAction, Outcome, Rng
from showring.games.history import Seen, Step
from showring.games.rng import Seed

ILLEGAL_ACTIONS_TO_FORFEIT = 3
AWAY_MS_TO_FORFEIT = 30_000
#: The characters kept of a bot's note on one move, and of all its notes in one seat of a match.
NOTE_LENGTH, NOTES_LENGTH = 1_000, 32_000


@dataclass(frozen=True, slots=True)
class Clock:
    """Each decision has `move_ms`. Time beyond that comes out of one bank, which lasts the match."""

    move_ms: int = 1_000
    bank_ms: int = 10_000

    @classmethod
    def of_seconds(cls, move: float, bank: float) -> Self:
        return cls(round(move * 1000), round(bank * 1000))

    @property
    def in_words(self) -> str:
        return f"{self.move_ms / 1000:g} s a decision and {self.bank_ms / 1000:g} s in the bank"


class Cause(StrEnum):
    """Why a seat forfeited."""

    TIMEOUT = "timeout"
    ILLEGAL = "illegal"
    AWAY = "away"
    CRASH = "crash"

    @property
    def in_words(self) -> str:
        return _EXPLAINED[self]


_EXPLAINED = {
    Cause.TIMEOUT: "ran out of time",
    Cause.ILLEGAL: f"sent {ILLEGAL_ACTIONS_TO_FORFEIT} illegal actions",
    Cause.AWAY: f"was away for {AWAY_MS_TO_FORFEIT // 1000} s",
    Cause.CRASH: "crashed",
}


class EntryKind(IntEnum):
    """What an entry notes. The numbers are stored, so they never change."""

    MOVE = 0  # the bot's own action
    SUPPLIED = 1  # an action made for it, by its stand-in or by the rule for a missed move
    REFUSED = 2  # an illegal action, with the refusal as its text
    THOUGHT = 3  # time spent on a turn whose stream then broke
    AWAY = 4  # time for which the match waited on an absent bot
    FORFEIT = 5  # with the cause as its text
    NOTE = 6  # what the bot said of the decision that it is making


class Entry(NamedTuple):
    seat: int
    kind: EntryKind
    text: str
    ms: int


@dataclass(frozen=True, slots=True)
class Note:
    """What a bot said of a move, or why an action of its was refused. It is for the seat's owner alone."""

    #: Counts from 1.
    move: int
    seat: int
    text: str
    refused: bool = False


def bot_seed(seed: Seed, seat: int) -> int:
    """For a bot's own chance. It is drawn one way from the match's seed, so it says nothing of the deal."""
    return Rng(seed, f"bot {seat}").below(1 << 32)


@dataclass(slots=True)
class _Seat:
    bank_ms: int
    spent_ms: int = 0  # on the open decision
    away_ms: int = 0
    illegal_actions: int = 0
    turn: int = 1
    noted: int = 0  # characters
    took_ms: int = 0  # over its latest move


class Match:
    def __init__(self, game: Game, seed: Seed, clock: Clock) -> None:
        self.game, self.seed, self.clock = game, seed, clock
        self.state = game.start(seed)
        self.entries: list[Entry] = []
        #: The actions applied so far, as (seat, action). Those chosen at once stand in seat order.
        self.moves: list[tuple[int, str]] = []
        #: What each of the moves took.
        self.times_ms: list[int] = []
        self.notes: list[Note] = []
        #: By seat, earliest first: the cause, and how many moves had been applied.
        self.forfeits: dict[int, tuple[Cause, int]] = {}
        self.outcome = self.state.outcome
        self._seats = [_Seat(clock.bank_ms) for _ in range(game.seats)]
        self._sealed: dict[int, str] = {}
        #: By seat, and under None the public's.
        self._histories: dict[int | None, list[Seen]] = {witness: [] for witness in (None, *range(game.seats))}

    @classmethod
    def rebuild(cls, game: Game, seed: Seed, clock: Clock, entries: Iterable[Entry]) -> Self:
        match = cls(game, seed, clock)
        for entry in entries:
            match.note(entry)
        return match

    @property
    def waiting(self) -> list[int]:
        """The seats that owe an answer."""
        to_move = () if self.outcome else self.state.to_move
        return [seat for seat in to_move if seat not in self._sealed] if self._sealed else list(to_move)

    def turn_number(self, seat: int) -> int:
        """Counts this seat's turns alone, so it says nothing of others' moves. A retry is a new turn."""
        return self._seats[seat].turn

    def time_left_ms(self, seat: int) -> int:
        own = self._seats[seat]
        return max(0, self.clock.move_ms + own.bank_ms - own.spent_ms)

    def bank_ms(self, seat: int) -> int:
        return self._seats[seat].bank_ms

    def history(self, seat: int | None, start: int = 0) -> list[Seen]:
        """What a seat has witnessed, or with None the public, from its item number `start` on."""
        return self._histories[seat][start:]

    def keep_note(self, seat: int, text: str) -> None:
        """Keep what a waiting seat's bot says of its decision, as far as the limits allow."""
        if text := text[: min(NOTE_LENGTH, NOTES_LENGTH - self._seats[seat].noted)]:
            self.note(Entry(seat, EntryKind.NOTE, text, 0))

    def answer(self, seat: int, action: str, ms: int) -> str | None:
        """Take a waiting seat's answer, which came `ms` after it was asked. Return the reason if it is illegal."""
        if ms > self.time_left_ms(seat):
            self.time_out(seat)
            return None
        try:
            self.state.check(seat, action)
        except IllegalAction as refusal:
            self.note(Entry(seat, EntryKind.REFUSED, str(refusal), ms))
            if not self._missed(seat, 0) and self._seats[seat].illegal_actions >= ILLEGAL_ACTIONS_TO_FORFEIT:
                self.forfeit(seat, Cause.ILLEGAL)
            return str(refusal)
        self.note(Entry(seat, EntryKind.MOVE, action, ms))
        self._play_stand_ins()
        return None

    def time_out(self, seat: int) -> None:
        if not self._missed(seat, self.time_left_ms(seat)):
            self.forfeit(seat, Cause.TIMEOUT)

    def interrupt(self, seat: int, ms: int) -> None:
        """Stop a waiting seat's clock after `ms`, because its stream broke."""
        if ms > self.time_left_ms(seat):
            self.time_out(seat)
        else:
            self.note(Entry(seat, EntryKind.THOUGHT, "", ms))

    def count_absence(self, seat: int, ms: int) -> None:
        self.note(Entry(seat, EntryKind.AWAY, "", ms))
        if self._seats[seat].away_ms >= AWAY_MS_TO_FORFEIT:
            self.forfeit(seat, Cause.AWAY)

    def forfeit(self, seat: int, cause: Cause) -> None:
        self.note(Entry(seat, EntryKind.FORFEIT, cause.value, 0))
        self._play_stand_ins()

    def note(self, entry: Entry) -> None:
        """Let one entry take effect. Everything that changes a match comes through here."""
        seat, kind, text, ms = entry
        own = self._seats[seat]
        if kind <= EntryKind.SUPPLIED:
            own.took_ms, own.spent_ms = own.spent_ms + ms, 0
            if own.took_ms > self.clock.move_ms:
                own.bank_ms = max(0, own.bank_ms - (own.took_ms - self.clock.move_ms))
            own.turn += 1
            self._seal(seat, text)
        elif kind == EntryKind.REFUSED:
            own.spent_ms += ms
            own.illegal_actions += 1
            own.turn += 1
            self.notes.append(Note(self._coming_move(seat), seat, text, refused=True))
        elif kind == EntryKind.NOTE:
            own.noted += len(text)
            self.notes.append(Note(self._coming_move(seat), seat, text))
        elif kind == EntryKind.THOUGHT:
            own.spent_ms += ms
        elif kind == EntryKind.AWAY:
            own.away_ms += ms
        else:
            self.forfeits[seat] = (Cause(text), len(self.moves))
            if not self._is_contested():
                self.outcome = self._judged()
        self.entries.append(entry)

    def _coming_move(self, seat: int) -> int:
        return len(self.moves) + sum(other <= seat for other in self.state.to_move)

    def _seal(self, seat: int, action: str) -> None:
        self._sealed[seat] = action
        if len(self._sealed) == len(self.state.to_move):
            self._witness(self.state.apply_witnessed(self._sealed))
            for move in sorted(self._sealed.items()):
                self.moves.append(move)
                self.times_ms.append(self._seats[move[0]].took_ms)
            self._sealed = {}
            if self.state.outcome:
                self.outcome = self._judged()

    def _witness(self, step: Step) -> None:
        public, is_open = step.seen_by(None), step.shown == step.actions
        for witness, history in self._histories.items():
            history += public if is_open or witness not in step.actions else step.seen_by(witness)

    def _missed(self, seat: int, ms: int) -> bool:
        """Apply the game's own rule for a missed move, if it has one."""
        action = self.state.missed_action(seat)
        if action is not None:
            self.note(Entry(seat, EntryKind.SUPPLIED, action, ms))
            self._play_stand_ins()
        return action is not None

    def _play_stand_ins(self) -> None:
        while self.forfeits and (vacant := [seat for seat in self.waiting if seat in self.forfeits]):
            said = sum(not note.refused for note in self.notes)  # which must not change the play
            rng = Rng(self.seed, f"stand-in {len(self.entries) - said}")
            self.note(Entry(vacant[0], EntryKind.SUPPLIED, rng.choice(self.state.legal_actions(vacant[0])), 0))

    def _is_contested(self) -> bool:
        sides = {side for seat, side in enumerate(self.game.sides) if seat not in self.forfeits}
        return len(sides) >= (1 if self.game.cooperative else 2)

    def _judged(self) -> Outcome:
        """The game's own outcome, with forfeited seats moved to the bottom, the earliest lowest."""
        played = self.state.outcome
        if played and not self.forfeits:
            return played
        order = list(self.forfeits)
        merits = [
            (0, order.index(seat)) if seat in order else (1, -played.ranks[seat] if played else 0)
            for seat in range(self.game.seats)
        ]
        reasons = [f"seat {seat} {cause.in_words}" for seat, (cause, _) in self.forfeits.items()]
        if played:
            return Outcome.ranked_by(merits, played.scores, "; ".join([played.reason, *reasons]))
        return Outcome.ranked_by(merits, self.state.scores(), "; ".join(reasons))
