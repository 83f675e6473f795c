"""Who sits where."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from random import Random

from ladder.tournaments.formats.model import Field, Fixture, Pairing, Round, Seating, fixtures_of

SeatCounts = Counter[tuple[int | None, int]]

_OUTWEIGHS_ANY_COUNT = 1 << 20


def seats_taken(rounds: Iterable[Round]) -> SeatCounts:
    """By (entrant, seat)."""
    return Counter((entrant, seat) for fixture in fixtures_of(rounds) for seat, entrant in enumerate(fixture.seating))


def add_fixture(pairing: Pairing, field: Field, taken: SeatCounts) -> None:
    """Seat one more match, and count it in `taken`.

    The pairing's entrants go once round the table before any has a seat again. Within that, each gets a seat that it
    has had least, and what that leaves open is drawn by lot.
    """
    from scipy.optimize import linear_sum_assignment  # slow to import, and most servers' sweeps never need it

    sides, lots = field.sides, Random(f"{field.lots} {pairing.entrants} {len(pairing.fixtures)}")
    table, here = lots.sample(_filled(pairing.entrants, sides), sides), seats_taken([[pairing]])

    def cost(entrant: int | None, seat: int) -> int:
        # House bots go round the table too, or they would leave two entrants with the same last seat to take.
        laps = here[entrant, seat] // table.count(entrant)
        return _OUTWEIGHS_ANY_COUNT * laps + (0 if entrant is None else taken[entrant, seat])

    costs = [[cost(entrant, seat) for entrant in table] for seat in range(sides)]
    seating = tuple(table[place] for place in linear_sum_assignment(costs)[1])
    taken.update((entrant, seat) for seat, entrant in enumerate(seating))
    pairing.fixtures.append(Fixture(seating))


def seat_schedule(pairings: Sequence[Pairing], sides: int, matches: int) -> None:
    """Seat a whole schedule, so that no entrant has any seat two more times than another."""
    turns, rest = divmod(matches, sides)
    balanced = iter(_balanced([pairing.entrants for pairing in pairings for _ in range(rest)], sides))
    for pairing in pairings:
        table = _filled(pairing.entrants, sides)
        pairing.fixtures += [Fixture(table[by:] + table[:by]) for _ in range(turns) for by in range(sides)]
        pairing.fixtures += [Fixture(next(balanced)) for _ in range(rest)]


def _filled(entrants: Sequence[int], sides: int) -> Seating:
    return (*entrants, *[None] * (sides - len(entrants)))


def _balanced(tables: Sequence[Sequence[int]], sides: int) -> list[Seating]:
    """Split each entrant's matches into laps of `sides`, and give it no seat twice in a lap.

    That is colouring the edges of a bipartite graph of tables and laps, which alternating paths always can.
    """
    at_table: list[dict[int, tuple[int, int]]] = [{} for _ in tables]
    in_lap, played = defaultdict[tuple[int, int], dict[int, int]](dict), Counter[int]()

    def swap_along_path(lap: tuple[int, int] | None, one: int, other: int) -> None:
        path = []
        while lap and one in in_lap[lap]:
            table = in_lap[lap][one]
            path.append((table, lap, one, other))
            if lap := at_table[table].get(other):
                path.append((table, lap, other, one))
        for table, sitter, old, _ in path:
            del at_table[table][old], in_lap[sitter][old]
        for table, sitter, _, new in path:
            at_table[table][new], in_lap[sitter][new] = sitter, table

    for table, entrants in enumerate(tables):
        for entrant in entrants:
            lap = entrant, played[entrant] // sides
            played[entrant] += 1
            empty, fresh = (set(range(sides)) - used.keys() for used in (at_table[table], in_lap[lap]))
            seat = min(empty & fresh or empty)
            swap_along_path(lap, seat, min(fresh))
            at_table[table][seat], in_lap[lap][seat] = lap, table
    return [tuple(laps[seat][0] if seat in laps else None for seat in range(sides)) for laps in at_table]
