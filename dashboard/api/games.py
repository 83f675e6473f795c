"""The installed games."""

from collections.abc import Iterable
from functools import cache

from fastapi import APIRouter

from dashboard.api.parameters import GameSlug
from dashboard.visit import Visit
from ladder import installed_games
from ladder.read_models.base import Model
from ladder.store.matches import setups
from showring import games
from showring.games.catalogue import game_class, is_apart
from showring.games.game import OptionValue

router = APIRouter(tags=["games"])


class Option(Model):
    name: str
    values: list[OptionValue]
    """The first is the default."""
    help: str


class Game(Model):
    slug: str
    title: str
    designer: str
    summary: str
    seats: list[int]
    default_seats: int
    cooperative: bool
    rules_version: int
    options: list[Option]


class Rulebook(Game):
    rules: str
    """In Markdown."""
    view_schema: dict[str, object]
    """The JSON Schema of what a seat is shown."""


@router.get("/games")
def list_games(apart: bool = False) -> list[Game]:
    """The installed games. OpenSpiel's are listed `apart`, and have no ladder until the admin opens one."""
    return [_game(type(game)) for game in installed_games.working(apart=apart)]


@router.get("/games/{slug}")
def get_game(slug: GameSlug) -> Rulebook:
    """A game, with its rules and the schema of its views."""
    return _rulebook(game_class(slug))


def played_on(slugs: Iterable[str]) -> list[Game]:
    """The usual games, and of those listed apart the ones that are among these."""
    wanted = set(slugs)
    return list_games() + [game for game in list_games(apart=True) if game.slug in wanted]


def known_slug(visit: Visit, slug: str | None) -> str | None:
    """Raises for a game that is neither installed nor was ever played here."""
    if not slug:
        return None
    return (
        slug if any(setup.slug == slug for setup in setups.by_id(visit.connection).values()) else game_class(slug).slug
    )


def even_if_missing(slug: str) -> Game:
    """For the pages of a ladder or a bot, which outlive their game."""
    facts = {"designer": "", "summary": "", "seats": [], "default_seats": 0, "cooperative": False, "rules_version": 0}
    missing = Game.model_validate({"slug": slug, "title": slug, "options": [], **facts})
    return next((game for game in list_games(is_apart(slug)) if game.slug == slug), missing)


@cache
def _rulebook(game: type[games.Game]) -> Rulebook:
    return Rulebook(**dict(_game(game)), rules=game.rulebook(), view_schema=game.view_schema())


@cache
def _game(game: type[games.Game]) -> Game:
    return Game(
        slug=game.slug,
        title=game.title,
        designer=game.designer,
        summary=game.summary,
        seats=list(game.seat_counts),
        default_seats=game.default_seats,
        cooperative=game.cooperative,
        rules_version=game.rules_version,
        options=[Option(name=name, values=list(o.values), help=o.help) for name, o in game.known_options.items()],
    )
