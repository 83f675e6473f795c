"""Setups are stored once each, and never change."""

from dataclasses import asdict

import sqlalchemy as sa
from sqlalchemy import Connection

from ladder.setup import Setup
from ladder.store.db.database import insert_into
from ladder.store.tables.play import setups

_ALL = sa.select(setups)


def id_of(connection: Connection, setup: Setup) -> int:
    known = sa.select(setups.c.id).filter_by(**asdict(setup))
    if (setup_id := connection.scalar(known)) is None:
        connection.execute(insert_into(connection, setups).values(asdict(setup)).on_conflict_do_nothing())
        setup_id = connection.execute(known).scalar_one()
    return int(setup_id)


def by_id(connection: Connection) -> dict[int, Setup]:
    return {setup_id: Setup(*values) for setup_id, *values in connection.execute(_ALL)}
