"""Uploaded versions: storing one, its trial, and choosing which one plays."""

from collections.abc import Collection, Mapping
from typing import Any

import sqlalchemy as sa
from sqlalchemy import Connection, Row

from ladder import clock, limits
from ladder.errors import NotFound, NotNow, OverLimit
from ladder.isolation import isolated
from ladder.store.accounts import bots
from ladder.store.hosting import bot_logs, bundles
from ladder.store.hosting.bundles import DEFAULT_UPLOAD_LIMITS, DELETED
from ladder.store.matches import matches, queue
from ladder.store.matches.matches import StoredMatch
from ladder.store.matches.queue import Order
from ladder.store.matches.status import DECIDED, OPEN, MatchKind
from ladder.store.ratings import ladders
from ladder.store.tables import people, play
from ladder.store.tables.hosting import slots, uploads
from ladder.store.tables.people import versions
from ladder.store.tables.tournaments import entrants, tournaments
from ladder.store.tournaments.tournaments import LIVE
from showring.bundle.limits import in_mib
from showring.match import ILLEGAL_ACTIONS_TO_FORFEIT

ON_TRIAL, FAILED = "trial", "failed"
#: In a trial every seat is the version's, and its host plays all but this one at random. So it needs no other bot.
#: The host has tried it in the others beforehand: see `workers.hosting.openings`.
TRIAL_SEAT = 0
TRIALS_PER_OWNER = 16
#: A team may be unable to submit again, so its trial is tried this often before our own faults fail it.
TEAM_ATTEMPTS = 12
#: A version is taken off its ladder when it has forfeited this many of its latest matches.
FORFEITS_TO_PAUSE, MATCHES_COUNTED = 5, 20
#: A forfeit in one of these doesn't count.
_FRIENDLY = (MatchKind.CHALLENGE, MatchKind.CASUAL)

_IS_TRIAL = play.matches.c.kind == MatchKind.TRIAL
_UPLOADS = sa.select(versions, uploads).join(uploads)


def add(
    connection: Connection,
    bot: Row[Any],
    archive: bytes,
    label: str,
    ladder_name: str,
    account_mb: int = DEFAULT_UPLOAD_LIMITS.account_mb,
    *,
    draft: bool = False,
    arrived_at: float = 0,
    late: bool = False,
) -> int:
    """Store a checked archive as a new version, and queue its trial. Return the version's id."""
    digest = bundles.add(connection, archive)
    label = limits.clean_text(label, "a version label", limits.LABEL_LENGTH) or digest[:10]
    ladder = bots.ladder_to_join(connection, bot, ladder_name or bot.ladder)
    arrived_at = arrived_at or clock.now()
    version_id = bots.add_version(connection, bot.id, label, digest, ON_TRIAL, arrived_at)
    _check_allowance(connection, bot.account_id, account_mb)
    new = sa.insert(uploads).values(version_id=version_id, ladder=ladder.name, draft=draft)
    connection.execute(new.values(late=late, chosen_at=arrived_at))
    _queue_trial(connection, bot.id, version_id, ladder)
    return version_id


def exist(connection: Connection) -> bool:
    return connection.scalar(sa.select(uploads.c.version_id).limit(1)) is not None


def get(connection: Connection, version_id: int) -> Row[Any]:
    return connection.execute(_UPLOADS.where(versions.c.id == version_id)).one()


def versions_of(connection: Connection, bot_id: int) -> list[Row[Any]]:
    """Newest first, with those that dial in."""
    query = sa.select(
        versions, uploads.c.reason, uploads.c.draft, uploads.c.late, uploads.c.chosen_at, uploads.c.ladder
    )
    query = query.outerjoin(uploads).where(versions.c.bot_id == bot_id)
    return list(connection.execute(query.order_by(versions.c.number.desc())))


def call_off_trial(connection: Connection, version_id: int) -> None:
    """For a version that can't even start. The first fault in its log will be the verdict."""
    for match_id in queue.open_matches(connection, version_id=version_id):
        queue.void(connection, match_id, "the bot's build failed", again=False)


def trial_of(connection: Connection, version_id: int) -> StoredMatch:
    """The latest try at it."""
    own = play.matches.c.kind == MatchKind.TRIAL, play.matches.c.fixture == version_id
    (trial,) = matches.where(connection, *own, limit=1, newest_first=True)
    return trial


def judge_trials(connection: Connection) -> None:
    """Give the verdict on each trial that is over. That waits for its host to leave, with the log complete."""
    running = sa.exists().where(slots.c.version_id == versions.c.id)
    waiting = sa.select(play.matches.c.fixture).where(play.matches.c.status.in_(OPEN), _IS_TRIAL)
    over = _UPLOADS.where(uploads.c.on_trial, ~running, versions.c.id.not_in(waiting))
    for upload in connection.execute(over.order_by(versions.c.id)).all():
        with isolated("upload", upload.id, connection):
            trial = trial_of(connection, upload.id)
            if _is_owed_another(connection, upload, trial):
                _queue_trial(connection, upload.bot_id, upload.id, ladders.find(connection, upload.ladder))
            elif trial.status not in OPEN:
                _give_verdict(connection, upload, _shortcoming(connection, trial))


def activate(connection: Connection, upload: Row[Any]) -> None:
    bots.activate(connection, upload.bot_id, upload.id, upload.ladder)
    latest = sa.select(sa.func.max(play.matches.c.id)).scalar_subquery()
    _change(connection, upload, forgiven_through=latest, draft=False, reason="")


def roll_back(connection: Connection, bot: Row[Any], number: int) -> None:
    """Activate the version with this number, or with 0 the last good one before the active one."""
    known = versions_of(connection, bot.id)
    if number:
        chosen = next((version for version in known if version.number == number), None)
    else:
        earlier = _passed_before(known, bot.active_version_id or matches.LARGEST_ID)
        chosen = next(iter(earlier), None)
    if chosen is None:
        raise NotFound(f"{bot.full_name} has no {f'version {number}' if number else 'earlier upload that passed'}")
    if not chosen.bundle:
        raise NotNow(f"version {number} dials in; retire {bot.full_name}, and connect that version again")
    if chosen.status == DELETED:
        raise NotNow(f"the files of version {number} were deleted; submit them again")
    if chosen.status != bots.READY:
        raise NotNow(f"version {number} has not passed its trial")
    activate(connection, upload := get(connection, chosen.id))
    _change(connection, upload, chosen_at=clock.now())


def promote(connection: Connection, bot: Row[Any], number: int) -> None:
    """Activate the draft with this number, or with 0 the newest draft."""
    drafts = [v.number for v in versions_of(connection, bot.id) if v.draft and number in (0, v.number)]
    if not drafts:
        raise NotFound(
            f"{bot.full_name} has no draft{f' numbered {number}' * bool(number)}; `submit --draft` makes one"
        )
    roll_back(connection, bot, drafts[0])


def delete(
    connection: Connection, bot: Row[Any], numbers: Collection[int], keep: int | None, needed: Mapping[int, str]
) -> None:
    """Delete the files of these versions, and with `keep`, of all but that many of the newest that can be spared.

    `needed` says, by version id, why a competition can't spare one.
    """
    stored = {v.number: v for v in versions_of(connection, bot.id) if v.bundle}
    uses = {
        number: _use_of(connection, bot, version) or needed.get(version.id)
        for number, version in stored.items()
        if version.status != DELETED
    }
    for number in numbers:
        if number not in stored:
            raise NotFound(f"{bot.full_name} has no uploaded version {number}")
        if use := uses.get(number):
            raise NotNow(f"version {number} can't be deleted, since it {use}")
    spare = [] if keep is None else [number for number, use in uses.items() if not use][keep:]
    bundles.delete(connection, [stored[number].id for number in {*numbers, *spare}])


def reason_to_pause(connection: Connection, version_id: int) -> str | None:
    """Set if this version is playing, and has forfeited too many of its latest matches."""
    upload, seats = get(connection, version_id), play.seats
    if connection.scalar(sa.select(people.bots.c.id).where(_playing(upload))) is None:
        return None
    own = seats.c.bot_id == upload.bot_id, seats.c.version_id == version_id, seats.c.match_id > upload.forgiven_through
    decided = sa.select(seats).join(play.matches).where(*own, play.matches.c.status.in_(DECIDED))
    counted = decided.where(play.matches.c.kind.not_in(_FRIENDLY)).order_by(seats.c.match_id.desc())
    latest = connection.execute(counted.limit(MATCHES_COUNTED)).all()
    lost = [seat for seat in latest if seat.forfeit]
    if len(lost) < FORFEITS_TO_PAUSE:
        return None
    in_a_row = lost[:FORFEITS_TO_PAUSE] == latest[:FORFEITS_TO_PAUSE]
    how_many = f"{FORFEITS_TO_PAUSE} matches in a row" if in_a_row else f"{len(lost)} of its last {len(latest)} matches"
    return (
        f"version {upload.number} forfeited {how_many}, the last being match"
        f" {lost[0].match_id} ({lost[0].forfeit}); submit another, or resume it with"
        f" `showring rollback --to {upload.number}`"
    )


def pause(connection: Connection, version_id: int, reason: str) -> None:
    """Take a version off its ladder. The last good one before it takes over, if there is one."""
    upload = get(connection, version_id)
    if connection.execute(sa.update(people.bots).where(_playing(upload)).values(paused_reason=reason)).rowcount:
        _change(connection, upload, reason=reason)
        if good := [v for v in _passed_before(versions_of(connection, upload.bot_id), upload.id) if not v.reason]:
            activate(connection, get(connection, good[0].id))
            bot_logs.add(connection, version_id, [(0, True, f"version {good[0].number} has taken over: {reason}")])


def _queue_trial(connection: Connection, bot_id: int, version_id: int, ladder: ladders.Ladder) -> None:
    players = [(bot_id, version_id)] * ladder.setup.seats
    queue.add(connection, [Order(ladder.setup_id, players, None, MatchKind.TRIAL, version_id)])


def _is_owed_another(connection: Connection, upload: Row[Any], trial: StoredMatch) -> bool:
    if not trial.competition_id or trial.void_reason is None or bot_logs.first_fault(connection, upload.id):
        return False
    return len(matches.where(connection, _IS_TRIAL, play.matches.c.fixture == upload.id)) < TEAM_ATTEMPTS


def _passed_before(known: list[Row[Any]], version_id: int) -> list[Row[Any]]:
    return [v for v in known if v.id < version_id and v.bundle and v.status == bots.READY and not (v.draft or v.late)]


def _playing(upload: Row[Any]) -> sa.ColumnElement[bool]:
    bot = people.bots.c
    return sa.and_(bot.id == upload.bot_id, bot.active_version_id == upload.id, bot.paused_reason.is_(None))


def _use_of(connection: Connection, bot: Row[Any], version: Row[Any]) -> str | None:
    """Why a version's files are still needed."""
    if version.id == bot.active_version_id:
        return "is the active one; roll back or retire the bot first"
    if version.status == ON_TRIAL or queue.open_matches(connection, version_id=version.id):
        return "has a match to finish"
    entered = sa.select(tournaments.c.id).join(entrants).where(entrants.c.version_id == version.id)
    tournament = connection.scalar(entered.where(tournaments.c.status.in_(LIVE)).limit(1))
    return f"plays in tournament {tournament}" if tournament else None


def _check_allowance(connection: Connection, account_id: int, account_mb: int) -> None:
    own = sa.select(versions.c.id).join(people.bots).where(people.bots.c.account_id == account_id)
    if len(connection.execute(own.where(versions.c.status == ON_TRIAL)).all()) > TRIALS_PER_OWNER:
        raise OverLimit(f"an account may have {TRIALS_PER_OWNER} versions on trial at once; wait for their verdicts")
    if (stored := bundles.bytes_of_account(connection, account_id)) > account_mb << 20:
        raise OverLimit(
            f"an account's bundles may add up to {account_mb:,} MiB, and this would make {in_mib(stored)};"
            " `showring versions` gives their sizes, and `showring prune` deletes old ones"
        )


def _shortcoming(connection: Connection, trial: StoredMatch) -> str:
    """Why a trial fails. Empty if it passes."""
    seat = trial.seats[TRIAL_SEAT]
    if fault := bot_logs.first_fault(connection, seat.version_id):
        return fault
    if trial.outcome is None:
        return f"no fault of the bot's: {trial.void_reason}; submit it again later"
    if seat.forfeit:
        return bot_logs.FORFEITS[seat.forfeit]
    # Where a game has a rule for missed moves, illegal actions never forfeit.
    refused = sum(place == TRIAL_SEAT for place, _ in matches.record_of(connection, trial).refusals)
    return f"it sent {refused} illegal actions" if refused >= ILLEGAL_ACTIONS_TO_FORFEIT else ""


def _give_verdict(connection: Connection, upload: Row[Any], reason: str) -> None:
    status = FAILED if reason else bots.READY
    connection.execute(sa.update(versions).where(versions.c.id == upload.id).values(status=status))
    _change(connection, upload, on_trial=False, reason=reason, chosen_at=None if reason else upload.chosen_at)
    if not (reason or upload.draft or upload.late or _is_overtaken(connection, upload)):
        activate(connection, upload)


def _is_overtaken(connection: Connection, upload: Row[Any]) -> bool:
    """A team's bot goes by the time of choosing, so that it practises with the version that counts."""
    bot = bots.get(connection, upload.bot_id)
    if bot.competition_id is None:
        return bool((bot.active_version_id or 0) > upload.id)
    active = [v for v in versions_of(connection, bot.id) if v.id == bot.active_version_id and v.bundle]
    return any(v.chosen_at > upload.chosen_at for v in active)


def _change(connection: Connection, upload: Row[Any], **values: object) -> None:
    connection.execute(sa.update(uploads).where(uploads.c.version_id == upload.id).values(values))
