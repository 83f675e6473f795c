"""A competition's grades: a row for each person, with the roster's columns and then the team's results."""

from collections import defaultdict
from statistics import fmean
from typing import NamedTuple, Self

from sqlalchemy import Connection

from ladder.competitions.baselines import score
from ladder.competitions.roster import columns_of
from ladder.read_models.tournaments import Tournament
from ladder.store.competitions import baselines, members, submissions, teams
from ladder.store.competitions.competitions import CompetitionStatus, StoredCompetition
from ladder.store.competitions.submissions import Submission
from ladder.store.competitions.teams import Team
from ladder.store.ratings import ladders, ratings
from ladder.store.tournaments import entrants
from ladder.tournaments.times import in_iso
from showring.files import to_csv

Cell = str | int | float | bool | None


class Grades(NamedTuple):
    columns: list[str]
    rows: list[list[Cell]]
    #: False until the competition has finished.
    settled: bool

    @classmethod
    def read(cls, connection: Connection, competition: StoredCompetition) -> Self:
        """Give this a `Database.snapshot`."""
        results = Results(connection, competition)
        people = [member for member in members.of(connection, competition.id) if member.competes]
        by_team = {team.id: results.of(team) for team in results.teams}
        ours = [{"account": member.account, **by_team.get(member.team_id or 0, {})} for member in people]
        columns = ["account", *results.columns]
        theirs = {}
        for column in columns_of(member.cells for member in people):
            cells: list[Cell] = [member.cells.get(column, "") for member in people]
            # One of the roster's headings may be ours too. It is kept apart only if it says something else.
            clashes = column in columns and cells != [row.get(column) for row in ours]
            theirs[f"{column} (roster)" if clashes else column] = cells
        table = theirs | {column: [row.get(column) for row in ours] for column in columns}
        rows = [list(row) for row in zip(*table.values(), strict=True)]
        return cls(list(table), rows, competition.status is CompetitionStatus.FINISHED)

    def as_csv(self) -> str:
        return to_csv(self.columns, self.rows)


class Results:
    """What each team handed in, and how that did."""

    def __init__(self, connection: Connection, competition: StoredCompetition) -> None:
        rules = competition.rules
        self.teams = teams.of(connection, competition.id)
        self.submitted = submissions.of(connection, self.teams)
        self.final = Tournament.read(connection, competition.final_id) if competition.final_id else None
        self._competition = competition
        self._in_final = entrants.versions_in(connection, competition.final_id)
        self._ratings = ratings.on_ladder(connection, ladders.find(connection, rules.ladder).id)
        self._baselines = baselines.of(connection, competition)
        self._scores = _scores(connection, competition)
        self._stages = ["qualifier_points", "final_points"][-len(rules.final.stages) :]
        self.columns = [
            *("team", "version", "uploaded_at", "late", "disqualified", "place", *self._stages, "rating", "interval"),
            *(f"{figure} {each.name}" for each in self._baselines for figure in ("score against", "matches against")),
        ]

    def graded(self, team: Team) -> Submission | None:
        """The version that played the final, or else the one that counts."""
        played = (each for each in self.submitted[team.id] if each.id == self._in_final.get(team.bot_id))
        return next(played, None) or submissions.counting(self.submitted[team.id])

    def of(self, team: Team) -> dict[str, Cell]:
        cells: dict[str, Cell] = {"team": team.name, "disqualified": team.disqualified or None}
        if (version := self.graded(team)) is None:
            return cells
        cells["version"], cells["late"] = version.number, version.arrived_at > team.deadline(self._competition)
        cells["uploaded_at"] = in_iso(version.arrived_at, self._competition.rules.timezone)
        if fit := self._ratings.get(version.id):
            cells["rating"], cells["interval"] = round(fit.rating, 1), round(fit.interval, 1)
        for each in self._baselines:
            scores = self._scores[version.id, each.bot_id]
            cells[f"score against {each.name}"] = round(fmean(scores), 3) if scores else None
            cells[f"matches against {each.name}"] = len(scores)
        return cells | self._in_the_final(team)

    def _in_the_final(self, team: Team) -> dict[str, Cell]:
        """A place is given only once the final has finished."""
        if self.final is None:
            return {}
        tables = zip(self._stages, self.final.stage_standings, strict=False)
        cells: dict[str, Cell] = {
            name: round(row.points, 3) for name, rows in tables for row in rows if row.bot == team.bot
        }
        placed = self.final.standings if self.final.status == "finished" else []
        return cells | {"place": next((row.rank for row in placed if row.bot == team.bot and not row.struck_out), None)}


def _scores(connection: Connection, competition: StoredCompetition) -> defaultdict[tuple[int, int], list[float]]:
    """By a team's version and a baseline's bot."""
    scores, baseline_bots = defaultdict(list), dict(competition.baselines)
    for match in baselines.results(connection, competition):
        own = [number for number, seat in enumerate(match.seats) if seat.bot_id not in baseline_bots]
        rival = next((seat.bot_id for seat in match.seats if seat.bot_id in baseline_bots), None)
        if match.outcome and rival:  # or it is a baseline no longer
            scores[match.seats[own[0]].version_id, rival].append(score(match.setup, own, match.outcome))
    return scores
