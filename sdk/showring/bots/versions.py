"""Each house bot's version in each game. A bot that plays differently is a new version, with a rating of its own."""

#: By bot and game, where it is no longer 1. A test fails until a change of play is entered here.
_RAISED: dict[str, dict[str, int]] = {
    "greedy": {"plant": 2, "reap-what-you-sow": 2, "seeds-of-war": 2, "yugoslavia": 2},
    "search": {
        "dung-and-dragons": 2,
        "farm-feud": 2,
        "farmers-fields": 2,
        "fierce-farmers": 2,
        "goody-two-shoos": 2,
        "hickonomics": 2,
        "parched": 2,
        "plant": 2,
        "reap-what-you-sow": 2,
        "seeds-of-war": 2,
        "sow-and-grow": 2,
        "wheat-and-weeds": 2,
        "yugoslavia": 2,
    },
}


def house_version(bot: str, slug: str) -> int:
    """Version 1 is the bot as it was first released for the game."""
    return _RAISED.get(bot, {}).get(slug, 1)
