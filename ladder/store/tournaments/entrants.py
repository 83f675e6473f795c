"""The bots that are entered in a tournament."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlalchemy import Connection, Row

from ladder.store.accounts.bots import FULL_NAME
from ladder.store.tables.people import accounts, bots, versions
from ladder.store.tables.tournaments import entrants
from ladder.store.tournaments.tournaments import LIVE, StoredTournament
from ladder.tournaments.formats.model import Field

_ENTRANTS = (
    sa.select(entrants, FULL_NAME, bots.c.account_id, accounts.c.banned, versions.c.number, versions.c.label)
    .add_columns(versions.c.bundle.is_not(None).label("hosted"), bots.c.competition_id)
    .select_from(entrants)
    .join(bots, bots.c.id == entrants.c.bot_id)
    .join(accounts)
    .outerjoin(versions, versions.c.id == entrants.c.version_id)
    .order_by(entrants.c.seed)
)


class Entry(NamedTuple):
    bot_id: int
    #: With None, whichever is active at the start.
    version_id: int | None = None
    #: Those that are seeded come first, in the order of their entry.
    seeded: bool = False


@dataclass(slots=True)
class Entrant:
    bot_id: int
    name: str
    owner_id: int
    seed: int
    #: The frozen version: its id, number and label. Unless one was named, it has none before the start.
    version_id: int | None
    version: int | None
    label: str | None
    hosted: bool
    #: Also true while it is struck out of a tournament that hasn't ended.
    withdrawn: bool
    away_since: float | None
    seeded: bool
    #: Why it takes no place. Empty if it does.
    struck_out: str

    @property
    def entry(self) -> Entry:
        return Entry(self.bot_id, self.version_id, self.seeded)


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
            r.withdrawn or (bool(_why_struck_out(r)) and tournament.status in LIVE),
            r.away_since,
            r.seeded,
            _why_struck_out(r),
        )
        for r in connection.execute(_ENTRANTS.where(entrants.c.tournament_id == tournament.id))
    }


def versions_in(connection: Connection, tournament_id: int | None) -> dict[int, int]:
    """By bot id, best seed first, the id of its frozen version."""
    query = sa.select(entrants.c.bot_id, entrants.c.version_id).where(entrants.c.tournament_id == (tournament_id or 0))
    return dict(connection.execute(query.order_by(entrants.c.seed)).all())


def field_of(tournament: StoredTournament, entered: dict[int, Entrant]) -> Field:
    withdrawn = {bot for bot, entrant in entered.items() if entrant.withdrawn}
    struck_out = {bot for bot, entrant in entered.items() if entrant.struck_out}
    return Field(list(entered), tournament.plan.sides, withdrawn, tournament.started_at or 0, struck_out)


def add(connection: Connection, tournament_id: int, entries: Sequence[Entry]) -> None:
    if entries:
        last = connection.scalar(
            sa.select(sa.func.max(entrants.c.seed)).where(entrants.c.tournament_id == tournament_id)
        )
        numbered = enumerate(entries, (last or 0) + 1)
        rows = [{"tournament_id": tournament_id, "seed": seed, **entry._asdict()} for seed, entry in numbered]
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
    """Seed the bots in this order, and hold each to the version that was named, or else is active now."""
    active = sa.select(bots.c.active_version_id).where(bots.c.id == entrants.c.bot_id).scalar_subquery()
    frozen = sa.update(entrants).where(
        entrants.c.tournament_id == tournament.id, entrants.c.bot_id == sa.bindparam("bot")
    )
    frozen = frozen.values(version_id=sa.func.coalesce(entrants.c.version_id, active))
    connection.execute(frozen, [{"bot": b, "seed": s} for s, b in enumerate(seeded, 1)])


def _why_struck_out(row: Row[Any]) -> str:
    """Why a team was disqualified is for itself and the staff."""
    if row.banned:
        return "its team is disqualified" if row.competition_id else "its owner is banned"
    return str(row.disqualified)
