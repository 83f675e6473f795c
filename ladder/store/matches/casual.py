"""Matches that a person plays in a browser. A row carries the open turn to the dashboard, and the answer back."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlalchemy import Connection, Row

from ladder import clock
from ladder.store.accounts import visitors
from ladder.store.accounts.accounts import digest_of
from ladder.store.accounts.bots import FULL_NAME
from ladder.store.hosting import copies
from ladder.store.matches import queue
from ladder.store.matches.status import OPEN, MatchKind, Status
from ladder.store.tables.casual import casual_matches
from ladder.store.tables.hosting import slots
from ladder.store.tables.people import accounts, bots
from ladder.store.tables.play import matches, seats

_CASUAL = casual_matches.c


class Reply(NamedTuple):
    match_id: int
    turn: int
    answer: str | None
    called_off_reason: str


def add(connection: Connection, visitor: str, setup_id: int, game: str, people: Sequence[bool], rival: Row[Any]) -> int:
    """`people` says, by seat, whether the person has it. The version `rival` has the rest. Return the match's id."""
    person = visitors.player_for(connection, game)
    copy_id = copies.make(connection, rival.id, person[0]) if rival.bundle else None
    players = [person if is_person else (rival.bot_id, copy_id or rival.id) for is_person in people]
    (match_id,) = queue.add(connection, [queue.Order(setup_id, players, None, MatchKind.CASUAL)])
    row = {"visitor": digest_of(visitor), "rival_version_id": rival.id, "copy_version_id": copy_id}
    connection.execute(sa.insert(casual_matches).values(match_id=match_id, **row))
    return match_id


def exist(connection: Connection) -> bool:
    return connection.scalar(sa.select(_CASUAL.match_id).limit(1)) is not None


def open_ids(connection: Connection, visitor: str | None = None) -> list[int]:
    """Of one visitor's matches, or of everyone's."""
    query = sa.select(_CASUAL.match_id).join(matches).where(matches.c.status.in_(OPEN), _CASUAL.called_off_reason == "")
    return list(connection.scalars(query if visitor is None else query.where(_CASUAL.visitor == digest_of(visitor))))


def count_against(connection: Connection, match_ids: Collection[int], names: Collection[str]) -> int:
    """How many of these matches any of these bots is in."""
    query = sa.select(sa.func.count(seats.c.match_id.distinct())).select_from(seats.join(bots).join(accounts))
    return connection.execute(query.where(seats.c.match_id.in_(match_ids), FULL_NAME.in_(names))).scalar_one()


def get(connection: Connection, match_id: int, visitor: str) -> Row[Any] | None:
    own = _CASUAL.match_id == match_id, _CASUAL.visitor == digest_of(visitor)
    return connection.execute(sa.select(casual_matches).where(*own)).first()


def ask(connection: Connection, questions: Mapping[int, tuple[int, bytes]]) -> None:
    """By match, the number of the open turn, and the `Turn` itself.

    Its `seen` is the seat's whole history, and `seen_from` says how much of that came before the seat's last turn.
    """
    for match_id, (turn, question) in questions.items():
        own = sa.update(casual_matches).where(_CASUAL.match_id == match_id, _CASUAL.turn <= turn)
        # A referee that takes a match over asks again, and the person may have answered already.
        kept = sa.case((_CASUAL.turn == turn, _CASUAL.answer))
        connection.execute(own.values(turn=turn, question=question, asked_at=clock.now(), answer=kept))


def answer(connection: Connection, match_id: int, turn: int, action: str) -> None:
    """The first answer to a turn stands."""
    is_open = _CASUAL.match_id == match_id, _CASUAL.turn == turn, _CASUAL.answer.is_(None)
    connection.execute(sa.update(casual_matches).where(*is_open).values(answer=action))


def replies(connection: Connection, match_ids: Collection[int]) -> list[Reply]:
    query = sa.select(*_CASUAL[Reply._fields]).where(_CASUAL.match_id.in_(match_ids))
    return list(map(Reply._make, connection.execute(query)))


def call_off(connection: Connection, match_id: int, reason: str) -> None:
    """A match under way is voided by its referee, which reads the reason."""
    connection.execute(sa.update(casual_matches).where(_CASUAL.match_id == match_id).values(called_off_reason=reason))
    status = sa.select(matches.c.status).where(matches.c.id == match_id).with_for_update()
    if connection.scalar(status) == Status.QUEUED:
        queue.void(connection, match_id, reason)


def clear_ended(connection: Connection) -> None:
    """Leave nothing but the match, with the original in any seat that a copy had."""
    running = sa.exists().where(slots.c.version_id == _CASUAL.copy_version_id)
    ended = sa.select(_CASUAL.match_id, _CASUAL.rival_version_id, _CASUAL.copy_version_id).join(matches)
    ended = ended.where(matches.c.status.not_in(OPEN), ~running)
    for match_id, original_id, copy_id in connection.execute(ended).all():
        connection.execute(sa.delete(casual_matches).where(_CASUAL.match_id == match_id))
        if copy_id:
            copied = sa.update(seats).where(seats.c.match_id == match_id, seats.c.version_id == copy_id)
            connection.execute(copied.values(version_id=original_id))
            copies.delete(connection, copy_id)
