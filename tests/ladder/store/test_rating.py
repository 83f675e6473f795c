from concurrent.futures import ThreadPoolExecutor
from itertools import permutations

import pytest
import sqlalchemy as sa

from ladder.bus import LocalBus
from ladder.errors import NotNow
from ladder.read_models.progress import progress_of
from ladder.store.audit import audit
from ladder.store.db.database import Database
from ladder.store.db.locks import Lock
from ladder.store.matches import journal, matches
from ladder.store.ratings import ladders, ratings, running_elo
from ladder.store.tables import play
from ladder.store.tables.ratings import standings
from showring.rating.scale import Rating
from tests.ladder.store.filling import add_bot, finishing, play_matches, rate, start_matches
from workers import rating
from workers.context import Context


@pytest.fixture
def bots(database):
    return [add_bot(database, owner) for owner in ("ada", "bob", "cat")]


def table(database, season=0):
    with database.read() as connection:
        return {row.bot: row for row in ratings.standings_of(connection, ladders.find(connection, "plant", season).id)}


def elos(database):
    return {bot: row.elo for bot, row in table(database).items()}


def one_by_one(database, ids):
    """Elo by the textbook, apart from the product's code."""
    elo = {}
    with database.read() as connection:
        for match in (matches.get(connection, match_id) for match_id in ids):
            (a, b), (rank_a, rank_b) = match.players, match.outcome.ranks
            expected = 1 / (1 + 10 ** ((elo.setdefault(b, 1500) - elo.setdefault(a, 1500)) / 400))
            change = 16 * ((rank_a < rank_b) + (rank_a == rank_b) / 2 - expected)
            elo[a], elo[b] = elo[a] + change, elo[b] - change
    return pytest.approx(elo)


def problems(database):
    with database.snapshot() as connection:
        return audit(connection).problems


def test_eight_workers_at_once_give_the_same_elo_as_one_by_one(database, bots, monkeypatch):
    ids = play_matches(database, list(permutations(bots, 2)) * 10)
    monkeypatch.setattr(running_elo, "BATCH", 2)
    url = database.url.render_as_string(hide_password=False)
    workers = [Context(Database(url), LocalBus(), 0, 16) for _ in range(8)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(rating.rate, workers))
    assert elos(database) == one_by_one(database, ids)
    assert problems(database) == []


def test_a_match_delivered_twice_counts_once(database, bots):
    lease, started = start_matches(database, [bots[:2]])
    commit = finishing(started)
    counts = []
    for _ in range(2):
        journal.write(database, lease, commit)
        counts.append(rate(database))
    assert counts == [1, 0]
    assert [row.matches for row in table(database).values()] == [1, 1]


def test_a_result_belongs_to_the_version_that_played_and_the_next_starts_from_it(database, bots):
    lease, started = start_matches(database, [bots[:2]] * 20)
    newer = add_bot(database, "ada", label="better")
    journal.write(database, lease, finishing(started))
    rate(database)
    rating.refit(Context(database, LocalBus(), 0, 16))
    before = table(database)["ada/bot"]
    assert (before.version, before.fit.matches) == (1, 20)
    play_matches(database, [[newer, bots[1]]])
    rate(database)
    after = table(database)["ada/bot"]
    assert (after.version, after.matches, after.fit.rating) == (2, 21, before.fit.rating)
    assert after.fit.interval > before.fit.interval


@pytest.mark.parametrize("game", ["plant", "dung-and-dragons"])
def test_a_fit_from_memory_agrees_with_one_that_reads_everything(database, game):
    def fitted(context):
        with database.write() as connection:
            connection.execute(sa.update(play.ladders).values(fitted_revision=0, refit_after=0))
        rating.refit(context)
        with database.read() as connection:
            standings = ratings.standings_of(connection, ladders.find(connection, game).id)
        return {(row.bot, row.fit.matches): row.fit.rating for row in standings}

    tables = list(permutations([add_bot(database, owner, game=game) for owner in "abc"], 2))
    remembering, ids = Context(database, LocalBus(), 0, 16), []
    for strike in (False, False, True):
        ids += play_matches(database, tables, game)
        rate(database)
        if strike:
            with database.write(Lock.RATING) as connection:
                running_elo.strike(connection, matches.get(connection, ids[0]), "a mistake")
        from_memory = fitted(remembering)
        assert sum(count for _, count in from_memory) == 2 * (len(ids) - strike)
        assert from_memory == pytest.approx(fitted(Context(database, LocalBus(), 0, 16)), abs=1)


def test_a_struck_match_leaves_the_elo_as_if_it_had_never_been_played(database, bots):
    ids = play_matches(database, list(permutations(bots, 2)) * 2)
    rate(database)
    with database.write(Lock.RATING) as connection:
        running_elo.strike(connection, matches.get(connection, ids[2]), "a mistake")
    assert elos(database) == one_by_one(database, ids[:2] + ids[3:])
    assert problems(database) == []
    with pytest.raises(NotNow, match="is void"), database.write(Lock.RATING) as connection:
        running_elo.strike(connection, matches.get(connection, ids[2]), "again")


def test_a_new_season_keeps_the_old_table_and_takes_the_matches_under_way(database, bots):
    play_matches(database, list(permutations(bots, 2)))
    rate(database)
    old = table(database)
    lease, started = start_matches(database, [bots[:2]])
    with database.write(Lock.SCHEDULING, Lock.RATING) as connection:
        assert ladders.start_season(connection, "plant").season == 2
    assert table(database) == {}
    journal.write(database, lease, finishing(started))
    rate(database)
    assert table(database, season=1) == old
    assert elos(database) == one_by_one(database, [started[0].id])


def test_sow_and_grow_plays_a_hand_a_seat_on_a_new_server_and_on_an_old_one_from_its_next_season(database):
    def hands():
        return ladders.find(connection, "sow-and-grow").setup.game.options["hands"]

    with database.write(Lock.SCHEDULING, Lock.RATING) as connection:
        assert hands() == 4
        connection.execute(sa.update(play.setups).where(play.setups.c.slug == "sow-and-grow").values(options_json="{}"))
        ladders.create_defaults(connection, None)
        assert hands() == 1
        ladders.start_season(connection, "sow-and-grow")
        assert hands() == 4


@pytest.mark.parametrize(
    ("damage", "found"),
    [
        (sa.update(play.seats).where(play.seats.c.match_id == 2).values(rank=2), "match 2: the moves lead to"),
        (sa.update(play.seats).where(play.seats.c.match_id == 3).values(elo=9), "match 3 left Elos"),
        (sa.update(play.matches).where(play.matches.c.id == 2).values(record=b"torn"), "match 2: "),
        (sa.update(play.matches).where(play.matches.c.id == 2).values(rating_order=1), "no place of its own"),
        (sa.update(standings).values(elo=standings.c.elo + 1), "which should be"),
        (sa.delete(play.matches).where(play.matches.c.id == 6), "which should be"),
        (sa.delete(play.seats).where(play.seats.c.match_id == 4), "match 4: none of its seats"),
    ],
)
def test_the_audit_finds_damage(database, bots, damage, found):
    play_matches(database, list(permutations(bots, 2)))
    rate(database)
    with database.write() as connection:
        connection.execute(damage)
    assert found in "\n".join(problems(database))


def test_a_ladders_fit_finds_that_the_first_seat_always_wins(database, bots):
    ids = play_matches(database, list(permutations(bots, 2)) * 4)
    with database.write() as connection:
        connection.execute(
            sa.update(play.seats).where(play.seats.c.match_id.in_(ids)).values(rank=play.seats.c.seat + 1)
        )
    rate(database)
    rating.refit(Context(database, LocalBus(), 0, 16))
    with database.read() as connection:
        first, second = ladders.find(connection, "plant").seat_advantages
    assert first.points == pytest.approx(-second.points)
    assert first.points > first.interval
    assert [row.fit.rating for row in table(database).values()] == pytest.approx([1500] * 3, abs=1)


@pytest.mark.parametrize(
    ("fit", "expected"),
    [
        (Rating(1400, 50, 90), (["house/random"], "house/greedy")),
        (Rating(1900, 50, 90), (["house/random", "house/greedy"], None)),
        (Rating(1900, 300, 3), ([], "house/random")),
    ],
)
def test_a_settled_rating_passes_the_house_bots_below_it(database, fit, expected):
    seated = [add_bot(database, *name.split("/")) for name in ("ada/bot", "house/greedy", "house/random")]
    play_matches(database, list(permutations(seated, 2)))
    rate(database)
    fits = dict(
        zip((bot.version_id for bot in seated), (fit, Rating(1600, 20, 900), Rating(1200, 20, 900)), strict=True)
    )
    with database.write() as connection:
        ladder_id = ladders.find(connection, "plant").id
        ratings.store_fit(connection, ladder_id, 99, fits, (), 0)
        house = ratings.of_the_house(connection, ladder_id)
    rows = table(database)
    assert progress_of(rows["ada/bot"], house) == expected
    assert progress_of(rows["house/greedy"], house) == ([], None)
