"""Finds games: the folders here with a rulebook, other packages' `showring.games` entry points, and OpenSpiel's."""

from collections.abc import Mapping
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

from showring.errors import printable, suggest
from showring.games import openspiel
from showring.games.game import PAGE_NAME, BadSetup, Game

ENTRY_POINT_GROUP = "showring.games"


class RulesNotKept(BadSetup):
    """The game is installed, but not with this version of its rules."""


def slugs(*, apart: bool = False) -> list[str]:
    """The short names of the installed games. OpenSpiel's are so many that they are listed `apart`."""
    return sorted(slug for slug in _installed() if is_apart(slug) == apart)


def is_installed(slug: str) -> bool:
    return slug in _installed()


def is_apart(slug: str) -> bool:
    """Such a game has no ladder until the admin opens one."""
    return slug.startswith(openspiel.PREFIX)


def load(slug: str, seats: int | None = None, **options: object) -> Game:
    """A game, set up for this many seats. Further keywords are its options."""
    return game_class(slug)(seats, **options)


def load_with(slug: str, seats: int | None, options: Mapping[str, object], rules_version: int | None = None) -> Game:
    """Like `load`, for options that a user named, and under older rules if `rules_version` names some."""
    game = game_class(slug) if rules_version is None else _under_rules(game_class(slug), rules_version)
    game.check_option_names(options)  # one called "seats" is refused like any other unknown one
    return game(seats, **options)


def _under_rules(game: type[Game], rules_version: int) -> type[Game]:
    for kept in (game, *game.older_rules):
        if (kept.slug, kept.rules_version) == (game.slug, rules_version):
            return kept
    advice = "upgrade it" if rules_version > game.rules_version else "the older rules were not kept"
    raise RulesNotKept(
        f"this match used version {rules_version} of the rules of {game.slug},"
        f" and the installed game has version {game.rules_version}; {advice}"
    )


@cache
def game_class(slug: str) -> type[Game]:
    if slug not in _installed():
        if is_apart(slug) and not slugs(apart=True):
            raise BadSetup(f"{printable(slug)} needs OpenSpiel: pip install open-spiel")
        # Somebody who types "chess" means OpenSpiel's.
        meant = openspiel.slug_of(slug) if is_installed(openspiel.slug_of(slug)) else slug
        raise BadSetup(f'unknown game "{printable(slug)}"; {suggest(meant, slugs(apart=is_apart(meant)))}')
    entry = _installed()[slug]
    try:
        found = entry.load()
    except Exception as error:
        raise BadSetup(f"the game {slug} ({entry.value}) doesn't import: {error!r}") from error
    if not (isinstance(found, type) and issubclass(found, Game) and getattr(found, "slug", None) == slug):
        raise BadSetup(f'{entry.value} must be a subclass of showring.games.Game with slug = "{slug}"')
    return found


@cache
def _installed() -> dict[str, EntryPoint]:
    found = {slug: EntryPoint(slug, place, ENTRY_POINT_GROUP) for slug, place in openspiel.entry_points().items()}
    found |= {entry.name: entry for entry in entry_points(group=ENTRY_POINT_GROUP)}
    for page in Path(__file__).parent.glob(f"*/{PAGE_NAME}"):
        folder = page.parent.name
        slug, class_name = folder.replace("_", "-"), folder.title().replace("_", "")
        found[slug] = EntryPoint(slug, f"showring.games.{folder}:{class_name}", ENTRY_POINT_GROUP)
    return found
