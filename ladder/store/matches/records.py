"""How a match's moves are stored: as entries while it runs, and as one small record once it has finished."""

import zlib
from collections.abc import Sequence
from typing import Self

import msgspec

from showring.match import Cause, Entry, EntryKind, Match, Note

_entries_decoder = msgspec.msgpack.Decoder(list[Entry])


class Record(msgspec.Struct, array_like=True):
    """It can be read without the game's rules, so it outlives them. New fields go last, with defaults."""

    seats: list[int]
    actions: list[str]
    #: As (seat, cause, moves made before it).
    forfeits: list[tuple[int, Cause, int]]
    #: As (seat, the refusal). A refusal may quote a secret, so these are for the seat's owner alone.
    refusals: list[tuple[int, str]]
    #: The outside library that refereed it, and its version.
    library: str | None = None
    #: What each move took.
    times_ms: list[int] = []
    #: The bots' notes and the refusals, by move. Each is for its seat's owner alone.
    notes: list[Note] = []

    @classmethod
    def of(cls, match: Match) -> Self:
        return cls(
            [seat for seat, _ in match.moves],
            [action for _, action in match.moves],
            [(seat, cause, move) for seat, (cause, move) in match.forfeits.items()],
            [(entry.seat, entry.text) for entry in match.entries if entry.kind == EntryKind.REFUSED],
            match.game.library,
            match.times_ms,
            match.notes,
        )

    @classmethod
    def unpack(cls, stored: bytes) -> Self:
        return msgspec.msgpack.decode(zlib.decompress(stored), type=cls)

    def pack(self) -> bytes:
        return zlib.compress(msgspec.msgpack.encode(self))


def pack_entries(entries: Sequence[Entry]) -> bytes:
    return msgspec.msgpack.encode(entries)


def unpack_entries(stored: bytes | None) -> list[Entry]:
    return _entries_decoder.decode(stored) if stored else []
