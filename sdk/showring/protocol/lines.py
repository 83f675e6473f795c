"""The line protocol: Play's events as lines of text for one program, and its lines as answers. docs/bots.md has it."""

import json
import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from showring.errors import printable
from showring.games.history import Seen
from showring.protocol.errors import StreamError
from showring.protocol.limits import LINE_BYTES
from showring.protocol.messages import options_in
from showring.v1 import play_pb2 as pb

NOTES_GO_ELSEWHERE = "standard output is for `ready` and actions alone, so print anything else to standard error"
USE_RUN = "if it reads and prints lines, name it under `run` in showring.toml, not `command`"
FLUSH = "end it with a newline and flush standard output"
_SPACE, _LINE_BREAK = re.compile(r"\s"), re.compile("[\n\r\x85\u2028\u2029]")


class Conversation:
    """What one process has said and been asked. `hear` raises `StreamError` with a mistake that ends it."""

    def __init__(self) -> None:
        self.is_ready = False
        #: Oldest first. There can be several where a late move only misses a turn.
        self.unanswered: deque[pb.Turn] = deque()
        self._is_flat = False
        self._latest = ""
        #: All that has come since its last line, blank lines included.
        self._unended = b""

    def ask(self, turn: pb.Turn, time_left_ms: int) -> bytes:
        self.unanswered.append(turn)
        view = _facts(msgspec.json.decode(turn.view_json), "") if self._is_flat else [f"view {turn.view_json}"]
        return "\n".join(
            [*view, *(f"action {action}" for action in turn.legal_actions), f"go {time_left_ms}\n"]
        ).encode()

    def hear(self, printed: bytes) -> Iterator[tuple[pb.Turn, str]]:
        """The answers in this piece of its output, each with its turn."""
        self._unended += printed
        while True:
            line, ended, rest = self._unended.lstrip().partition(b"\n")
            if len(self._unended) - len(rest) > LINE_BYTES:
                raise StreamError(
                    f"printed over {LINE_BYTES:,} bytes with no end of a line of text; {NOTES_GO_ELSEWHERE}"
                )
            if not ended:
                return
            self._unended, text = rest, line.decode("utf-8-sig", "replace").strip()
            if not self.is_ready:
                self._hear_first(text)
            elif self.unanswered:
                yield self.unanswered.popleft(), text
            else:
                both = f'"{printable(text)}" after "{printable(self._latest)}"'
                raise StreamError(f"printed {both}, with no `go` to answer; {NOTES_GO_ELSEWHERE}")
            self._latest = text

    def why_silent(self) -> str:
        """Advice for a program whose line has not come."""
        if begun := self._unended.strip().decode(errors="replace"):
            return f'it printed "{printable(begun)}", and must {FLUSH}'
        if self.is_ready:
            return f"if it printed its action, it must {FLUSH}"
        return f"it must print that line before it reads anything, {FLUSH}"

    def _hear_first(self, text: str) -> None:
        if text.split() not in (["ready"], ["ready", "flat"]):
            raise StreamError(
                f'printed "{printable(text)}" where `ready` or `ready flat` was due; {NOTES_GO_ELSEWHERE}'
            )
        self.is_ready, self._is_flat = True, text != "ready"


def start_line(started: pb.MatchStarted) -> bytes:
    setup = started.setup
    about: dict[str, object] = {
        "match": started.match_id,
        "seat": started.seat,
        "game": setup.game,
        "seats": setup.seats,
    }
    clock = {"move_ms": setup.clock.move_ms, "bank_ms": setup.clock.bank_ms}
    about |= {"options": options_in(setup), "players": [*started.players], **clock}
    return _line("start", about | ({"random_seed": started.random_seed} if started.HasField("random_seed") else {}))


def seen_lines(items: Iterable[Seen]) -> bytes:
    return "".join(
        f"seen {-1 if seat is None else seat} {_LINE_BREAK.sub(' ', text)}\n" for seat, text in items
    ).encode()


def end_line(ended: pb.MatchEnded) -> bytes:
    outcome, is_void = ended.outcome, not ended.HasField("outcome")
    result = {"ranks": None if is_void else [*outcome.ranks], "scores": None if is_void else [*outcome.scores]}
    return _line("end", {**result, "reason": outcome.reason or ended.void_reason, "match": ended.match_id})


def _line(word: str, value: object) -> bytes:
    return f"{word} {json.dumps(value)}\n".encode()


def _facts(value: Any, path: str) -> Iterator[str]:
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _facts(inner, f"{path}.{_SPACE.sub('_', key) if isinstance(key, str) else key}")
    else:
        text = _LINE_BREAK.sub(" ", value) if isinstance(value, str) else msgspec.json.encode(value).decode()
        yield f"fact {path[1:]} {text}"
