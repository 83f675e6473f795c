"""Single and double knockouts, for tables of any size.

Everyone starts in the upper bracket. Those who don't go through leave the event, or in a double knockout drop to the
lower bracket. Those who go through take over the best seeds at their table, which keeps the bracket fixed.
At tables of two the lower bracket is the standard one. At larger tables it is drawn round by round.
"""

from collections.abc import Sequence
from functools import partial
from math import ceil, inf

from ladder.tournaments.formats import lower_bracket
from ladder.tournaments.formats.model import Bracket, Field, Format, Pairing, Round, Stage, byes_in
from ladder.tournaments.formats.scoring import NOTHING, points_at
from ladder.tournaments.formats.swiss import fresh_tables

#: A pairing that is level after its matches plays at most this many more. Then the better seed goes through.
TIE_BREAK_MATCHES = 4


def needs_a_match(stage: Stage, pairing: Pairing) -> bool:
    """Whether who goes through is still open, once the pairing's matches so far are over."""
    if pairing.is_bye or not stage.format.eliminates:
        return False
    left, nobody_came = stage.matches_per_pairing - len(pairing.fixtures), pairing.fixtures[-1].ranks == {}
    if nobody_came or left <= -TIE_BREAK_MATCHES:
        return False
    points = sorted(points_at(pairing).values(), reverse=True)
    return points[pairing.through - 1] - points[pairing.through] <= max(0, left)


def finishing_order(field: Field, pairing: Pairing) -> tuple[int, ...]:
    if pairing.placing:
        return pairing.placing
    points = points_at(pairing)
    return tuple(sorted(points, key=lambda one: (-points[one], one in field.withdrawn, field.entrants.index(one))))


def going_through(stage: Stage, field: Field, pairing: Pairing) -> tuple[int, ...]:
    """Once a pairing is over. A later round needs somebody, but a seed alone wins no final that wasn't played out."""
    order = finishing_order(field, pairing)
    if pairing.bracket is Bracket.FINAL and not pairing.placing:
        points, played = points_at(pairing), sum(bool(fixture.ranks) for fixture in pairing.fixtures)
        if points[order[0]] == points[order[1]] and played < stage.matches_per_pairing + TIE_BREAK_MATCHES:
            return ()
    return order[: pairing.through]


def table_count(stage: Stage, entrants: int, sides: int) -> int:
    """The most tables that it can take."""
    double, size = stage.format is Format.DOUBLE_KNOCKOUT, min(entrants, sides)
    upper, lower, tables = entrants, 0, 0
    while any(cuts := _cuts(upper, lower, size, double)):
        upper, lower = upper - sum(cuts[0]), lower - sum(cuts[1]) + double * sum(cuts[0])
        tables += len(cuts[0]) + len(cuts[1])
    return tables + 1 + double


class Draw:
    """Where a knockout stands after some rounds. Only the last of them may be unfinished."""

    def __init__(self, stage: Stage, field: Field, rounds: Sequence[Round], *, last_is_over: bool = True) -> None:
        self._double, self._size = stage.format is Format.DOUBLE_KNOCKOUT, min(len(field.entrants), field.sides)
        self._stage, self._field, self._rounds = stage, field, rounds
        self._seeds = {entrant: seed for seed, entrant in enumerate(field.entrants)}
        self._upper, self._lower = set(field.entrants), set[int]()
        #: The round in which each entrant of the lower bracket dropped to it.
        self._drops: dict[int, int] = {}
        #: For those who are out: the round, and in a final what orders its table.
        self._exits: dict[int, tuple[float, ...]] = {}
        for number, pairings in enumerate(rounds if last_is_over else rounds[:-1]):
            for pairing in pairings:
                self._settle(number, pairing)

    def merit_of(self, entrant: int) -> tuple[float, ...]:
        """The later out, the better."""
        return self._exits.get(entrant, (len(self._rounds) if entrant in self._field.withdrawn else inf,))

    def exit_of(self, entrant: int) -> int | None:
        """The round that put it out, counted from 0."""
        return int(self._exits[entrant][0]) if entrant in self._exits else None

    def next_round(self) -> Round:
        upper, lower = (sorted(bracket, key=self._seeds.__getitem__) for bracket in (self._upper, self._lower))
        if len(upper) + len(lower) < 2:
            return []
        upper_cuts, lower_cuts = _cuts(len(upper), len(lower), self._size, self._double)
        if not (upper_cuts or lower_cuts):
            return [Pairing((*upper, *lower), bracket=Bracket.FINAL, through=1)]
        if self._double and self._size == 2:
            tables = lower_bracket.next_tables(self._rounds, partial(finishing_order, self._field))
            if tables is not None:
                standard = [Pairing(table, bracket=Bracket.LOWER, through=1) for table in tables]
                return self._upper_round(upper, upper_cuts) + standard
        waiting = _waiting(len(lower), self._size, upper_cuts)
        return self._upper_round(upper, upper_cuts) + self._lower_round(lower, lower_cuts, waiting)

    def _upper_round(self, entrants: Sequence[int], cuts: Sequence[int]) -> Round:
        """The best seeds get the byes. The others are dealt out to the tables and back again."""
        if not cuts:
            return []
        resting = len(entrants) - len(cuts) * self._size
        there_and_back = [*range(len(cuts)), *reversed(range(len(cuts)))]
        tables: list[list[int]] = [[] for _ in cuts]
        for turn, entrant in enumerate(entrants[resting:]):
            tables[there_and_back[turn % len(there_and_back)]].append(entrant)
        pairings = _pairings(Bracket.UPPER, entrants[:resting], tables, cuts)
        return [pairings[place] for place in _bracket_order(len(pairings))]

    def _lower_round(self, entrants: Sequence[int], cuts: Sequence[int], waiting: int) -> Round:
        """Byes go to those who lasted longest in the upper bracket, and among them to those who have had fewest."""
        if not cuts:
            return []
        byes = byes_in(self._rounds)
        due_a_bye = sorted(entrants, key=lambda entrant: (-self._drops[entrant], byes[entrant]))
        resting = due_a_bye[: max(waiting, len(entrants) - len(cuts) * self._size)]
        playing = {entrant: NOTHING for entrant in entrants if entrant not in resting}
        return _pairings(Bracket.LOWER, resting, fresh_tables(playing, self._size, self._rounds), cuts)

    def _settle(self, number: int, pairing: Pairing) -> None:
        order = finishing_order(self._field, pairing)
        self._seeds.update(zip(order, sorted(self._seeds[entrant] for entrant in order), strict=True))
        through = going_through(self._stage, self._field, pairing)
        beaten = set(order).difference(through)
        # If one from the lower bracket wins the final against any who are unbeaten, the same table plays it again.
        replayed = pairing.bracket is Bracket.FINAL and bool(self._lower.intersection(through) and self._upper)
        self._upper -= beaten
        if replayed or (self._double and pairing.bracket is Bracket.UPPER):
            self._lower |= beaten
            self._drops |= dict.fromkeys(beaten, number)
            return
        self._lower -= beaten
        points = points_at(pairing)
        for entrant in beaten:
            self._exits[entrant] = (number, float(points[entrant]) if pairing.bracket is Bracket.FINAL else 0)


def _cuts(upper: int, lower: int, size: int, double: bool) -> tuple[list[int], list[int]]:
    """For each table of each bracket's next round, how many it puts out. With no tables, the final is next."""
    lower_finalists = size // 2 if double else 0
    upper_cuts, lower_cuts = [], []
    if upper > size:
        # Cut to one full table times a power of two, so that only the first round has byes.
        out = upper - (size << ((upper - 1) // size).bit_length() - 1)
        upper_cuts = _spread(out, min(upper // size, ceil(2 * out / size)))
    elif upper > size - lower_finalists:
        upper_cuts = [lower_finalists]
    if not upper_cuts and lower_finalists < lower <= size:
        lower_cuts = [lower - lower_finalists] if upper else []
    elif lower >= size:
        # Once no more will drop, keep enough for one last full table.
        tables = max(1, (lower - _waiting(lower, size, upper_cuts)) // size)
        out = min(tables * lower_finalists, lower if upper_cuts else lower - size)
        lower_cuts = _spread(out, ceil(out / lower_finalists))
    return upper_cuts, lower_cuts


def _waiting(lower: int, size: int, upper_cuts: Sequence[int]) -> int:
    """The losers of the last upper table wait for the last lower one."""
    return size // 2 if lower > size and not upper_cuts else 0


def _spread(out: int, tables: int) -> list[int]:
    return [(out + table) // tables for table in range(tables)]


def _pairings(bracket: Bracket, resting: Sequence[int], tables: Sequence[Sequence[int]], cuts: Sequence[int]) -> Round:
    byes = [Pairing((entrant,), bracket=bracket, through=1) for entrant in resting]
    return byes + [
        Pairing(tuple(table), bracket=bracket, through=len(table) - cut)
        for table, cut in zip(tables, cuts, strict=True)
    ]


def _bracket_order(count: int) -> list[int]:
    """0, 3, 1, 2 for four: the order in which a bracket is drawn, with the two best seeds at either half's top."""
    order = [0]
    while len(order) < count:
        order = [seed for kept in order for seed in (kept, 2 * len(order) - 1 - kept)]
    return [seed for seed in order if seed < count]
