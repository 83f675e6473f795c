"""Which bot a caller means by a name: one of their own, or their team's."""

from typing import Any

from sqlalchemy import Connection, Row

from ladder.actions.competitions import roles
from ladder.errors import Denied, Invalid
from ladder.store.accounts import bots
from ladder.store.accounts.accounts import Caller
from ladder.store.competitions import competitions, members, teams
from ladder.store.competitions.competitions import CompetitionStatus, StoredCompetition


def own_bot(connection: Connection, caller: Caller, name: str, game: str, *, or_as_staff: bool = False) -> Row[Any]:
    """A name without its owner is the caller's own bot if there is one, and else their team's."""
    owner, name = _parts(name)
    if owner in ("", caller.account):
        is_own = owner or bots.exists(connection, caller.account_id, name, game)
        if not is_own and (found := _current(_team_bots(connection, caller, game))):
            return _only(found, f"give --name {' or '.join(bot.full_name for bot in found)}")
        return bots.find(connection, f"{caller.account}/{name}", game)
    if teams.is_team(owner):
        bot = bots.find(connection, f"{owner}/{name}", game)
        if owns(connection, caller, bot) or (or_as_staff and roles.is_staff(connection, caller, bot.competition_id)):
            return bot
    raise Denied(f"this is for a bot's owner alone, and you are {caller.account}")


def bot_to_upload(connection: Connection, caller: Caller, full_name: str, game: str, ladder: str) -> Row[Any]:
    """A member's upload goes to their team's bot, whatever they call it, unless they say otherwise."""
    (owner, name), found = _parts(full_name), _team_bots(connection, caller, game)
    if owner not in ("", caller.account):
        return own_bot(connection, caller, full_name, game)
    if ladder:
        chosen = [bot for bot, _ in found if bot.ladder == ladder.strip().lower()]
    else:
        chosen = [] if owner else _current(found)
        if chosen and bots.exists(connection, caller.account_id, name, game):
            chosen.append(bots.find(connection, f"{caller.account}/{name}", game))
    if not chosen:
        return bots.find_or_create(connection, caller.account_id, name, game)
    return _only(chosen, f"give --ladder {' or '.join(bot.ladder for bot in chosen)}")


def bot_to_connect(connection: Connection, caller: Caller, name: str, game: str, ladder: str) -> Row[Any]:
    """A member dials in as their team's bot only by naming its ladder."""
    found = _team_bots(connection, caller, game) if ladder else []
    chosen = [bot for bot, _ in found if bot.ladder == ladder.strip().lower()]
    return chosen[0] if chosen else bots.find_or_create(connection, caller.account_id, name, game)


def owns(connection: Connection, caller: Caller, bot: Row[Any]) -> bool:
    member = roles.membership(connection, caller, bot.competition_id)
    return bot.account_id in (caller.account_id, member and member.team_id)


def _parts(full_name: str) -> tuple[str, str]:
    owner, _, name = full_name.rpartition("/")
    return owner.strip().lower(), name.strip()


def _team_bots(connection: Connection, caller: Caller, game: str) -> list[tuple[Row[Any], StoredCompetition]]:
    own = [m.team_id for m in members.of_account(connection, caller.account_id).values() if m.competes and m.team_id]
    found = [bots.get(connection, teams.get(connection, team_id).bot_id) for team_id in own]
    return [(bot, competitions.get(connection, bot.competition_id)) for bot in found if bot.game == game]


def _current(found: list[tuple[Row[Any], StoredCompetition]]) -> list[Row[Any]]:
    """Last term's course gives way to this one's."""
    unfinished = [bot for bot, competition in found if competition.status is not CompetitionStatus.FINISHED]
    return unfinished or [bot for bot, _ in found]


def _only(found: list[Row[Any]], advice: str) -> Row[Any]:
    if len(found) > 1:
        raise Invalid(f"which do you mean, {' or '.join(bot.full_name for bot in found)}? To say, {advice}")
    return found[0]
