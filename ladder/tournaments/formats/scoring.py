"""Points and tie-breaks. They are fractions, so that what is level on paper is level here."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from ladder.tournaments.formats.model import Field, Fixture, Format, Pairing, Round, Stage, TieBreak
from showring.head_to_head import duels

NOTHING = Fraction(0)


@dataclass(slots=True)
class Score:
    entrant: int
    points: Fraction = NOTHING
    #: Matches with a result, walkovers among them.
    matches: int = 0
    byes: int = 0
    #: Once for each pairing with them.
    rivals: list[int] = field(default_factory=list)
    #: The points won from each rival.
    taken: dict[int, Fraction] = field(default_factory=lambda: defaultdict(Fraction))
    tie_breaks: dict[TieBreak, Fraction] = field(default_factory=dict)
    #: In a knockout, how many of the stage's rounds came before the one that put it out.
    out_after: int | None = None
    #: What orders the standings, highest first. Equal merits share a rank.
    merit: tuple[Fraction | float, ...] = ()


def points_of(fixture: Fixture) -> dict[int, Fraction]:
    """A match is worth the share of its rivals that an entrant beat, with a tie as half.

    In a cooperative game it is worth the table's score, to all who didn't forfeit.
    """
    entrants, halves = fixture.entrants, Counter[int]()
    if fixture.shared_score is not None:
        ranks = fixture.ranks or {}
        return {entrant: Fraction(fixture.shared_score) * (ranks.get(entrant) == 1) for entrant in entrants}
    for entrant, _, won in _duels(fixture):
        halves[entrant] += won
    return {entrant: Fraction(halves[entrant], 2 * (len(entrants) - 1)) for entrant in entrants}


def points_at(pairing: Pairing) -> dict[int, Fraction]:
    earned = [points_of(fixture) for fixture in pairing.fixtures]
    return {entrant: sum((each[entrant] for each in earned), NOTHING) for entrant in pairing.entrants}


def scores_of(stage: Stage, entered: Field, rounds: Sequence[Round]) -> list[Score]:
    """Each entrant's score by points and tie-breaks, in the order of the seeds."""
    scores = {entrant: Score(entrant) for entrant in entered.entrants}
    for pairing in (pairing for pairings in rounds for pairing in pairings):
        decided = [fixture for fixture in pairing.fixtures if fixture.ranks is not None]
        for entrant, points in points_at(pairing).items():
            score = scores[entrant]
            score.points += bye_points(stage, entered.sides, pairing) if pairing.is_bye else points
            score.matches += len(decided)
            score.byes += pairing.is_bye
            score.rivals += [rival for rival in pairing.entrants if decided and rival != entrant]
        for entrant, rival, halves in (each for fixture in decided for each in _duels(fixture)):
            scores[entrant].taken[rival] += Fraction(halves, 2 * (len(pairing.entrants) - 1))
    for score in scores.values():
        # A gauntlet's challenger plays far more often than the rest.
        score.merit = (score.points / max(1, score.matches) if stage.format is Format.GAUNTLET else score.points,)
    for tie_break in stage.tie_breaks:
        _break_ties(tie_break, scores)
    return list(scores.values())


def bye_points(stage: Stage, sides: int, bye: Pairing) -> Fraction:
    """A win where two play. At larger tables, where many may sit out and few win, a middling result."""
    if not bye.attended:
        return NOTHING
    return Fraction(stage.matches_per_pairing, 1 if sides == 2 else 2)


def _duels(fixture: Fixture) -> Iterator[tuple[int, int, int]]:
    return duels(fixture.entrants, fixture.ranks or {})


def _break_ties(tie_break: TieBreak, scores: Mapping[int, Score]) -> None:
    level = defaultdict(set)
    for score in scores.values():
        level[score.merit].add(score.entrant)
    for score in scores.values():
        match tie_break:
            case TieBreak.HEAD_TO_HEAD:
                tied = level[score.merit]
                parts = [points for rival, points in score.taken.items() if rival in tied]
            case TieBreak.BUCHHOLZ:
                parts = [scores[rival].points for rival in score.rivals]
            case TieBreak.SONNEBORN_BERGER:
                parts = [points * scores[rival].points for rival, points in score.taken.items()]
        score.tie_breaks[tie_break] = sum(parts, NOTHING)
        score.merit += (score.tie_breaks[tie_break],)
