"""Plays a whole event with made-up results."""

from ladder.tournaments.formats import knockout, seating, stages

MOST_DRAWS = 200


def by_chance(random):
    """Results with some ties among them."""

    def ranks(entrants):
        merits = {entrant: random.randrange(3 * len(entrants)) for entrant in entrants}
        return {entrant: 1 + sum(other > merit for other in merits.values()) for entrant, merit in merits.items()}

    return ranks


def by_seed(entrants):
    return {entrant: rank for rank, entrant in enumerate(sorted(entrants), 1)}


def play_event(plan, field, result, history=()):
    """The rounds of each stage. `result` gives the ranks of a match's entrants."""
    history = [list(rounds) for rounds in history]
    for _ in range(MOST_DRAWS):
        number, drawn = stages.draw(plan, field, history)
        if not drawn:
            return history
        history += [[]] * (number == len(history))
        history[number] += drawn
        taken = seating.seats_taken(history[number])
        for pairing in (pairing for pairings in drawn for pairing in pairings):
            if pairing.is_bye and not pairing.through:
                pairing.attended = True
            for fixture in pairing.fixtures:
                fixture.ranks = result(fixture.entrants)
            while knockout.needs_a_match(plan[number], pairing):
                seating.add_fixture(pairing, field, taken)
                pairing.fixtures[-1].ranks = result(pairing.fixtures[-1].entrants)
    raise AssertionError("the event never ends")
