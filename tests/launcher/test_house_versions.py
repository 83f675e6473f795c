from ladder.store.accounts import bots
from launcher import bootstrap, house
from launcher.settings import Settings


def versions_after_a_start(folder):
    with bootstrap.open_database(Settings(data=folder)) as database, database.read() as connection:
        named = {name: bots.versions_named(connection, f"house/{name}", "plant") for name in ("random", "greedy")}
        active = bots.find(connection, "house/greedy", "plant").active_version_id
    return len(named["random"]), len(named["greedy"]), active == max(named["greedy"])


def test_a_house_bot_that_plays_differently_is_a_new_version(tmp_path, monkeypatch):
    assert versions_after_a_start(tmp_path) == (1, 1, True)
    released = house.house_version
    monkeypatch.setattr(house, "house_version", lambda name, slug: released(name, slug) + (name == "greedy"))
    assert [versions_after_a_start(tmp_path) for _ in range(2)] == [(1, 2, True)] * 2
