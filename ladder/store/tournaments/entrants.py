"""The bots that are entered in a tournament."""

from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy import Connection

from ladder.store.accounts.bots import FULL_NAME
from ladder.store.tables.people import accounts, bots, versions
from ladder.store.tables.tournaments import entrants
from ladder.store.tournaments.tournaments import LIVE, StoredTournament
from ladder.tournaments.formats.model import Field

_ENTRANTS = (
    sa.select(entrants, FULL_NAME, bots.c.account_id, accounts.c.banned, versions.c.number, versions.c.label)
    .add_columns(versions.c.bundle.is_not(None).label("hosted"))
    .select_from(entrants)
    .join(bots, bots.c.id == entrants.c.bot_id)
    .join(accounts)
    .outerjoin(versions, versions.c.id == entrants.c.version_id)
    .order_by(entrants.c.seed)
)


@dataclass(slots=True)
class Entrant:
    bot_id: int
    name: str
    owner_id: int
    seed: int
    #: The frozen version: its id, number and label. It has none before the start, or if the bot had none then.
    version_id: int | None
    version: int | None
    label: str | None
    hosted: bool
    #: Also true while its owner is banned.
    withdrawn: bool
    away_since: float | None


def of(connection: Connection, tournament: StoredTournament) -> dict[int, Entrant]:
    """By bot id, best seed first."""
    return {
        r.bot_id: Entrant(
            r.bot_id,
            r.full_name,
            r.account_id,
            r.seed,
            r.version_id,
            r.number,
            r.label,
            bool(r.hosted),
            r.withdrawn or (r.banned and tournament.status in LIVE),
            r.away_since,
        )
        for r in connection.execute(_ENTRANTS.where(entrants.c.tournament_id == tournament.id))
    }


def field_of(tournament: StoredTournament, entered: dict[int, Entrant]) -> Field:
    withdrawn = {bot for bot, entrant in entered.items() if entrant.withdrawn}
    return Field(list(entered), tournament.plan.sides, withdrawn, lots=tournament.started_at or 0)


def add(connection: Connection, tournament_id: int, bot_ids: Sequence[int]) -> None:
    if bot_ids:
        last = connection.scalar(
            sa.select(sa.func.max(entrants.c.seed)).where(entrants.c.tournament_id == tournament_id)
        )
        numbered = enumerate(bot_ids, (last or 0) + 1)
        rows = [{"tournament_id": tournament_id, "bot_id": bot, "seed": seed} for seed, bot in numbered]
        connection.execute(sa.insert(entrants), rows)


def remove(connection: Connection, tournament: StoredTournament, bot_id: int) -> None:
    connection.execute(
        sa.delete(entrants).where(entrants.c.tournament_id == tournament.id, entrants.c.bot_id == bot_id)
    )


def change(connection: Connection, tournament: StoredTournament, bot_ids: list[int], **values: object) -> None:
    if bot_ids:
        theirs = sa.update(entrants).where(entrants.c.tournament_id == tournament.id, entrants.c.bot_id.in_(bot_ids))
        connection.execute(theirs.values(values))


def freeze(connection: Connection, tournament: StoredTournament, seeded: Sequence[int]) -> None:
    """Seed the bots in this order, and hold each to the version that is active now."""
    active = sa.select(bots.c.active_version_id).where(bots.c.id == entrants.c.bot_id).scalar_subquery()
    frozen = sa.update(entrants).where(
        entrants.c.tournament_id == tournament.id, entrants.c.bot_id == sa.bindparam("bot")
    )
    connection.execute(frozen.values(version_id=active), [{"bot": b, "seed": s} for s, b in enumerate(seeded, 1)])
