"""Matches and events for the dashboard to show, stored by the server's own functions but without a referee."""

import json
import time
from dataclasses import replace

from ladder.actions import tournaments as organising
from ladder.store.accounts import accounts, players
from ladder.store.db.locks import Lock
from ladder.store.matches import journal, matches, queue
from ladder.store.matches.records import Record
from ladder.store.matches.status import Status
from ladder.store.tables import play
from ladder.store.tournaments import tournaments
from showring import games
from showring.bots import HOUSE_BOTS
from showring.games import Outcome
from showring.local.arena import play_match
from showring.match import Cause, Match
from tests.ladder.store.filling import add_bot, caller_named, rate, start_matches
from workers.tournaments import advance


def add_bots(database, count, game="plant"):
    return [add_bot(database, f"owner{number}", game=game) for number in range(count)]


def presence_of(bots):
    return [bot.presence("test", 0, 8) for bot in bots]


class Playing:
    """One match under way, which a test moves on by hand."""

    def __init__(self, database, lease, stored):
        self.database, self.lease, self.stored, self.id = database, lease, stored, stored.id
        self.match = Match(stored.setup.game, stored.seed, stored.setup.clock)

    @classmethod
    def at(cls, database, table, ladder="plant"):
        lease, (stored,) = start_matches(database, [table], ladder)
        stored.seed = f"{stored.id:032x}"  # so that a test is dealt the same cards every time
        with database.write() as connection:
            connection.execute(play.matches.update().where(play.matches.c.id == stored.id).values(seed=stored.seed))
        return cls(database, lease, stored)

    @classmethod
    def of(cls, database, game):
        return cls.at(database, add_bots(database, games.load(game).seats, game), game)

    @classmethod
    def claim(cls, database, queued):
        with database.write() as connection:
            journal.claim(connection, lease := journal.take_lease(connection, "test"), [queued.id])
        return cls(database, lease, queued)

    def move(self, count=1):
        for _ in range(count):
            seat = self.match.waiting[0]
            self.match.answer(seat, self.match.state.legal_actions(seat)[-1], 0)
        entries = self.match.entries
        journal.write(self.database, self.lease, journal.Commit(len(entries), [(self.id, 0, entries)]))
        return self

    def forfeit(self, seat, cause):
        self.match.forfeit(seat, cause)
        return self.finish()

    def forfeit_all(self):
        """The quickest way to an end with real moves."""
        for seat in range(self.match.game.seats):
            if not self.match.outcome:
                self.match.forfeit(seat, Cause.CRASH)
        return self.finish()

    def play_out(self, *house_bots):
        makers = [HOUSE_BOTS[name] for name in house_bots or ["random"] * self.match.game.seats]
        self.match = play_match(self.match.game, makers, self.match.seed, self.match.clock)
        return self.finish()

    def win_for(self, seat):
        return self.rank([1 + (each != seat) for each in range(self.match.game.seats)])

    def rank(self, ranks):
        """A result without the play, for tests that count results."""
        self.match.outcome = Outcome(ranks, [int(rank == 1) for rank in ranks], "as arranged")
        return self.finish()

    def void(self, reason):
        with self.database.write() as connection:
            queue.void(connection, self.id, reason, again=False)
        return self

    def finish(self):
        forfeits = {seat: cause.value for seat, (cause, _) in self.match.forfeits.items()}
        finish = journal.Finish(self.id, self.match.outcome, forfeits, Record.of(self.match).pack())
        journal.write(self.database, self.lease, journal.Commit(0, finishes=[finish]))
        rate(self.database)
        return self


def create_event(database, bots, **keys):
    """With no bots, entry is open."""
    values = {"name": "Harvest Cup", "game": "plant", **keys} | ({"entrants": [b.name for b in bots]} if bots else {})
    organiser = replace(caller_named(database, "house"), role=accounts.Role.ORGANISER)
    return organising.create(database, organiser, json.dumps(values, default=str)).id


def run_event(database, event_id, bots, decide, rounds=1_000):
    """Let `decide` end each match, until the event is over or so many rounds have been played."""
    present = {stream.route_key: stream for stream in presence_of(bots)}
    while True:
        with database.write(Lock.SCHEDULING) as connection:
            game = tournaments.get(connection, event_id).plan.setup.slug
            advance(connection, game, players.read(connection, present, []), ["test"], time.time())
            event = tournaments.get(connection, event_id)
            if event.status not in tournaments.LIVE or event.round > rounds:
                return
            lease = journal.take_lease(connection, "test")
            queued = matches.where(connection, play.matches.c.status == Status.QUEUED)
            journal.claim(connection, lease, [stored.id for stored in queued])
        for stored in queued:
            decide(Playing(database, lease, stored))


def lowest_name_wins(playing):
    return playing.win_for(playing.stored.players.index(min(playing.stored.players)))
