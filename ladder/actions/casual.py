"""Playing a bot oneself, unrated. `visitor` is a secret that the person's browser keeps, so no account is needed."""

from collections.abc import Mapping
from random import randrange
from typing import NamedTuple

from sqlalchemy import Connection

from ladder import clock, limits
from ladder.actions.access import Access, require, seen_by
from ladder.actions.locking import lock_out_actions
from ladder.errors import Invalid, NotFound, NotNow, OverLimit
from ladder.read_models.matches import Match
from ladder.setup import Setup
from ladder.store.accounts.accounts import Caller, Role
from ladder.store.db.database import Database
from ladder.store.hosting import challenges
from ladder.store.matches import casual, matches, setups
from ladder.store.ratings import ladders
from showring.errors import printable
from showring.games.catalogue import load_with
from showring.games.game import OptionValue
from showring.v1.play_pb2 import Turn

#: These think at length, in processes that their rated matches need too.
_SEARCHERS = (f"{Role.HOUSE}/search", f"{Role.HOUSE}/champion")


class Table(NamedTuple):
    """A match under way, as its person sees it."""

    match: Match
    seat: int
    #: The latest that the seat has been sent, as `casual.ask` stores it. None before the first.
    turn: Turn | None
    #: What the person answered to that.
    answer: str | None
    seconds_left: float

    @property
    def is_open(self) -> bool:
        """Whether the person is to move."""
        return self.turn is not None and self.answer is None and self.seconds_left > 0


class Wish(NamedTuple):
    """The match that a person asks for. With None, the game's usual seats, and any one of them."""

    game: str
    rival: str
    seats: int | None = None
    seat: int | None = None
    options: Mapping[str, OptionValue] = {}


def sit_down(database: Database, caller: Caller | None, visitor: str, wish: Wish) -> int:
    """The rival takes all the other seats, on its ladder's clock. Return the match's id."""
    game = load_with(wish.game, wish.seats, wish.options)
    seat = randrange(game.seats) if wish.seat is None else wish.seat
    if seat not in range(game.seats):
        raise Invalid(f"a table of {game.seats} has seats 0 to {game.seats - 1}, and no seat {seat}")
    is_house = wish.rival.partition("/")[0] == Role.HOUSE
    account_id = 0 if is_house else require(caller, Access.OWNER).account_id
    with seen_by(database, caller).write() as connection:
        lock_out_actions(connection)
        rival = challenges.version_named(connection, wish.rival, game.slug, account_id)
        _require_room(connection, visitor, rival.full_name)
        if not (is_house or rival.bundle):
            raise NotNow(f"{rival.full_name} dials in from its owner's machine; choose a house bot or a hosted one")
        setup = Setup.of(game, ladders.find(connection, rival.ladder).setup.clock)
        people = [each == seat for each in range(game.seats)]
        return casual.add(connection, visitor, setups.id_of(connection, setup), game.slug, people, rival)


def list_open(database: Database, visitor: str) -> list[Match]:
    with database.read() as connection:
        return [Match.of(each) for each in matches.by_ids(connection, casual.open_ids(connection, visitor))]


def look(database: Database, visitor: str, match_id: int) -> Table | None:
    """None once the match has ended."""
    with database.read() as connection:
        return _table(connection, visitor, match_id)


def move(database: Database, visitor: str, match_id: int, turn: int, action: str) -> None:
    """An answer to a turn that is over, as from a second click or another tab, does no harm."""
    with database.write() as connection:
        table = _table(connection, visitor, match_id)
        if table and table.turn and table.turn.turn == turn:
            if (action := " ".join(action.split())) not in table.turn.legal_actions:
                raise Invalid(f'"{printable(action)}" is not one of your legal actions')
            casual.answer(connection, match_id, turn, action)


def leave(database: Database, visitor: str, match_id: int) -> None:
    with database.write() as connection:
        lock_out_actions(connection)
        if _table(connection, visitor, match_id):
            casual.call_off(connection, match_id, "the person left the table")


def _table(connection: Connection, visitor: str, match_id: int) -> Table | None:
    row = casual.get(connection, match_id, visitor) if 0 < match_id <= matches.LARGEST_ID else None
    match = matches.get(connection, match_id)
    if match.ended_at is not None:
        return None
    if row is None:
        raise NotFound(f"this browser has no seat in match {match_id}")
    seat = next(number for number, each in enumerate(match.seats) if each.person)
    turn = Turn.FromString(row.question) if row.question else None
    return Table(Match.of(match), seat, turn, row.answer, row.asked_at + limits.PERSON_SECONDS - clock.now())


def _require_room(connection: Connection, visitor: str, rival: str) -> None:
    if len(casual.open_ids(connection, visitor)) >= limits.CASUAL_MATCHES_PER_VISITOR:
        raise OverLimit(f"you may play {limits.CASUAL_MATCHES_PER_VISITOR} matches at once; finish or leave one first")
    if len(everyones := casual.open_ids(connection)) >= limits.CASUAL_MATCHES:
        raise OverLimit(f"{limits.CASUAL_MATCHES} people are playing, which is all that there is room for; try later")
    if rival in _SEARCHERS:
        busy = casual.count_against(connection, everyones, _SEARCHERS)
        if busy >= limits.CASUAL_MATCHES_WITH_SEARCHERS:
            raise OverLimit(f"{rival} has no time for another person just now; try house/greedy, or later")
