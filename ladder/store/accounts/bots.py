"""Bots and their versions."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa
from sqlalchemy import Connection, Row

from ladder import clock, limits
from ladder.bus import Presence, lobby_of, route_key_of
from ladder.errors import Denied, Invalid, NotFound, NotNow, OverLimit
from ladder.store.accounts.accounts import Caller, Role
from ladder.store.db.id_lists import among
from ladder.store.ratings import ladders
from ladder.store.sight import visible
from ladder.store.tables import play
from ladder.store.tables.people import accounts, bots, versions
from ladder.store.tables.ratings import version_ratings
from showring.errors import printable
from showring.games.catalogue import game_class, is_apart

READY = "ready"
#: "owner/name", in a query that joins bots to accounts.
FULL_NAME = (accounts.c.name + "/" + bots.c.name).label("full_name")
#: Whether a bot is one that people are shown, in the same kind of query.
IS_LISTED = ~accounts.c.banned & accounts.c.role.not_in((Role.VISITOR, Role.ERASED))

_NEXT_SESSION = (
    sa.update(bots)
    .where(bots.c.id == sa.bindparam("bot"))
    .values(sessions=bots.c.sessions + 1)
    .returning(bots.c.sessions)
)
# One that is locked is left out, since waiting for it while holding the others could be a deadlock.
_UNLOCKED = sa.select(bots.c.id).where(among(bots.c.id)).with_for_update(key_share=True, skip_locked=True)
_NEXT_SESSIONS = (
    sa.update(bots)
    .where(bots.c.id.in_(_UNLOCKED.correlate(None)))
    .values(sessions=bots.c.sessions + 1)
    .returning(bots.c.id, bots.c.sessions)
)
_DIALLED_IN = (
    sa.select(
        *bots.c["id", "account_id", "name", "game", "ladder", "active_version_id"], *versions.c["number", "label"]
    )
    .join(versions, versions.c.id == bots.c.active_version_id)
    .where(bots.c.account_id.in_(sa.bindparam("owners")), bots.c.name.in_(sa.bindparam("names")))
    .where(bots.c.paused_reason.is_(None), versions.c.bundle.is_(None))
)


@dataclass(frozen=True, slots=True, eq=False)
class Arrival:
    """What one new stream asks to play as."""

    caller: Caller
    name: str
    game: str
    label: str
    ladder: str


@dataclass(frozen=True, slots=True)
class Admission:
    """A bot that has just opened a stream."""

    bot_id: int
    version_id: int
    version_number: int
    name: str
    game: str
    ladder: str
    route_key: str
    session: int

    def presence(self, referee: str, owner_id: int, concurrency: int) -> Presence:
        dials_in = self.route_key == route_key_of(self.bot_id, self.version_id, hosted=False)
        lobby = lobby_of(self.game, self.ladder, house=self.name.startswith(f"{Role.HOUSE}/")) if dials_in else ""
        return Presence(
            self.route_key, self.session, referee, owner_id, self.bot_id, self.version_id, concurrency, lobby
        )


def find(connection: Connection, full_name: str, game: str) -> Row[Any]:
    """The bot called "owner/name" that plays this game."""
    owner, _, name = printable(full_name).strip().lower().partition("/")
    query = sa.select(bots, FULL_NAME).join(accounts).where(accounts.c.name == owner, bots.c.name == name)
    seen = visible(connection, bots.c.competition_id)
    if bot := connection.execute(query.where(bots.c.game == printable(game), seen)).first():
        return bot
    raise NotFound(f'no bot called "{printable(full_name)}" plays {printable(game)}; a bot is named owner/name')


def versions_named(connection: Connection, name: str, game: str) -> list[int]:
    """The ids of all the versions of "owner/name", or of the one that "owner/name@3" means."""
    full_name, at, number = name.partition("@")
    bot = find(connection, full_name, game)
    rows = connection.execute(sa.select(versions.c.id, versions.c.number).where(versions.c.bot_id == bot.id))
    found = [row.id for row in rows if not at or str(row.number) == number.strip()]
    if at and not found:
        raise NotFound(f'{bot.full_name} has no version "{printable(number)}"')
    return found


def get(connection: Connection, bot_id: int) -> Row[Any]:
    return connection.execute(sa.select(bots, FULL_NAME).join(accounts).where(bots.c.id == bot_id)).one()


def of_game(connection: Connection, game: str) -> list[Row[Any]]:
    """With its owner's role, and whether that is banned."""
    query = sa.select(bots, FULL_NAME, accounts.c.role, accounts.c.banned).join(accounts)
    shown = accounts.c.role.not_in((Role.VISITOR, Role.ERASED)), visible(connection, bots.c.competition_id)
    return list(connection.execute(query.where(bots.c.game == game, *shown)))


def exists(connection: Connection, account_id: int, name: str, game: str) -> bool:
    own = (
        bots.c.account_id == account_id,
        bots.c.name == printable(name).strip().lower(),
        bots.c.game == printable(game),
    )
    return connection.scalar(sa.select(bots.c.id).where(*own)) is not None


def of_accounts(connection: Connection, account_ids: Collection[int]) -> list[Row[Any]]:
    """By game and name. Each has its active version's number, whether that is hosted, and its rating this season."""
    fit, season = version_ratings.c, play.ladders.c
    is_open = season.name == bots.c.ladder, season.closed_at.is_(None)
    joined = bots.join(accounts).outerjoin(versions, versions.c.id == bots.c.active_version_id)
    joined = joined.outerjoin(play.ladders, sa.and_(*is_open))
    joined = joined.outerjoin(version_ratings, (fit.version_id == versions.c.id) & (fit.ladder_id == season.id))
    query = sa.select(FULL_NAME, *bots.c["game", "ladder", "competition_id", "paused_reason"]).select_from(joined)
    query = query.add_columns(versions.c.number, versions.c.bundle.is_not(None), fit.rating, fit.interval)
    return list(connection.execute(query.where(bots.c.account_id.in_(account_ids)).order_by(bots.c.game, FULL_NAME)))


def find_or_create(connection: Connection, account_id: int, name: str, game: str) -> Row[Any]:
    game_class(game)
    name = limits.clean_name(name, "a bot")
    # Holding the account makes its owner's requests take turns, so neither the count nor the name can be raced.
    connection.execute(sa.select(accounts.c.id).where(accounts.c.id == account_id).with_for_update(key_share=True))
    owned = bots.c.account_id == account_id
    bot_id = connection.scalar(sa.select(bots.c.id).where(owned, bots.c.name == name, bots.c.game == game))
    if bot_id is None:
        if connection.execute(sa.select(sa.func.count()).where(owned)).scalar_one() >= limits.BOTS_PER_OWNER:
            raise OverLimit(f"an account may have {limits.BOTS_PER_OWNER} bots; use one of their names again")
        new = sa.insert(bots).values(account_id=account_id, name=name, game=game, ladder=game, created_at=clock.now())
        bot_id = connection.execute(new.returning(bots.c.id)).scalar_one()
    return get(connection, bot_id)


def add_version(
    connection: Connection, bot_id: int, label: str, bundle: str | None = None, status: str = READY, at: float = 0
) -> int:
    number = (connection.scalar(sa.select(sa.func.max(versions.c.number)).where(versions.c.bot_id == bot_id)) or 0) + 1
    if number > limits.VERSIONS_PER_BOT:
        raise OverLimit(f"a bot may have {limits.VERSIONS_PER_BOT:,} versions; go on under another name")
    values = {"bot_id": bot_id, "number": number, "label": label, "bundle": bundle, "status": status}
    new = sa.insert(versions).values(created_at=at or clock.now(), **values)
    return int(connection.execute(new.returning(versions.c.id)).scalar_one())


def activate(connection: Connection, bot_id: int, version_id: int | None, ladder: str) -> None:
    """Choose the version that gets the bot's new matches, and on which ladder. With None, it gets none."""
    change = sa.update(bots).where(bots.c.id == bot_id)
    connection.execute(change.values(active_version_id=version_id, ladder=ladder, paused_reason=None))


def ladder_for(connection: Connection, game: str, name: str) -> ladders.Ladder:
    """The ladder that a bot asks to join, if it is one of its game's. A game listed apart may lack its namesake."""
    if is_apart(game) and name in ("", game):
        opened = [ladder.name for ladder in ladders.open_to_all(connection) if ladder.setup.slug == game]
        if not opened:
            raise NotFound(f"{game} has no ladder here yet; the admin opens one with `showring admin create-ladder`")
        name = game if game in opened else opened[0]
    ladder = ladders.find(connection, name or game)
    if ladder.setup.slug != game:
        raise Invalid(f"the ladder {ladder.name} is for {ladder.setup.slug}, not {game}")
    return ladder


def ladder_to_join(connection: Connection, bot: Row[Any], name: str) -> ladders.Ladder:
    """A competition's ladder is for its teams' bots, and they play on no other."""
    ladder = ladder_for(connection, bot.game, name)
    if bot.competition_id not in (None, ladder.competition_id):
        raise Denied(f"{bot.full_name} is a team's bot, and plays only on {bot.ladder}")
    if ladder.competition_id not in (None, bot.competition_id):
        raise Denied(f"the ladder {ladder.name} is for the teams of competition {ladder.competition_id}")
    return ladder


def readmit(connection: Connection, arrivals: Collection[Arrival]) -> dict[Arrival, Admission]:
    """`admit` for those that dial in just as they last did, as all do after a restart. It needs no transaction."""
    asked = {"owners": list({each.caller.account_id for each in arrivals}), "names": [each.name for each in arrivals]}
    rows = connection.execute(_DIALLED_IN, asked)
    known = {(bot.account_id, bot.name, bot.game, bot.label, bot.ladder): bot for bot in rows}
    returning: dict[int, tuple[Arrival, Row[Any]]] = {}
    for each in arrivals:
        bot = known.get((each.caller.account_id, each.name, each.game, each.label, each.ladder or each.game))
        if bot and each.caller.version_id is None and each.caller.bot_id in (None, bot.id):
            returning.setdefault(bot.id, (each, bot))  # a second stream needs a later session
    admitted = {}
    for bot_id, session in connection.execute(_NEXT_SESSIONS, {"ids": returning}).all() if returning else ():
        each, bot = returning[bot_id]
        name, route_key = f"{each.caller.account}/{bot.name}", route_key_of(bot_id, bot.active_version_id, hosted=False)
        admitted[each] = Admission(
            bot_id, bot.active_version_id, bot.number, name, bot.game, bot.ladder, route_key, session
        )
    return admitted


def admit(connection: Connection, bot: Row[Any], hosted_version_id: int | None, label: str, ladder: str) -> Admission:
    """Count a new stream. A bot that dials in plays as the version with this label, on this ladder."""
    session = connection.execute(_NEXT_SESSION, {"bot": bot.id}).scalar_one()
    if hosted_version_id is None:
        ladder = ladder_to_join(connection, bot, ladder).name
        version_id = dial_in_version(connection, bot, label)
        activate(connection, bot.id, version_id, ladder)
    else:
        ladder, version_id = bot.ladder, hosted_version_id
    number = connection.execute(sa.select(versions.c.number).where(versions.c.id == version_id)).scalar_one()
    route_key = route_key_of(bot.id, version_id, hosted=hosted_version_id is not None)
    return Admission(bot.id, version_id, number, bot.full_name, bot.game, ladder, route_key, session)


def dial_in_version(connection: Connection, bot: Row[Any], label: str) -> int:
    """The id of the version with this label, which is added if it is new."""
    if connection.scalar(sa.select(versions.c.bundle).where(versions.c.id == bot.active_version_id)):
        raise NotNow(f"{bot.full_name} is hosted on this server; connect under another name, or retire it first")
    same = sa.select(versions.c.id).where(versions.c.bot_id == bot.id, versions.c.label == label)
    known: int | None = connection.scalar(same.where(versions.c.bundle.is_(None)))
    return known or add_version(connection, bot.id, label)
