from dataclasses import replace

import pytest

from ladder.store.accounts import accounts, bots

HELLO = {"game": "plant", "name": "sprout", "label": "one", "ladder": ""}


def admit(connection, caller):
    return bots.admit(
        connection, bots.find_or_create(connection, caller.account_id, "sprout", "plant"), None, "one", ""
    )


@pytest.fixture
def known(database):
    """A connection, an owner, and the admission of a bot that has been here before."""
    with database.write() as connection:
        caller = accounts.authenticate(connection, accounts.issue_token(connection, accounts.create(connection, "ada")))
        yield connection, caller, admit(connection, caller)


def test_the_short_way_back_in_gives_what_the_long_way_does(known):
    connection, caller, first = known
    assert bots.readmit(connection, caller, **HELLO) == replace(first, session=2)
    assert bots.readmit(connection, replace(caller, bot_id=first.bot_id), **HELLO) == replace(first, session=3)
    assert admit(connection, caller) == replace(first, session=4)


def test_any_change_takes_the_long_way(known):
    connection, caller, first = known
    for key in HELLO:
        assert bots.readmit(connection, caller, **{**HELLO, key: "parched"}) is None
    for other in ("account_id", "bot_id", "version_id"):
        assert bots.readmit(connection, replace(caller, **{other: 999}), **HELLO) is None
    bots.activate(connection, first.bot_id, None, "plant")
    assert bots.readmit(connection, caller, **HELLO) is None
