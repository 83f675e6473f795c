"""Uploaded files and what was built from them: storing them, an account's share, and deleting them."""

from collections.abc import Collection
from hashlib import sha256
from typing import NamedTuple

import sqlalchemy as sa
from sqlalchemy import Connection

from ladder.store.db.database import insert_into, upsert
from ladder.store.tables.hosting import builds, bundles
from ladder.store.tables.people import bots, versions
from showring.bundle.limits import DEFAULT_LIMITS, BundleLimits

#: The status of a version whose files have gone. Its results stay.
DELETED = "deleted"


class UploadLimits(NamedTuple):
    """A server's settings, with their defaults."""

    bundle: BundleLimits = DEFAULT_LIMITS
    account_mb: int = 1024


DEFAULT_UPLOAD_LIMITS = UploadLimits()


def add(connection: Connection, archive: bytes) -> str:
    """Return its digest."""
    digest = sha256(archive).hexdigest()
    adding = insert_into(connection, bundles).values(digest=digest, size=len(archive), archive=archive)
    # The idle update locks a bundle that is there already, so that nobody deletes it under us.
    connection.execute(adding.on_conflict_do_update(index_elements=["digest"], set_={"size": len(archive)}))
    return digest


def archive_of(connection: Connection, digest: str) -> bytes:
    return bytes(connection.execute(sa.select(bundles.c.archive).where(bundles.c.digest == digest)).scalar_one())


def add_build(connection: Connection, version_id: int, archive: bytes) -> None:
    if not is_deleted(connection, version_id):
        upsert(connection, builds, [{"version_id": version_id, "size": len(archive), "archive": archive}])


def is_deleted(connection: Connection, version_id: int) -> bool:
    """Its owner may have been erased while a host was running it."""
    return bool(connection.scalar(sa.select(versions.c.status == DELETED).where(versions.c.id == version_id)))


def build_of(connection: Connection, version_id: int) -> bytes | None:
    archive = connection.scalar(sa.select(builds.c.archive).where(builds.c.version_id == version_id))
    return archive and bytes(archive)


def sizes_of(connection: Connection, bot_id: int) -> dict[int, int]:
    """By version, the bytes of its bundle and its build."""
    query = sa.select(versions.c.id, bundles.c.size + sa.func.coalesce(builds.c.size, 0)).select_from(versions)
    query = query.join(bundles, bundles.c.digest == versions.c.bundle).outerjoin(builds)
    return dict(connection.execute(query.where(versions.c.bot_id == bot_id, versions.c.status != DELETED)).all())


def bytes_of_account(connection: Connection, account_id: int) -> int:
    """A bundle counts once, however many versions share it."""
    own = sa.select(versions).join(bots).where(bots.c.account_id == account_id, versions.c.status != DELETED).subquery()
    uploaded = sa.select(sa.func.sum(bundles.c.size)).where(bundles.c.digest.in_(sa.select(own.c.bundle)))
    built = sa.select(sa.func.sum(builds.c.size)).where(builds.c.version_id.in_(sa.select(own.c.id)))
    return sum(int(connection.scalar(query) or 0) for query in (uploaded, built))


def delete(connection: Connection, version_ids: Collection[int]) -> None:
    """A bundle stays for as long as any other version, of any account, has the same one."""
    chosen = versions.c.id.in_(version_ids)
    theirs = bundles.c.digest.in_(sa.select(versions.c.bundle).where(chosen))
    connection.execute(sa.update(versions).where(chosen).values(status=DELETED))
    connection.execute(sa.delete(builds).where(builds.c.version_id.in_(version_ids)))
    connection.execute(sa.select(bundles.c.digest).where(theirs).with_for_update())
    wanted = sa.exists().where(versions.c.bundle == bundles.c.digest, versions.c.status != DELETED)
    connection.execute(sa.delete(bundles).where(theirs, ~wanted))
