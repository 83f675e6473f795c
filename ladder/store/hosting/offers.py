"""What each host says that it has."""

import msgspec
import sqlalchemy as sa
from sqlalchemy import Connection

from ladder.languages import Offer
from ladder.store.hosting.hosts import working
from ladder.store.tables.hosting import hosts


def publish(connection: Connection, name: str, offer: Offer) -> None:
    text = msgspec.json.encode(offer, order="deterministic").decode()
    stale = sa.update(hosts).where(hosts.c.name == name, hosts.c.offer.is_distinct_from(text))
    connection.execute(stale.values(offer=text))


def common(connection: Connection) -> Offer:
    """Empty if no host works."""
    texts = connection.scalars(sa.select(hosts.c.offer).where(working()).order_by(hosts.c.name))
    return Offer.common_to([msgspec.json.decode(text, type=Offer) for text in texts if text])
