"""Matchmaking: who plays whom next, so that each match tells the ratings as much as it can.

The bot with the best claim to a match leads a table. Each further seat goes to the most informative of a few
candidates drawn from near its rating. Looking at a few keeps a table cheap, and varies the opponents.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass
from math import tanh
from random import Random

from showring.rating.scale import POINTS_PER_LOGIT, SETTLING_INTERVAL

SLOWEST_PACE = 0.25
#: The share of tables at which a house bot gets a seat though a guest could have had it.
ANCHORED_TABLES = 0.125
#: A new version queues as if it had waited this much longer. The head start is halved after `_NEW_MATCHES`.
HEAD_START_SECONDS = 120
_NEW_MATCHES = 10

_CANDIDATES = 4
_REACH = 75  # rating points either way, within which a match is still close
_NOT_DUE = 0.3  # the worth of a guest that has had its share, beside one that is owed a match
_SEATED_AGAIN = 0.2  # the worth of a house bot's second seat at a table, beside its first


@dataclass(frozen=True, slots=True)
class Contender:
    """A bot that is ready to play."""

    bot: int
    owner: int
    house: bool
    rating: float
    interval: float  # half the width of the rating's 95% interval
    matches: int  # played by this version
    due: int  # ladder matches that it should be given now
    room: int  # matches that it may be put in now, at least `due`
    waited: float  # seconds since it was last given one
    seat_counts: tuple[int, ...]  # how often it has sat in each seat
    meets: Container[int] | None = None  # for a house bot, the only bots whose tables it joins


def pace_factor(interval: float) -> float:
    """The share of the ladder's pace at which a bot plays: less, the surer its rating is."""
    return min(1.0, max(SLOWEST_PACE, interval / SETTLING_INTERVAL))


def choose_tables(
    contenders: Sequence[Contender], sides: Sequence[int], *, shared_owners: bool, random: Random
) -> list[tuple[int, ...]]:
    """The matches to play now, each as its bots by seat. `sides` is the game's."""
    entrants = [_Entrant(contender, len(sides)) for contender in contenders if contender.room > 0]
    queue = [entrant for entrant in entrants if entrant.due > 0]
    if not queue:
        return []
    random.shuffle(queue)
    queue.sort(key=_Entrant.claim, reverse=True)
    lobby = _Lobby(entrants, sides, shared_owners, random)
    tables = []
    lap = 0
    while queue:  # nobody leads a second table before the rest have had a first
        lap += 1
        for leader in queue:
            if leader.due > 0 and leader.given < lap:
                if table := lobby.gather(leader):
                    tables.append(lobby.seat(table))
                else:
                    leader.due = 0
        queue = [entrant for entrant in queue if entrant.due > 0]
    return tables


class _Entrant:
    """A contender, with what it has been given so far."""

    __slots__ = ("contender", "due", "given", "seat_counts")

    def __init__(self, contender: Contender, seats: int) -> None:
        self.contender, self.due, self.given = contender, contender.due, 0
        self.seat_counts = [*contender.seat_counts, *[0] * seats][:seats]

    def claim(self) -> float:
        return self.contender.waited + HEAD_START_SECONDS * _NEW_MATCHES / (_NEW_MATCHES + self.contender.matches)

    def place(self) -> tuple[float, int]:
        return self.contender.rating, self.contender.bot

    def may_join(self, leader: "_Entrant") -> bool:
        return self.contender.meets is None or leader.contender.bot in self.contender.meets

    def lopsidedness(self) -> int:
        return max(self.seat_counts) - min(self.seat_counts)


class _Lobby:
    """The bots that still have room: the house's, and the guests in order of rating."""

    def __init__(self, entrants: list[_Entrant], sides: Sequence[int], shared_owners: bool, random: Random) -> None:
        self._seats, self._random = len(sides), random
        self._cooperative = len(set(sides)) == 1
        self._one_seat_an_owner = self._seats > 2 and not shared_owners and not self._cooperative
        self._house = [entrant for entrant in entrants if entrant.contender.house]
        self._guests = sorted((entrant for entrant in entrants if not entrant.contender.house), key=_Entrant.place)
        self._places = [guest.place() for guest in self._guests]
        self._guests_by_party = Counter(map(self._party, self._guests))

    def gather(self, leader: _Entrant) -> list[_Entrant] | None:
        """A full table round this bot, if there can be one."""
        table = [leader]
        anchored = self._random.random() < ANCHORED_TABLES
        while len(table) < self._seats:
            if leader.contender.house or (anchored and len(table) == 1):
                joiner = self._house_bot_for(table) or self._guest_for(table)
            else:
                joiner = self._guest_for(table) or self._house_bot_for(table)
            if joiner is None:
                return None
            table.append(joiner)
        return table

    def seat(self, table: list[_Entrant]) -> tuple[int, ...]:
        """Book a table. Each bot takes the free seat that it has had least, the most lopsided choosing first."""
        free = list(range(self._seats))
        self._random.shuffle(free)
        bots = [0] * self._seats
        for entrant in sorted(table, key=_Entrant.lopsidedness, reverse=True):
            seat = min(free, key=entrant.seat_counts.__getitem__)
            free.remove(seat)
            entrant.seat_counts[seat] += 1
            bots[seat] = entrant.contender.bot
        for entrant in set(table):
            entrant.due -= 1
            entrant.given += 1
            if entrant.given == entrant.contender.room:
                self._leave(entrant)
        return tuple(bots)

    def _leave(self, entrant: _Entrant) -> None:
        entrant.due = 0
        if entrant.contender.house:
            self._house.remove(entrant)
        else:
            index = bisect_left(self._places, entrant.place())
            del self._guests[index], self._places[index]
            self._guests_by_party[self._party(entrant)] -= 1

    def _party(self, guest: _Entrant) -> int:
        """Guests of one party never share a table."""
        return guest.contender.owner if self._one_seat_an_owner else guest.contender.bot

    def _house_bot_for(self, table: list[_Entrant]) -> _Entrant | None:
        return self._best_of([bot for bot in self._house if table != [bot] and bot.may_join(table[0])], table)

    def _guest_for(self, table: list[_Entrant]) -> _Entrant | None:
        seated = {self._party(entrant) for entrant in table if not entrant.contender.house}
        everyone = len(self._guests)
        if sum(map(self._guests_by_party.__getitem__, seated)) == everyone:
            return None
        for first, last in self._near(table[0]), (0, everyone):
            stride = (last - first - 1) // _CANDIDATES + 1
            drawn = self._guests[first + int(self._random.random() * stride) : last : stride]
            if candidates := [guest for guest in drawn if self._party(guest) not in seated]:
                return self._best_of(candidates, table)
        return next(guest for guest in self._guests if self._party(guest) not in seated)

    def _near(self, leader: _Entrant) -> tuple[int, int]:
        """The range of guests within reach of this bot's rating, and a few more on either side."""
        if self._cooperative:  # partners needn't be alike, only varied
            return 0, len(self._guests)
        rating, spare = leader.contender.rating, 2
        first, last = bisect_left(self._places, (rating - _REACH,)), bisect_left(self._places, (rating + _REACH,))
        return max(0, first - spare), min(len(self._guests), last + spare)

    def _best_of(self, candidates: list[_Entrant], table: list[_Entrant]) -> _Entrant | None:
        leader = table[0].contender
        best, best_worth = None, -1.0
        for candidate in candidates:
            # The chance factor keeps two bots that suit each other from meeting nobody else.
            worth = self._information(leader, candidate.contender) * self._random.random()
            if candidate in table:
                worth *= _SEATED_AGAIN
            elif candidate.due <= 0 and not candidate.contender.house:
                worth *= _NOT_DUE
            if worth > best_worth:
                best, best_worth = candidate, worth
        return best

    def _information(self, one: Contender, other: Contender) -> float:
        """Proportional to what a result should teach: the doubt about the two ratings, times that about who wins."""
        doubt = 1 + one.interval**2 + other.interval**2
        if self._cooperative:
            return doubt
        return doubt * (1 - tanh((one.rating - other.rating) / POINTS_PER_LOGIT / 2) ** 2)
