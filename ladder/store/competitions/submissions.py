"""A team's uploads: which were in time, and which one counts."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy import Connection

from ladder import clock
from ladder.errors import NotFound
from ladder.store.accounts.bots import READY
from ladder.store.competitions.teams import Team
from ladder.store.db.id_lists import among
from ladder.store.hosting import uploads as hosted
from ladder.store.tables.hosting import uploads
from ladder.store.tables.people import bots, versions


@dataclass(frozen=True, slots=True)
class Submission:
    id: int
    number: int
    label: str
    bundle: str
    status: str
    arrived_at: float
    draft: bool
    late: bool
    chosen_at: float | None

    @property
    def has_failed(self) -> bool:
        return self.chosen_at is None


def of(connection: Connection, teams: Collection[Team]) -> defaultdict[int, list[Submission]]:
    """By team, oldest first."""
    team_of, found = {team.bot_id: team.id for team in teams}, defaultdict(list)
    version, upload = versions.c, uploads.c
    query = sa.select(version.bot_id, version.id, version.number, version.label, version.bundle, version.status)
    query = query.add_columns(version.created_at, upload.draft, upload.late, upload.chosen_at).join(uploads)
    for bot_id, *facts in connection.execute(query.where(among(version.bot_id, team_of)).order_by(version.id)):
        found[team_of[bot_id]].append(Submission(*facts))
    return found


def of_team(connection: Connection, team: Team) -> list[Submission]:
    return of(connection, [team])[team.id]


def counting(submitted: Iterable[Submission]) -> Submission | None:
    """Of those that were in time and passed their trial, the last to arrive, be rolled back to, or be accepted."""
    fit = [each for each in submitted if each.status == READY and not (each.late or each.draft)]
    return max(fit, key=lambda each: (each.chosen_at or 0, each.id), default=None)


def count_since(submitted: Iterable[Submission], moment: float) -> int:
    """Towards the daily limit. One on trial counts until it fails."""
    return sum(each.arrived_at >= moment and not each.has_failed for each in submitted)


def any_on_trial(connection: Connection, competition_id: int) -> bool:
    """Among those that were in time."""
    waiting = (
        sa.select(uploads.c.version_id)
        .select_from(uploads.join(versions).join(bots))
        .where(uploads.c.on_trial, ~uploads.c.late)
    )
    return connection.scalar(waiting.where(bots.c.competition_id == competition_id).limit(1)) is not None


def move_deadline(connection: Connection, team: Team, deadline: float) -> None:
    """Uploads that had been late, and no longer are, now count."""
    if excused := [each.id for each in of_team(connection, team) if each.late and each.arrived_at <= deadline]:
        _let_in(connection, team, excused)


def accept(connection: Connection, team: Team, number: int) -> None:
    """Make a late upload the one that counts, once it has passed its trial. With 0, the newest."""
    late = [each for each in of_team(connection, team) if each.late and each.status in (READY, hosted.ON_TRIAL)]
    if not (chosen := [each.id for each in late if number in (0, each.number)]):
        raise NotFound(f"{team.name} has no late upload{f' numbered {number}' * bool(number)} that could play")
    _let_in(connection, team, chosen[-1:], draft=False, chosen_at=clock.now())


def _let_in(connection: Connection, team: Team, version_ids: Collection[int], **values: object) -> None:
    connection.execute(sa.update(uploads).where(uploads.c.version_id.in_(version_ids)).values(late=False, **values))
    if counts := counting(of_team(connection, team)):
        hosted.activate(connection, hosted.get(connection, counts.id))
