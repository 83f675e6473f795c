"""A competition, as one caller may see it. A team's uploads and members are for that team and the staff."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal, Self

from sqlalchemy import Connection

from ladder import clock
from ladder.read_models.base import Model, moment
from ladder.store.competitions import baselines, members, submissions, teams
from ladder.store.competitions.competitions import CompetitionStatus, StoredCompetition
from ladder.store.competitions.members import Member
from ladder.store.competitions.submissions import Submission
from ladder.store.competitions.teams import Team
from ladder.store.hosting.uploads import ON_TRIAL
from ladder.store.tournaments import entrants
from ladder.tournaments import times

NOTICE = "The staff can read all the code that your team uploads, and its logs."


class Summary(Model):
    __qualname__ = "Competition"

    id: int
    name: str
    game: str
    ladder: str
    """Where its teams practise."""
    status: CompetitionStatus
    private: bool
    team_size: int
    submissions_per_day: int | None
    deadline: datetime
    timezone: str
    final: int | None
    """The id of the event that is the latest run of its final."""

    @classmethod
    def of(cls, stored: StoredCompetition) -> "Summary":
        rules = stored.rules
        is_closed = stored.status is CompetitionStatus.OPEN and clock.now() > rules.deadline
        return Summary(
            id=stored.id,
            name=rules.name,
            game=rules.setup.slug,
            ladder=rules.ladder,
            status=CompetitionStatus.CLOSED if is_closed else stored.status,
            private=stored.private,
            team_size=rules.team_size,
            submissions_per_day=rules.submissions_per_day or None,
            deadline=moment(rules.deadline),
            timezone=rules.timezone,
            final=stored.final_id,
        )


class Entry(Model):
    """A team. Only its own members and the staff are shown more than its name, its bot and whether it is out."""

    team: str
    bot: str
    disqualified: bool
    reason: str = ""
    """Why it is disqualified."""
    members: Sequence[str] = ()
    """The accounts of those who have joined."""
    deadline: datetime | None = None
    """Its own, with any extension."""
    version: int | None = None
    """The one that counts."""
    uploaded_at: datetime | None = None
    final_version: int | None = None
    """The one that is entered in the latest run of the final."""
    on_trial: Sequence[int] = ()
    late: Sequence[int] = ()
    """Versions that arrived after its deadline, and that the staff have not accepted."""
    uploads_left_today: int | None = None
    """Null if there is no limit."""


class Competition(Summary):
    __qualname__ = "WholeCompetition"

    baselines: list[str]
    baseline_matches: int
    """How many each team plays against each baseline, for its grade."""
    role: Literal["staff", "member", ""]
    """The caller's."""
    notice: str
    """What a member must be told."""
    own: Entry | None
    """The caller's team."""
    asked_by: str | None
    """A team that has asked the caller to join it."""
    entries: list[Entry]

    @classmethod
    def read(cls, connection: Connection, stored: StoredCompetition, member: Member | None, *, is_staff: bool) -> Self:
        """`member` is the caller's row of the roster."""
        listed, own_id = teams.of(connection, stored.id), member and member.team_id
        known = [team for team in listed if is_staff or team.id == own_id]
        people, submitted = members.by_team(members.of(connection, stored.id)), submissions.of(connection, known)
        in_final = entrants.versions_in(connection, stored.final_id)
        entries = {
            team.id: Entry(team=team.name, bot=team.bot, disqualified=bool(team.disqualified)) for team in listed
        }
        for team in known:
            entries[team.id] = _whole_entry(
                stored, team, people[team.id], submitted[team.id], in_final.get(team.bot_id)
            )
        return cls(
            **dict(Summary.of(stored)),
            baselines=[each.name for each in baselines.of(connection, stored)],
            baseline_matches=stored.rules.baseline_matches,
            role="staff" if is_staff else "member" if member else "",
            notice=NOTICE if own_id else "",
            own=entries.get(own_id or 0),
            asked_by=next((team.name for team in listed if member and team.id == member.asked_by), None),
            entries=list(entries.values()),
        )


class Person(Model):
    """A row of the roster, for the staff."""

    number: int
    cells: dict[str, str]
    """By the roster's own headings."""
    status: Literal["invited", "joined", "revoked"]
    staff: bool
    account: str | None
    """Who used the invitation."""
    team: str | None
    invitation: str = ""
    """Only as it is made, since the server keeps no more than a hash."""

    @classmethod
    def all_of(cls, connection: Connection, competition_id: int) -> list[Self]:
        names = {team.id: team.name for team in teams.by_name(connection, competition_id).values()}
        return [
            cls(
                number=member.id,
                cells=member.cells,
                status="revoked" if member.revoked else "joined" if member.account else "invited",
                staff=member.staff,
                account=member.account,
                team=names.get(member.team_id or 0),
            )
            for member in members.of(connection, competition_id)
        ]


def uploads_left(competition: StoredCompetition, submitted: Sequence[Submission], now: float) -> int | None:
    """On that day in the competition's time zone. None if there is no limit."""
    if not (limit := competition.rules.submissions_per_day):
        return None
    return max(0, limit - submissions.count_since(submitted, times.midnight(now, competition.rules.timezone)))


def _whole_entry(
    competition: StoredCompetition,
    team: Team,
    people: Sequence[Member],
    submitted: Sequence[Submission],
    final_version_id: int | None,
) -> Entry:
    counts = submissions.counting(submitted)
    return Entry(
        team=team.name,
        bot=team.bot,
        disqualified=bool(team.disqualified),
        reason=team.disqualified,
        members=[member.account for member in people if member.account],
        deadline=moment(team.deadline(competition)),
        version=counts.number if counts else None,
        uploaded_at=moment(counts.arrived_at) if counts else None,
        final_version=next((each.number for each in submitted if each.id == final_version_id), None),
        on_trial=[each.number for each in submitted if each.status == ON_TRIAL],
        late=[each.number for each in submitted if each.late and not each.has_failed],
        uploads_left_today=uploads_left(competition, submitted, clock.now()),
    )
