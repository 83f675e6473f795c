"""A competition on a real database, with a clock that the test moves and results that it dictates."""

import json

from ladder.actions import accounts as signing_up
from ladder.actions import bots as owning
from ladder.actions.competitions import organising, people, showing
from ladder.store.hosting import hosts, uploads
from ladder.store.hosting.bundles import DEFAULT_UPLOAD_LIMITS
from ladder.store.matches import journal
from ladder.store.matches.records import Record
from ladder.store.ratings import ladders
from showring.games import Outcome
from tests.ladder.store.filling import caller_named, rate
from tests.system.authors import zipped
from tests.workers.showground import Showground, at, by_name
from workers.rating import refit

DEADLINE = at("2031-03-14T23:59+01:00")
FILE = {
    "name": "AI 101",
    "game": "plant",
    "private": True,
    "team_size": 2,
    "deadline": "2031-03-14 23:59",
    "timezone": "Europe/Berlin",
    "baseline_matches": 2,
}
#: Teams finish in the order of their names, and ahead of the house.
TEAMS = {"ann": "Alder", "al": "Alder", "bo": "Birch", "cy": "Cedar"}


class Classroom(Showground):
    """The organiser is "judge"."""

    def open(self, teams=TEAMS, **keys):
        """Create the competition, and sign its roster up. `teams` goes by account."""
        self.id = self.do(organising.create, json.dumps(FILE | keys), "judge").id
        if teams:
            for name, person in zip(teams, self.invite(teams), strict=True):
                self.sign_up(name, person.invitation)
        return self

    def invite(self, teams, **keywords):
        rows = [{"Name": name.title(), "Email": f"{name}@uni.example", "Team": team} for name, team in teams.items()]
        return self.staff(people.invite, rows, **keywords)

    def sign_up(self, name, invitation=""):
        return signing_up.sign_up(self.database, name, invitation, open_signup=not invitation)

    def staff(self, action, *arguments, **keywords):
        return self.do(action, self.id, "judge", *arguments, **keywords)

    def upload(self, who, name="bot", ladder="", source="", **keywords):
        """It is left on trial."""
        self._renew_host()
        archive = zipped({"bot.py": source or f"# by {who} at {self.now}"})
        return self.do(owning.submit, name, who, "plant", archive, "", ladder, DEFAULT_UPLOAD_LIMITS, **keywords)

    def submit(self, *members, passes=True, **keywords):
        for who in members:
            self.now += 1
            self.upload(who, **keywords)
        self.end_trials(passes)

    def end_trials(self, passes=True):
        self.finish(
            [match for match in self.queued() if match.kind == "trial"], forfeits={} if passes else {0: "crash"}
        )
        with self.database.write() as connection:
            uploads.judge_trials(connection)

    def finish(self, queued, result=by_name, forfeits=None, record=None):
        with self.database.write() as connection:
            journal.claim(connection, self._lease, [match.id for match in queued])
        packed = (record or Record([], [], [], [])).pack()
        outcomes = {match.id: Outcome(result(match.players), [0.0] * len(match.players), "told") for match in queued}
        finishes = [journal.Finish(number, outcome, forfeits or {}, packed) for number, outcome in outcomes.items()]
        journal.write(self.database, self._lease, journal.Commit(0, finishes=finishes))

    def sweep(self, after=0):
        self.now += after
        self._renew_host()
        return super().sweep()

    def play(self, sweeps=1, result=by_name):
        """Return the matches."""
        played = []
        for _ in range(sweeps):
            self.finish(queued := self.sweep(1), result)
            rate(self.database)
            refit(self.context())
            played += queued
        return played

    def play_to_the_end(self, result=by_name):
        self.now, played = max(self.now, DEADLINE + 60), []
        for _ in range(60):
            played += self.play(1, result)
            if self.seen_by("judge").status == "finished":
                return played
        raise AssertionError("the competition never finishes")

    def seen_by(self, who):
        return showing.show(self.database, who and caller_named(self.database, who), self.id)

    def grades(self, *columns):
        """By account."""
        grades = self.staff(showing.grades)
        rows = [dict(zip(grades.columns, row, strict=True)) for row in grades.rows]
        return {row["account"]: tuple(row[column] for column in columns) for row in rows}

    def ladder(self, name="ai-101"):
        with self.database.read() as connection:
            return ladders.find(connection, name)

    def _renew_host(self):
        with self.database.write() as connection:
            hosts.renew(connection, "host", 16, None, [])
