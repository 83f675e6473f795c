"""Each house bot's version in each game. A bot that plays differently is a new version, with a rating of its own."""

#: By bot and game, where it is no longer 1. A test fails until a change of play is entered here.
_RAISED: dict[str, dict[str, int]] = {}


def house_version(bot: str, slug: str) -> int:
    """Version 1 is the bot as it was first released for the game."""
    return _RAISED.get(bot, {}).get(slug, 1)
