"""The games that this server can offer."""

from functools import cache

from ladder.isolation import isolated
from showring import games


@cache
def working(*, apart: bool = False) -> list[games.Game]:
    """Each installed game with its usual seats and options, but for plug-ins that fail to load.

    Those listed `apart` get no ladder and no house bots until the admin opens a ladder.
    """
    found = []
    for slug in games.slugs(apart=apart):
        with isolated("game", slug):
            found.append(games.load(slug))
    return found


def all_working() -> list[games.Game]:
    return working() + working(apart=True)
