"""A whole event: one stage, or a qualifier and a final. `history` holds the rounds of each stage that has begun."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import comb

from ladder.tournaments.formats import knockout, schedules, swiss
from ladder.tournaments.formats.model import Field, Format, Pairing, Round, Stage
from ladder.tournaments.formats.scoring import Score, scores_of
from ladder.tournaments.formats.seating import add_fixture, seat_schedule, seats_taken

History = Sequence[Sequence[Round]]

_SCHEDULES = {Format.ROUND_ROBIN: schedules.round_robin, Format.GAUNTLET: schedules.gauntlet}


@dataclass(frozen=True, slots=True)
class Place:
    """`score` is from the last stage that the entrant reached."""

    rank: int
    stage: int
    score: Score


def draw(stages: Sequence[Stage], field: Field, history: History) -> tuple[int, list[Round]]:
    """What follows once all of `history` is over: a stage's number, and new rounds of it. None means the end."""
    for number in range(max(0, len(history) - 1), len(stages)):
        entered = field_of(stages, field, history, number)
        rounds = history[number] if number < len(history) else []
        if len(entered.active) > 1 and (drawn := _draw_stage(stages[number], entered, rounds)):
            return number, drawn
    return len(stages), []


def field_of(stages: Sequence[Stage], field: Field, history: History, number: int) -> Field:
    """A stage's entrants. A final is seeded by the qualifier, and once it has begun its entrants stay."""
    if number == 0 or not history:
        return field
    order = [score.entrant for score in _ranked(stages[0], field, history[0], over=True)]
    if number < len(history):
        finalists = {entrant for pairings in history[number] for pairing in pairings for entrant in pairing.entrants}
        return replace(field, entrants=[entrant for entrant in order if entrant in finalists])
    return replace(field, entrants=[entrant for entrant in order if entrant not in field.withdrawn][: stages[1].top])


def standings(stages: Sequence[Stage], field: Field, history: History, *, over: bool) -> list[Place]:
    """Best first, with finalists above the rest. `over` says whether the last round of `history` is."""
    places: list[Place] = []
    for number in reversed(range(max(1, len(history)))):
        entered, placed = field_of(stages, field, history, number), {place.score.entrant for place in places}
        for score in _ranked(stages[number], entered, history[number] if history else [], over or bool(placed)):
            if score.entrant not in placed:
                level = places and (places[-1].stage, places[-1].score.merit) == (number, score.merit)
                places.append(Place(places[-1].rank if level else len(places) + 1, number, score))
    return places


def match_count(stage: Stage, entrants: int, sides: int) -> int:
    """The matches of a stage if nobody withdraws. For a knockout, the most that it can take without tie-breaks."""
    entrants = min(entrants, stage.top or entrants)
    if entrants < 2:
        return 0
    if stage.format.eliminates:
        tables = knockout.table_count(stage, entrants, sides)
    elif stage.format is Format.SWISS:
        tables = swiss.round_count(stage, entrants) * max(1, entrants // sides)
    elif stage.format is Format.ROUND_ROBIN and sides == 2:
        tables = comb(entrants, 2)
    else:
        tables = sum(map(len, _SCHEDULES[stage.format](entrants, sides)))
    return tables * stage.matches_per_pairing


def _draw_stage(stage: Stage, field: Field, rounds: Sequence[Round]) -> list[Round]:
    if stage.format in _SCHEDULES:
        schedule = [] if rounds else _SCHEDULES[stage.format](len(field.entrants), field.sides)
        drawn = [[Pairing(tuple(field.entrants[place] for place in table)) for table in each] for each in schedule]
        seat_schedule([pairing for each in drawn for pairing in each], field.sides, stage.matches_per_pairing)
        return drawn
    if stage.format.eliminates:
        pairings, matches = knockout.Draw(stage, field, rounds).next_round(), 1
    else:
        pairings, matches = swiss.next_round(stage, field, rounds), stage.matches_per_pairing
    taken = seats_taken(rounds)
    for pairing in pairings:
        for _ in range(0 if pairing.is_bye else matches):
            add_fixture(pairing, field.sides, taken)
    return [pairings] if pairings else []


def _ranked(stage: Stage, field: Field, rounds: Sequence[Round], over: bool) -> list[Score]:
    scores = scores_of(stage, field, rounds)
    if stage.format.eliminates:
        bracket = knockout.Draw(stage, field, rounds, last_is_over=over)
        for score in scores:
            score.merit = bracket.merit_of(score.entrant)
    return sorted(scores, key=lambda score: score.merit, reverse=True)
