"""The games that this server can offer."""

from functools import cache

from ladder.isolation import isolated
from showring import games


@cache
def working() -> list[games.Game]:
    """Each installed game with its usual seats and options, but for plug-ins that fail to load."""
    found = []
    for slug in games.slugs():
        with isolated("game", slug):
            found.append(games.load(slug))
    return found
