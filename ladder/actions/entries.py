"""From the names that people give to a tournament's entries."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row

from ladder.errors import Invalid, NotFound, NotNow
from ladder.store.accounts import bots
from ladder.store.competitions import competitions
from ladder.store.hosting import challenges
from ladder.store.ratings import ladders
from ladder.store.tournaments.entrants import Entry
from ladder.tournaments.definition import Definition
from ladder.tournaments.formats.model import Format
from ladder.tournaments.plan import Plan
from showring.errors import printable, suggest

#: How many unknown bots one message names.
MOST_NAMED = 5


class Named(NamedTuple):
    bot: Row[Any]
    #: If the name gave one, as in "owner/name@3".
    version: Row[Any] | None
    seeded: bool = False

    @property
    def entry(self) -> Entry:
        return Entry(self.bot.id, self.version.id if self.version else None, self.seeded)

    @property
    def why_idle(self) -> str | None:
        bot, version = self.bot, self.version
        if bot.active_version_id is None or bot.paused_reason:
            state = "is paused" if bot.paused_reason else "has no active version"
            return f"{bot.full_name} {state}, so it would lose every round by walkover"
        if version and not version.bundle and version.id != bot.active_version_id:
            return f'{bot.full_name}@{version.number} dials in, and is absent until "{version.label}" connects again'
        return None


def of_file(connection: Connection, definition: Definition) -> list[Named]:
    """In the order of entry: a gauntlet's challenger, the seeds, the rest. With open entry, the seeds are entered."""
    plan = definition.plan
    listed = {each.bot.id: each for each in find(connection, definition.entrants, plan.setup.slug, "entrants")}
    seeds = {}
    for seed in find(connection, definition.seeds, plan.setup.slug, "seeds"):
        if not (plan.open_entry or seed.bot.id in listed):
            raise Invalid(f"{seed.bot.full_name} is among the seeds, but not among the entrants")
        version = listed.get(seed.bot.id, seed).version or seed.version
        if seed.version and seed.version != version:
            raise Invalid(f"seeds and entrants name different versions of {seed.bot.full_name}")
        seeds[seed.bot.id] = Named(seed.bot, version, seeded=True)
    challenger = list(listed)[: plan.stages[0].format is Format.GAUNTLET]
    found = [(listed | seeds)[bot_id] for bot_id in dict.fromkeys([*challenger, *seeds, *listed])]
    check(connection, plan, found)
    return found


def find(connection: Connection, names: Sequence[str], game: str, among: str = "entrants") -> list[Named]:
    known = {bot.full_name: bot for bot in bots.of_game(connection, game)} if names else {}
    tidy = ["/".join(part.strip() for part in printable(name.strip(), 120).lower().split("/")) for name in names]
    wanted = [name.partition("@")[0].strip() for name in tidy]
    if unknown := [name for name in wanted if name not in known]:
        named = ", ".join(f'"{name}"' for name in unknown[:MOST_NAMED])
        more = f" or {len(unknown) - MOST_NAMED} more" * (len(unknown) > MOST_NAMED)
        hint = suggest(unknown[0], [name for name, bot in known.items() if not bot.banned])
        hint = hint if hint.endswith("?") else "a bot is named owner/name, and exists once it has connected"
        raise NotFound(f"no bot called {named}{more} plays {game}; {hint}")
    if twice := next((name for place, name in enumerate(wanted) if name in wanted[:place]), None):
        raise Invalid(f"{twice} is listed twice among the {among}")
    return [Named(known[bot], _version(connection, name, game)) for bot, name in zip(wanted, tidy, strict=True)]


def check(connection: Connection, plan: Plan, found: Sequence[Named]) -> None:
    """Raises unless all of these may be entered."""
    competition_id = ladders.find(connection, plan.ladder).competition_id
    baselines = dict(competitions.get(connection, competition_id).baselines) if competition_id else {}
    for bot, version, _ in found:
        if bot.banned:
            why = "its team is disqualified" if bot.competition_id else "its owner is banned"
            raise NotNow(f"{bot.full_name} can't be entered, since {why}")
        if bot.competition_id not in (None, competition_id):
            raise NotNow(f"{bot.full_name} is a team's bot, and plays only in tournaments on {bot.ladder}")
        if competition_id != bot.competition_id and bot.id not in baselines:
            raise NotNow(f"{bot.full_name} is neither a team nor a baseline of competition {competition_id}")
        if version and (problem := why_unfit(version)):
            raise NotNow(problem)


def why_unfit(version: Row[Any]) -> str | None:
    """One that dials in may always connect again."""
    if version.draft:
        return f"{version.full_name}@{version.number} is its owner's draft"
    return challenges.why_unfit(version) if version.bundle else None


def _version(connection: Connection, name: str, game: str) -> Row[Any] | None:
    return challenges.versions_of(connection, bots.versions_named(connection, name, game))[0] if "@" in name else None
