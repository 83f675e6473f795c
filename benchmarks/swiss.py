"""How the time to draw a Swiss round grows with the field. Results come from ratings, as they would on a ladder."""

import sys
from argparse import ArgumentParser
from random import Random
from statistics import median
from time import process_time

from benchmarks.report import print_table
from ladder.tournaments.formats import stages
from ladder.tournaments.formats.model import Field, Format, Round, Stage, meetings_in

#: The slowest round of a field of up to `PROMISED_FIELD` may take this long.
MOST_SECONDS, PROMISED_FIELD = 5, 500


def play_swiss(entrants: int, seats: int, rounds: int) -> tuple[list[float], int]:
    """The processor time of each draw, and how many times two entrants met again."""
    random, stage, field = Random(0), Stage(Format.SWISS, rounds=rounds), Field(range(entrants), seats)
    strengths = sorted((random.gauss() for _ in range(entrants)), reverse=True)
    played: list[Round] = []
    seconds = []
    for _ in range(rounds):
        began = process_time()
        _, (drawn,) = stages.draw([stage], field, [played])
        seconds.append(process_time() - began)
        for pairing in drawn:
            pairing.attended = True
            for fixture in pairing.fixtures:
                order = sorted(fixture.entrants, key=lambda entrant: -random.gauss(strengths[entrant]))
                fixture.ranks = {entrant: rank for rank, entrant in enumerate(order, 1)}
        played.append(drawn)
    return seconds, sum(count - 1 for count in meetings_in(played).values()) // 2


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--entrants", type=int, nargs="+", default=[125, 250, 500, 1_000])
    parser.add_argument("--seats", type=int, nargs="+", default=[2, 4, 11])
    parser.add_argument("--rounds", type=int, default=9)
    arguments = parser.parse_args()
    play_swiss(8, 2, 1)  # the first draw also imports SciPy
    rows, too_slow = [], False
    for seats in arguments.seats:
        for entrants in arguments.entrants:
            seconds, rematches = play_swiss(entrants, seats, arguments.rounds)
            rows.append((seats, f"{entrants:,}", f"{median(seconds):.2f} s", f"{max(seconds):.2f} s", rematches))
            too_slow |= entrants <= PROMISED_FIELD and max(seconds) > MOST_SECONDS
    print_table(("seats", "entrants", "median round", "slowest round", "rematches"), rows)
    if too_slow:
        sys.exit(f"A round of at most {PROMISED_FIELD} entrants took over {MOST_SECONDS} s.")


if __name__ == "__main__":
    main()
