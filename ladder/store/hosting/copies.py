"""A copy of an upload, for one casual match. It runs in a sandbox of its own, so the original goes on playing."""

import sqlalchemy as sa
from sqlalchemy import Connection

from ladder import clock
from ladder.store.accounts.bots import READY
from ladder.store.hosting import bundles, uploads
from ladder.store.tables import hosting
from ladder.store.tables.people import versions


def make(connection: Connection, version_id: int, holder_id: int) -> int:
    """Return the id of the copy, which is a version of the bot `holder_id`."""
    original = uploads.get(connection, version_id)
    number = sa.select(sa.func.max(versions.c.number) + 1).where(versions.c.bot_id == holder_id).scalar_subquery()
    row = {"bot_id": holder_id, "number": number, "label": "", "bundle": original.bundle, "status": READY}
    new = sa.insert(versions).values(created_at=clock.now(), **row)
    copy_id: int = connection.execute(new.returning(versions.c.id)).scalar_one()
    connection.execute(sa.insert(hosting.uploads).values(version_id=copy_id, ladder=original.ladder, on_trial=False))
    if built := bundles.build_of(connection, version_id):
        bundles.add_build(connection, copy_id, built)
    return copy_id


def delete(connection: Connection, copy_id: int) -> None:
    """Once it has no slot, and no seat names it."""
    bundles.delete(connection, [copy_id])
    for table in (hosting.bot_logs, hosting.uploads):
        connection.execute(sa.delete(table).where(table.c.version_id == copy_id))
    connection.execute(sa.delete(versions).where(versions.c.id == copy_id))
