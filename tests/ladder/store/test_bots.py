from dataclasses import replace

import pytest

from ladder.store.accounts import accounts, bots

HELLO = {"game": "plant", "name": "sprout", "label": "one", "ladder": ""}


def admit(connection, caller):
    return bots.admit(
        connection, bots.find_or_create(connection, caller.account_id, "sprout", "plant"), None, "one", ""
    )


def readmit(connection, caller, **changes):
    arrival = bots.Arrival(caller, **HELLO | changes)
    return bots.readmit(connection, [arrival]).get(arrival)


@pytest.fixture
def known(database):
    """A connection, an owner, and the admission of a bot that has been here before."""
    with database.write() as connection:
        caller = accounts.authenticate(connection, accounts.issue_token(connection, accounts.create(connection, "ada")))
        yield connection, caller, admit(connection, caller)


def test_the_short_way_back_in_gives_what_the_long_way_does(known):
    connection, caller, first = known
    assert readmit(connection, caller) == replace(first, session=2)
    assert readmit(connection, replace(caller, bot_id=first.bot_id)) == replace(first, session=3)
    assert admit(connection, caller) == replace(first, session=4)


def test_any_change_takes_the_long_way(known):
    connection, caller, first = known
    for key in HELLO:
        assert readmit(connection, caller, **{key: "parched"}) is None
    for other in ("account_id", "bot_id", "version_id"):
        assert readmit(connection, replace(caller, **{other: 999})) is None
    bots.activate(connection, first.bot_id, None, "plant")
    assert readmit(connection, caller) is None


def test_a_crowd_comes_back_together_and_no_two_streams_share_a_session(known):
    connection, ada, hers = known
    bo = accounts.authenticate(connection, accounts.issue_token(connection, accounts.create(connection, "bo")))
    his = admit(connection, bo)
    first, twin, other = (bots.Arrival(caller, **HELLO) for caller in (ada, ada, bo))
    newcomer = bots.Arrival(bo, **HELLO | {"name": "seedling"})
    assert bots.readmit(connection, [first, newcomer, twin, other]) == {
        first: replace(hers, session=2),
        other: replace(his, session=2),
    }


def test_only_tokens_that_work_have_holders(known):
    connection, ada, _ = known
    revoked = accounts.issue_token(connection, ada.account_id)
    good = accounts.rotate_token(connection, ada.account_id)
    banned = accounts.issue_token(connection, accounts.create(connection, "bo"))
    accounts.set_banned(connection, "bo", True)
    holders = accounts.holders_of(connection, [revoked, good, banned, "nonsense", good])
    assert holders == {good: accounts.authenticate(connection, good)}
