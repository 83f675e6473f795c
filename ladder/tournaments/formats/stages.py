"""A whole event: one stage, or a qualifier and a final. `history` holds the rounds of each stage that has begun."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from math import comb

from ladder.tournaments.formats import knockout, schedules, swiss
from ladder.tournaments.formats.model import Field, Fixture, Format, Pairing, Round, Stage, fixtures_of
from ladder.tournaments.formats.scoring import Score, scores_of
from ladder.tournaments.formats.seating import add_fixture, seat_schedule, seats_taken

History = Sequence[Sequence[Round]]

_SCHEDULES = {Format.ROUND_ROBIN: schedules.round_robin, Format.GAUNTLET: schedules.gauntlet}


@dataclass(frozen=True, slots=True)
class Place:
    """An entrant's rank, and its score in one stage."""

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


def stage_tables(stages: Sequence[Stage], field: Field, history: History, *, over: bool) -> list[list[Place]]:
    """For each stage that has begun, its entrants, best first. `over` says whether the last round of `history` is."""
    tables = []
    for number, rounds in enumerate(history or [[]]):
        entered = field_of(stages, field, history, number)
        scores = _ranked(stages[number], entered, rounds, over or number < len(history) - 1)
        tables.append(_placed((number, score) for score in scores))
    return tables


def overall(tables: Sequence[Sequence[Place]]) -> list[Place]:
    """Best first, with finalists above the rest."""
    furthest: dict[int, Place] = {}
    for place in (place for table in reversed(tables) for place in table):
        furthest.setdefault(place.score.entrant, place)
    return _placed((place.stage, place.score) for place in furthest.values())


def closed_up(table: Sequence[Place], struck_out: Collection[int]) -> list[Place]:
    """The others move up, and those that are struck out follow them with a rank of 0."""
    kept = _placed((place.stage, place.score) for place in table if place.score.entrant not in struck_out)
    return kept + [replace(place, rank=0) for place in table if place.score.entrant in struck_out]


def standings(stages: Sequence[Stage], field: Field, history: History, *, over: bool) -> list[Place]:
    return overall(stage_tables(stages, field, history, over=over))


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
            add_fixture(pairing, field, taken)
    return [pairings] if pairings else []


def _placed(scores: Iterable[tuple[int, Score]]) -> list[Place]:
    places: list[Place] = []
    for stage, score in scores:
        level = places and (places[-1].stage, places[-1].score.merit) == (stage, score.merit)
        places.append(Place(places[-1].rank if level else len(places) + 1, stage, score))
    return places


def _ranked(stage: Stage, field: Field, rounds: Sequence[Round], over: bool) -> list[Score]:
    scores = scores_of(stage, field, _evened(field, rounds) if stage.format is Format.ROUND_ROBIN else rounds)
    if stage.format.eliminates:
        bracket = knockout.Draw(stage, field, rounds, last_is_over=over)
        for score in scores:
            score.merit, score.out_after = bracket.merit_of(score.entrant), bracket.exit_of(score.entrant)
    return sorted(scores, key=lambda score: score.merit, reverse=True)


def _evened(field: Field, rounds: Sequence[Round]) -> Sequence[Round]:
    """One that is struck out midway loses all its matches, or those who had met it would be behind those who hadn't."""
    decided = [fixture for fixture in fixtures_of(rounds) if fixture.ranks is not None] if field.struck_out else []
    gone = {
        one for each in decided for one in each.entrants if one in field.struck_out and one not in (each.ranks or {})
    }

    def without(fixture: Fixture) -> Fixture:
        return replace(fixture, ranks=fixture.ranks and {one: r for one, r in fixture.ranks.items() if one not in gone})

    return [[replace(p, fixtures=list(map(without, p.fixtures))) for p in each] for each in rounds] if gone else rounds
