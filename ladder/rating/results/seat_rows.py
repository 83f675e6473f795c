"""Tables with a row for each seat: `match,player,rank`. A match's rows needn't stand together."""

import re
from bisect import bisect_left
from dataclasses import dataclass, field
from functools import lru_cache

from ladder.rating.results.tables import Table
from ladder.rating.results.tally import AGAINST_ITSELF, UNFINISHED, UNPLAYED, BadEntry, Tally, required
from showring.errors import printable
from showring.files import BadFile
from showring.rating.fit import Result

COLUMNS = ("match", "player", "rank")
#: Each size of table has its own advantages, so their number grows with the square of this.
MOST_SEATS_WITH_ADVANTAGES = 24

#: The statuses in a tournament's export that leave nothing to rate.
_LEFT_OUT = dict.fromkeys(("waiting", "queued", "running"), UNFINISHED) | {
    "walkover": "by walkover",
    "void": "void",
    "unplayed": UNPLAYED,
}
# 2, 2nd, 2., 2.00, 2E+00, and 2,5 for a shared place. Three decimals might be thousands, so they don't match.
_PLACE = re.compile(r"(\d{1,9}(?:[.,]\d{0,2})?|\d(?:[.,]\d+)?e\+?\d{1,2})(?:st|nd|rd|th)?", re.IGNORECASE)


@dataclass(slots=True)
class _Match:
    line: int
    players: list[str] = field(default_factory=list)
    ranks: list[float] = field(default_factory=list)
    seats: list[float] = field(default_factory=list)

    def flaw(self) -> str | None:
        if len(self.players) == 1:
            return "only one player"
        return "two players in one seat" if len(set(self.seats)) < len(self.seats) else None


def read(table: Table, tally: Tally, by_seat: bool) -> None:
    matches: dict[str, _Match] = {}
    seated = by_seat and "seat" in table.header
    skipped: set[tuple[str, object]] = set()

    def take(name: str, player: str, rank: str, seat: str, status: str) -> None:
        if reason := _LEFT_OUT.get(status.lower()):
            # A match that was never stored has no number, and is counted by its first seat.
            if name or seat in ("", "0"):
                skipped.add((reason, name or table.line))
            return
        name = required(name, "match")
        match = matches.get(name) or matches.setdefault(name, _Match(table.line))
        match.players.append(tally.admit(required(player, "player"), len(match.players)))
        match.ranks.append(_place(rank, "rank"))
        if seated:
            match.seats.append(_place(seat, "seat"))
        if by_seat and len(match.players) > MOST_SEATS_WITH_ADVANTAGES:
            raise BadEntry(f"seats' advantages are fitted for up to {MOST_SEATS_WITH_ADVANTAGES} seats in a match")

    table.read((*COLUMNS, "seat", "status"), take)
    tally.left_out.update(reason for reason, _ in skipped)
    for name, match in matches.items():
        if flaw := match.flaw():
            raise table.fault(f'match "{printable(name)}" has {flaw}', match.line)
        if len(set(match.players)) == 1:
            tally.left_out[AGAINST_ITSELF] += 1
        else:
            tally.results.append(_result(match))
    if by_seat and not seated and matches and all(match.ranks == sorted(match.ranks) for match in matches.values()):
        raise BadFile(f'{table.path} lists players as they finished, so it needs a column "seat" to say where they sat')


@lru_cache(maxsize=1024)
def _place(text: str, column: str) -> float:
    if not (found := _PLACE.fullmatch(required(text, column))):
        raise BadEntry(f'the {column} "{printable(text)}" is not a place such as 1 or 2')
    return float(found[1].replace(",", "."))


def _result(match: _Match) -> Result:
    players, ranks = match.players, match.ranks
    if match.seats:
        _, players, ranks = map(list, zip(*sorted(zip(match.seats, players, ranks, strict=True)), strict=True))
    in_order = sorted(ranks)
    return Result(tuple(players), tuple([bisect_left(in_order, rank) + 1 for rank in ranks]))
