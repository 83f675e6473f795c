"""A finished match as a file: enough to play it again, move for move."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Self

import msgspec

from showring.errors import ShowringError
from showring.files import read_text
from showring.games import Game, IllegalAction, Outcome, State
from showring.games.catalogue import RulesNotKept, load_with
from showring.games.game import OptionValue
from showring.games.rng import Seed
from showring.match import Cause, Clock, Entry, EntryKind, Match, Note

FORMAT = 1
LARGEST_FILE = 16 << 20


class BadReplay(ShowringError):
    """A replay can't be read, or isn't what the rules would have produced."""


class Move(msgspec.Struct):
    seat: int
    action: str


class Forfeit(msgspec.Struct):
    """`move` counts the moves that came before. The seat's later moves are its stand-in's."""

    seat: int
    cause: Cause
    move: int


class Replay(msgspec.Struct, kw_only=True):
    format: int = FORMAT
    id: int | None = None
    game: str
    rules_version: int
    #: The outside library that refereed it, if one did, with its version.
    library: str | msgspec.UnsetType = msgspec.UNSET
    options: dict[str, OptionValue]
    seed: Seed
    players: list[str]
    moves: list[Move]
    forfeits: list[Forfeit] = []
    outcome: Outcome
    #: What each move took, in a server's match. A local one has none, so that its seed repeats it exactly.
    times_ms: list[int] | msgspec.UnsetType = msgspec.UNSET
    #: Never in what a server publishes. `showring replay` adds those that its user may read.
    notes: list[Note] | msgspec.UnsetType = msgspec.UNSET

    @classmethod
    def of(cls, match: Match, players: Sequence[str]) -> Self:
        assert match.outcome, "only a finished match has a replay"
        return cls(
            game=match.game.slug,
            rules_version=match.game.rules_version,
            library=match.game.library or msgspec.UNSET,
            options=match.game.options,
            seed=match.seed,
            players=list(players),
            moves=[Move(seat, action) for seat, action in match.moves],
            forfeits=[Forfeit(seat, cause, move) for seat, (cause, move) in match.forfeits.items()],
            outcome=match.outcome,
            notes=match.notes or msgspec.UNSET,
        )

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls.parse(read_text(path, LARGEST_FILE), str(path))

    @classmethod
    def parse(cls, text: str, source: str) -> Self:
        try:
            data = msgspec.json.decode(text)
            if isinstance(data, dict) and isinstance(data.get("format"), int) and data["format"] > FORMAT:
                raise BadReplay(f"{source} has replay format {data['format']}; upgrade Showring to open it")
            return msgspec.convert(data, cls)
        except (msgspec.DecodeError, RecursionError) as error:
            raise BadReplay(f"{source} is not a replay: {error}") from error

    def to_json(self) -> Any:
        return msgspec.to_builtins(self)

    def load_game(self) -> Game:
        """The game under the rules that this match was played by."""
        try:
            return load_with(self.game, len(self.players), self.options, self.rules_version)
        except RulesNotKept as error:
            raise BadReplay(f"{error}. The moves and result can be read, but not played through") from error

    def stand_in_moves(self, seat: int) -> list[int]:
        """The numbers, from 1, of the moves that were made for a seat after it forfeited."""
        since = next((forfeit.move for forfeit in self.forfeits if forfeit.seat == seat), len(self.moves))
        return [number for number, move in enumerate(self.moves[since:], since + 1) if move.seat == seat]

    def time_of(self, number: int) -> str:
        """What the move with this number, from 1, took. Empty if that isn't known."""
        return "".join(f"{ms:,} ms" for ms in (self.times_ms or [])[number - 1 : number])

    def notes_on(self, number: int) -> list[Note]:
        """The number after the last move has what was said in a step that a forfeit cut short."""
        return [note for note in self.notes or [] if min(note.move, len(self.moves) + 1) == number]

    def positions(self) -> Iterator[tuple[int, State]]:
        """The start, then the position after each step, with the moves made so far. One state is yielded, changing."""
        state, made = self.load_game().start(self.seed), 0
        yield made, state
        while made < len(self.moves):
            step = self.moves[made : made + (len(state.to_move) or 1)]
            try:
                state.apply({move.seat: move.action for move in step})
            except IllegalAction as error:
                raise BadReplay(f"move {made + 1}: {error}") from error
            made += len(step)
            yield made, state

    def verify(self) -> None:
        """Raise `BadReplay` unless the moves are legal and lead to the recorded outcome."""
        match = Match(self.load_game(), self.seed, Clock())
        for number, entry in self.entries():
            if match.outcome or not 0 <= entry.seat < len(self.players):
                raise BadReplay(f"move {number}: seat {entry.seat} has nothing to do here")
            try:
                match.note(entry)
            except IllegalAction as error:
                raise BadReplay(f"move {number}: {error}") from error
        if len(match.moves) != len(self.moves):
            raise BadReplay(f"move {len(match.moves) + 1} is not part of a whole step")
        if match.outcome != self.outcome:
            raise BadReplay(f"the moves lead to {match.outcome or 'no outcome'}, but the replay says {self.outcome}")

    def entries(self) -> Iterator[tuple[int, Entry]]:
        """What rebuilds it as a `Match`, each with the number of the move that it is, or comes before."""
        for made in range(len(self.moves) + 1):
            for forfeit in self.forfeits:
                if forfeit.move == made:
                    yield made + 1, Entry(forfeit.seat, EntryKind.FORFEIT, forfeit.cause, 0)
            if made < len(self.moves):
                yield made + 1, Entry(self.moves[made].seat, EntryKind.MOVE, self.moves[made].action, 0)
