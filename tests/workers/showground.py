"""Tournaments on a real database, with a clock that the test moves and results that it dictates."""

import json
import time
from datetime import datetime

from ladder.actions import tournaments as organising
from ladder.bus import LocalBus
from ladder.read_models.tournaments import Tournament
from ladder.store.accounts import accounts
from ladder.store.matches import journal, matches
from ladder.store.ratings import ladders
from ladder.store.tables import play
from ladder.store.tournaments import tournaments
from showring.games import Outcome
from tests.ladder.store.filling import add_bot, caller_named
from workers.context import Context
from workers.matchmaking import matchmake

#: Beyond the default wait for an absent bot.
A_LONG_WAIT = 31


def at(text):
    return datetime.fromisoformat(text).timestamp()


def by_name(players):
    return [1 + sum(other < name for other in players) for name in players]


class Showground:
    def __init__(self, database, monkeypatch):
        self.database, self.now = database, at("2031-03-01T12:00Z")
        #: By owner, each of which has one bot, called "bot".
        self.streams = {}
        self.referee = "referee"
        monkeypatch.setattr(time, "time", lambda: self.now)
        with database.write() as connection:
            accounts.create(connection, "judge", accounts.Role.ORGANISER)
            self._lease = journal.take_lease(connection, "test")
            for ladder in ladders.current(connection):  # so that every queued match is a tournament's
                ladders.set_paused(connection, ladder.name, True)

    def connect(self, *owners, game="plant", name="bot", label="", concurrency=1):
        for owner in owners:
            bot = add_bot(self.database, owner, name, game, label)
            key = owner if name == "bot" else f"{owner}/{name}"
            self.streams[key] = bot.presence("", 0, concurrency)

    def create(self, entrants="", **keys):
        """`entrants` holds the owners' one-letter names, or is a list of bots."""
        listed = [f"{owner}/bot" for owner in entrants] if isinstance(entrants, str) else entrants
        values = {"name": "Cup", "game": "plant", "format": "round-robin", **keys}
        values |= {"entrants": listed} if listed else {}
        return self.do(organising.create, json.dumps(values, default=str), "judge").id

    def do(self, action, subject, who, *more, **keywords):
        return action(self.database, caller_named(self.database, who), subject, *more, **keywords)

    def sweep(self, after=0):
        """Run the matchmaking task, and return the queued matches."""
        self.now += after
        matchmake(self.context())
        return self.queued()

    def context(self):
        bus = LocalBus()
        if self.referee:
            bus.announce(self.referee, list(self.streams.values()))
        return Context(self.database, bus, pace=0, elo_k=16)

    def queued(self):
        with self.database.read() as connection:
            return matches.where(connection, play.matches.c.status == "queued")

    def finish(self, queued, result=by_name):
        outcomes = {match.id: Outcome(result(match.players), [2.0] * len(match.players), "told") for match in queued}
        with self.database.write() as connection:
            journal.claim(connection, self._lease, list(outcomes))
        finishes = [journal.Finish(match_id, outcome, {}, b"") for match_id, outcome in outcomes.items()]
        journal.write(self.database, self._lease, journal.Commit(0, finishes=finishes))

    def play_out(self, tournament_id, result=by_name):
        for _ in range(60):
            if queued := self.sweep():
                self.finish(queued, result)
            elif self.show(tournament_id).status != "running":
                return self.show(tournament_id)
            else:
                self.now += A_LONG_WAIT
        raise AssertionError("the tournament never ends")

    def show(self, tournament_id):
        with self.database.snapshot() as connection:
            return Tournament.read(connection, tournament_id)

    def all_tournaments(self):
        with self.database.read() as connection:
            return tournaments.with_status(connection, *tournaments.TournamentStatus)


def points(tournament):
    return {row.bot.removesuffix("/bot"): row.points for row in tournament.standings}


def matches_of(tournament):
    return [match for each in tournament.rounds for pairing in each.pairings for match in pairing.matches]
