import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import msgspec
import pytest
import sqlalchemy as sa

from ladder import limits
from ladder.actions import tournaments as organising
from ladder.bus import NOTICES, Notice
from ladder.errors import Denied, Invalid, NotFound, NotNow
from ladder.store.accounts import accounts, bots
from ladder.store.hosting import hosts, uploads
from ladder.store.matches import matches, queue
from ladder.store.ratings import ladders, running_elo
from ladder.store.tables import play
from ladder.store.tables import tournaments as tables
from ladder.store.tables.hosting import slots
from ladder.store.tables.ratings import standings
from ladder.store.tournaments import tournaments
from ladder.tournaments.times import in_iso
from showring.head_to_head import cross_table
from tests.ladder.store.filling import rate
from tests.workers.showground import A_LONG_WAIT, Showground, at, matches_of, points
from workers.matchmaking import matchmake
from workers.rating import refit
from workers.tournaments.notices import announce
from workers.tournaments.rounds import EXCUSED_SECONDS

HOUR = 3_600
#: For tests of decisions alone, whose statements other tests here run on Postgres too.
on_sqlite = pytest.mark.parametrize("backend", ["sqlite"], indirect=True, scope="session")


@pytest.fixture
def ground(database, monkeypatch):
    return Showground(database, monkeypatch)


def host(ground, owner):
    """Upload a version that has passed its trial, and return its id."""
    with ground.database.write() as connection:
        if not accounts.exists(connection, owner):
            accounts.create(connection, owner)
        bot = bots.find_or_create(connection, accounts.find(connection, owner), "bot", "plant")
        version_id = uploads.add(connection, bot, b"archive", "", "")
        queue.drop(connection, [match.id for match in matches.where(connection, play.matches.c.kind == "trial")])
        bots.activate(connection, bot.id, version_id, "plant")
    return version_id


def renew_host(ground):
    with ground.database.write() as connection:
        hosts.renew(connection, "host", 4, None, connection.scalars(sa.select(slots.c.version_id)).all())


@pytest.mark.parametrize(
    ("keys", "order"),
    [
        ({"format": "round-robin", "matches_per_pairing": 2}, "abcde"),
        ({"format": "swiss", "final": {"format": "round-robin", "top": 4}}, "a"),
        ({"format": "double-knockout", "matches_per_pairing": 3}, "ab"),
        ({"format": "gauntlet", "seats": 3}, "a"),
    ],
)
def test_a_tournament_runs_to_its_end(ground, keys, order):
    ground.connect(*"abcde")
    shown = ground.play_out(ground.create("adcbe", **keys))
    assert "".join(points(shown)).startswith(order)
    assert (shown.status, shown.note) == ("finished", "")
    assert [match.status for match in matches_of(shown)] == ["finished"] * shown.matches_expected


def test_seeds_go_by_rating(ground):
    ground.connect(*"abcd")
    ground.play_out(ground.create("dcba", matches_per_pairing=2))
    rate(ground.database)
    refit(ground.context())
    ground.create("dbca", format="knockout")
    assert [sorted(match.players) for match in ground.sweep()] == [["a/bot", "d/bot"], ["b/bot", "c/bot"]]


def test_an_entrant_plays_both_seats_of_a_team(ground):
    ground.connect(*"ab", game="parched")
    shown = ground.play_out(ground.create("ab", game="parched", seats=4))
    assert Counter(matches_of(shown)[0].players) == {"a/bot": 2, "b/bot": 2}
    assert points(shown) == {"a": 1, "b": 0}


def test_a_cooperative_table_shares_its_score(ground):
    ground.connect(*"abc", game="dung-and-dragons")
    shown = ground.play_out(ground.create("abc", game="dung-and-dragons", seats=2), lambda players: [1, 1])
    assert points(shown) == {"a": 4, "b": 4, "c": 4}


def test_a_tournament_takes_a_bots_slots_before_the_ladder_and_keeps_them_while_its_rival_is_busy(ground):
    with ground.database.write() as connection:
        ladders.set_paused(connection, "plant", False)
    ground.connect("b", "c")
    on_the_ladder = ground.sweep()
    ground.connect("a", "d")
    ground.create("ab")
    assert [match.id for match in ground.sweep()] == [match.id for match in on_the_ladder]
    ground.finish(on_the_ladder)
    assert [(m.kind, sorted(m.players)) for m in ground.sweep() if "a/bot" in m.players or "b/bot" in m.players] == [
        ("event", ["a/bot", "b/bot"])
    ]


@pytest.mark.parametrize("rated", [True, False])
def test_only_a_rated_tournament_moves_ratings(ground, rated):
    ground.connect(*"ab")
    ground.play_out(ground.create("ab", rated=rated))
    assert rated_bots(ground) == 2 * rated


def rated_bots(ground):
    rate(ground.database)
    with ground.database.read() as connection:
        return connection.scalar(sa.select(sa.func.count()).where(standings.c.matches > 0))


@on_sqlite
def cross_table_of(shown):
    pairings = [pairing for each in shown.rounds for pairing in each.pairings]
    found = cross_table(pairings, [row.bot for row in shown.standings])
    return {one[0] + other[0]: won for (one, other), won in found.items()}


@on_sqlite
def test_an_entrant_that_also_fills_seats_is_judged_by_its_own_alone(ground):
    ground.connect("a", "b", game="goody-two-shoos")
    ground.connect("house", name="random", game="goody-two-shoos", concurrency=8)
    tournament = ground.create(["a/bot", "b/bot", "house/random"], game="goody-two-shoos")
    queued = ground.sweep()
    (match,) = matches_of(ground.show(tournament))
    assert [match.players[seat] for seat in match.fillers] == ["house/random"]
    by_player = {"house/random": 1, "a/bot": 2, "b/bot": 3}
    ranks = [4 if seat in match.fillers else by_player[name] for seat, name in enumerate(match.players)]
    ground.finish(queued, lambda _: ranks)
    shown = ground.play_out(tournament)
    assert points(shown) == {"house/random": 1, "a": 0.5, "b": 0}
    assert cross_table_of(shown) == {"ha": 1, "hb": 1, "ab": 1, "ah": 0, "bh": 0, "ba": 0}


@on_sqlite
@pytest.mark.parametrize("kind", ["knockout", "double-knockout"])
def test_voiding_a_final_crowns_nobody(ground, kind):
    ground.connect(*"abc")
    tournament = ground.create("abc", format=kind)
    shown = ground.play_out(tournament)
    assert shown.rounds[-1].pairings[0].through == ["a/bot"]
    with ground.database.write() as connection:
        running_elo.strike(connection, matches.get(connection, matches_of(shown)[-1].id), "cheating")
    shown = ground.show(tournament)
    assert ([row.rank for row in shown.standings], shown.rounds[-1].pairings[0].through) == ([1, 1, 3], [])


@on_sqlite
def test_a_banned_entrant_is_still_shown_as_withdrawn_once_the_tournament_is_over(ground):
    ground.connect(*"ab")
    tournament = ground.create("ab", matches_per_pairing=2)
    ground.sweep()
    with ground.database.write() as connection:
        accounts.set_banned(connection, "b", True)
    assert {row.bot: row.withdrawn for row in ground.play_out(tournament).standings} == {"a/bot": False, "b/bot": True}


@on_sqlite
def test_a_retired_bot_is_refused_to_its_owner_and_pointed_out_to_an_organiser(ground):
    ground.connect(*"ab")
    tournament = ground.create(starts_at="2031-03-02 12:00")
    with ground.database.write() as connection:
        bots.activate(connection, ground.streams["a"].bot_id, None, "plant")
    values = {"name": "Cup", "game": "plant", "format": "swiss", "entrants": ["a/bot", "b/bot"]}
    (remark,) = ground.do(organising.create, json.dumps(values), "judge", dry_run=True).definition.remarks
    assert remark == "a/bot has no active version, so it would lose every round by walkover"
    with pytest.raises(NotNow, match=remark):
        ground.do(organising.enter, tournament, "a", "bot")


class TestAbsence:
    @on_sqlite
    def test_two_that_are_both_absent_take_nothing_from_each_other(self, ground):
        ground.connect(*"abc")
        tournament = ground.create("abc")
        del ground.streams["a"], ground.streams["b"]
        assert cross_table_of(ground.play_out(tournament)) == {"ab": 0, "ba": 0, "ac": 0, "bc": 0, "ca": 1, "cb": 1}

    @on_sqlite
    def test_a_final_to_which_nobody_comes_has_no_winner(self, ground):
        ground.connect(*"ab")
        tournament = ground.create("ab", format="knockout")
        ground.streams = {}
        shown = ground.play_out(tournament)
        assert ([row.rank for row in shown.standings], shown.rounds[0].pairings[0].through) == ([1, 1], [])

    def test_an_absent_bot_is_waited_for_and_then_loses_by_a_walkover_that_moves_no_rating(self, ground):
        ground.connect(*"ab")
        del ground.streams["a"]
        tournament = ground.create("ab", wait_seconds=60)
        ground.sweep()
        ground.sweep(after=59)
        assert [match.status for match in matches_of(ground.show(tournament))] == ["waiting"]
        ground.sweep(after=1)
        shown = ground.show(tournament)
        assert [(match.status, match.absent) for match in matches_of(shown)] == [("walkover", ["a/bot"])]
        assert (shown.status, points(shown), rated_bots(ground)) == ("finished", {"b": 1, "a": 0}, 0)

    def test_a_bot_that_misses_a_round_scores_nothing_for_it_and_plays_the_rest(self, ground):
        ground.connect(*"abcd")
        stream, tournament = ground.streams.pop("a"), ground.create("abcd")
        ground.finish(ground.sweep())
        ground.sweep(after=A_LONG_WAIT)
        ground.streams["a"] = stream
        shown = ground.play_out(tournament)
        assert points(shown)["a"] == 2
        assert Counter(match.status for match in matches_of(shown)) == {"walkover": 1, "finished": 5}

    def test_an_absent_bot_gets_no_point_for_a_bye(self, ground):
        ground.connect(*"abc")
        del ground.streams["a"]
        shown = ground.play_out(ground.create("abc", format="swiss", rounds=3))
        assert [row.byes for row in shown.standings] == [1, 1, 1]
        assert points(shown) == {"b": 3, "c": 2, "a": 0}

    @pytest.mark.parametrize(("house", "seats"), [(True, 3), (False, 2)])
    def test_a_larger_table_plays_on_unrated_with_a_house_bot_or_without_the_seat(self, ground, house, seats):
        ground.connect(*"abc")
        ground.connect(*["house"] * house, name="random")
        del ground.streams["a"]
        shown = ground.play_out(ground.create("abc", seats=3))
        assert [len(match.players) for match in matches_of(shown)] == [seats]
        assert (points(shown), rated_bots(ground)) == ({"b": 1, "c": 0.5, "a": 0}, 0)

    def test_nobody_is_blamed_for_being_away_while_no_referee_runs(self, ground):
        ground.connect(*"ab")
        tournament, streams = ground.create("ab", wait_seconds=1), ground.streams
        ground.referee, ground.streams = None, {}
        ground.sweep()
        ground.sweep(after=HOUR)
        ground.referee = "another"
        ground.sweep(after=EXCUSED_SECONDS)
        ground.streams = streams
        assert [match.status for match in matches_of(ground.play_out(tournament))] == ["finished"]

    def test_a_match_that_we_keep_voiding_is_given_up_and_the_tournament_ends(self, ground):
        ground.connect(*"ab")
        tournament = ground.create("ab")
        for _ in range(limits.ATTEMPTS):
            (match,) = ground.sweep()
            with ground.database.write() as connection:
                queue.void(connection, match.id, "our fault")
        shown = ground.play_out(tournament)
        assert ([match.status for match in matches_of(shown)], points(shown)) == (["void"], {"a": 0, "b": 0})

    @pytest.mark.parametrize("kind", ["round-robin", "swiss", "double-knockout"])
    def test_a_tournament_ends_when_everyone_withdraws(self, ground, kind):
        ground.connect(*"abcde")
        tournament = ground.create("abcde", format=kind)
        ground.sweep()
        for owner in "abcde":
            ground.do(organising.withdraw, tournament, owner, "bot")
        shown = ground.play_out(tournament)
        assert (shown.status, shown.note) == ("finished", "fewer than two entrants were left")


class TestVersions:
    def test_a_bot_that_dials_in_must_be_the_version_that_was_frozen(self, ground):
        ground.connect(*"ab", label="old")
        tournament = ground.create("ab", matches_per_pairing=2)
        ground.finish(ground.sweep())
        ground.connect("a", label="new")
        assert ground.sweep() == []
        ground.connect("a", label="old")
        assert points(ground.play_out(tournament)) == {"a": 2, "b": 0}

    def test_a_hosted_bot_plays_its_frozen_version_after_a_new_upload(self, ground):
        frozen = host(ground, "a")
        renew_host(ground)
        ground.connect("b")
        ground.create("ab", matches_per_pairing=2)
        ground.finish(ground.sweep())
        host(ground, "a")
        (match,) = ground.sweep()
        assert [seat.version_id for seat in match.seats if seat.hosted] == [frozen]

    def test_a_hosted_bot_is_not_absent_while_no_host_runs_or_its_slot_is_closing(self, ground):
        version_id = host(ground, "a")
        ground.connect("b")
        tournament = ground.create("ab")
        ground.sweep()
        ground.sweep(after=HOUR)
        renew_host(ground)
        with ground.database.write() as connection:
            connection.execute(sa.insert(slots).values(version_id=version_id, host="host", closing=True))
        for _ in range(2):
            ground.now += A_LONG_WAIT
            renew_host(ground)
            assert ground.sweep() == []
        with ground.database.write() as connection:
            connection.execute(sa.delete(slots))
        assert points(ground.play_out(tournament)) == {"a": 1, "b": 0}


class TestSchedules:
    def test_several_schedulers_start_one_tournament(self, ground):
        ground.connect(*"ab")
        ground.create("ab", schedule="0 13 * * *")
        assert ground.sweep(after=HOUR - 1) == []
        ground.now, together = ground.now + 1, Barrier(4)
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda _: (together.wait(), matchmake(ground.context())), range(4)))
        assert [tournament.status for tournament in ground.all_tournaments()] == ["running", "scheduled"]
        assert len(ground.queued()) == 1

    @on_sqlite
    @pytest.mark.parametrize("eve", ["2031-03-29", "2031-10-25"])
    def test_a_daily_tournament_at_half_past_two_happens_once_on_the_day_that_the_clocks_change(self, ground, eve):
        ground.connect(*"ab")
        ground.now = at(f"{eve}T12:00Z")
        ground.create("ab", schedule="30 2 * * *", timezone="Europe/Berlin")
        for hours in (12, *[0.5] * 6, 21, *[0.5] * 6):
            ground.finish(ground.sweep(after=hours * HOUR))
        days = [(int(in_iso(e.starts_at, "Europe/Berlin")[8:10]), e.status) for e in ground.all_tournaments()]
        assert days[:2] == [(int(eve[8:]) + 1, "finished"), (int(eve[8:]) + 2, "finished")]
        assert [status for _, status in days[2:]] == ["scheduled"]

    @on_sqlite
    @pytest.mark.parametrize(
        ("back_at", "expected"),
        [
            ("01T13:59", ["01 running", "02 scheduled"]),
            ("01T14:01", ["01 missed", "02 scheduled"]),
            ("09T13:00", ["01 missed", "09 running", "10 scheduled"]),
            ("09T15:00", ["01 missed", "09 missed", "10 scheduled"]),
        ],
    )
    def test_after_downtime_a_tournament_starts_once_or_is_missed(self, ground, back_at, expected):
        ground.connect(*"ab")
        ground.create("ab", schedule="0 13 * * *")
        ground.now = at(f"2031-03-{back_at}Z")
        for _ in range(3):
            ground.sweep()
        assert [f"{in_iso(e.starts_at, 'UTC')[8:10]} {e.status}" for e in ground.all_tournaments()] == expected
        with ground.database.read() as connection:
            assert tournaments.count_by_status(connection)["missed"] == sum("missed" in each for each in expected)

    def test_a_repeat_waits_for_the_one_before_and_cancelling_it_ends_the_repeats(self, ground):
        ground.connect(*"ab")
        ground.create("ab", schedule="* * * * *")
        first = ground.sweep(after=60)
        ground.sweep(after=300)
        assert [tournament.status for tournament in ground.all_tournaments()] == ["running", "scheduled"]
        ground.do(organising.cancel, ground.all_tournaments()[1].id, "judge")
        ground.finish(first)
        ground.sweep(after=300)
        assert [tournament.status for tournament in ground.all_tournaments()] == ["finished", "cancelled"]

    def test_a_tournament_whose_game_has_gone_is_cancelled_and_holds_up_no_other(self, ground):
        ground.connect(*"ab")
        ground.connect(*"cd", game="parched")
        broken, _ = ground.create("cd", game="parched"), ground.create("ab")
        plan = msgspec.to_builtins(ground.all_tournaments()[0].plan)
        plan["setup"]["slug"] = "uninstalled"
        with ground.database.write() as connection:
            connection.execute(sa.update(tables.tournaments).where(tables.tournaments.c.id == broken).values(plan=plan))
            connection.execute(sa.update(play.setups).where(play.setups.c.slug == "parched").values(slug="uninstalled"))
        ground.sweep()
        assert [tournament.status for tournament in ground.all_tournaments()] == ["cancelled", "running"]


class TestOrganising:
    def test_open_entry_closes_at_its_deadline_but_not_to_the_organiser(self, ground):
        ground.connect(*"abc")
        tournament = ground.create(starts_at="2031-03-01 13:00", entry_closes_minutes=10)
        for owner in "aab":
            ground.do(organising.enter, tournament, owner, "bot")
        ground.do(organising.withdraw, tournament, "b", "bot")
        ground.now += 50 * 60
        with pytest.raises(NotNow, match="closed on Sat 2031-03-01 12:50 UTC"):
            ground.do(organising.enter, tournament, "c", "bot")
        ground.do(organising.enter, tournament, "judge", "C/Bot")
        assert [sorted(match.players) for match in ground.sweep(after=600)] == [["a/bot", "c/bot"]]

    def test_open_entry_takes_whoever_is_online_if_it_starts_now_and_needs_two(self, ground):
        ground.connect("a")
        assert ground.play_out(ground.create()).note == "it had fewer than two entrants"
        ground.connect("b")
        ground.connect("c", game="parched")
        assert points(ground.play_out(ground.create())) == {"a": 1, "b": 0}

    def test_who_may_do_what(self, ground):
        ground.connect(*"abc")
        ground.connect("c", name="second")
        fixed = ground.create("ab", format="gauntlet", schedule="@daily")
        large = ground.create(seats=3, schedule="@daily")
        ground.do(organising.enter, large, "c", "bot")
        with ground.database.write() as connection:
            accounts.set_role(connection, "b", "organiser")
        for refusal, cause, *request in (
            (Denied, "fixed list", organising.enter, fixed, "c", "bot"),
            (Denied, "only its owner", organising.withdraw, fixed, "c", "b/bot"),
            (Denied, "is run by judge", organising.pause, fixed, "b"),
            (NotNow, "challenger", organising.withdraw, fixed, "a", "bot"),
            (NotNow, "one bot an owner", organising.enter, large, "c", "second"),
            (NotFound, "not entered", organising.withdraw, large, "a", "bot"),
        ):
            with pytest.raises(refusal, match=cause):
                ground.do(*request)

    def test_a_wrong_entrant_is_named(self, ground):
        ground.connect("ada", "bob")
        with pytest.raises(NotFound, match=r'no bot called "adda/bot" plays plant; did you mean "ada/bot"\?'):
            ground.create(["adda/bot", "bob/bot"])
        with pytest.raises(Invalid, match="ada/bot is listed twice"):
            ground.create(["ada/bot", "Ada / Bot"])

    def test_pause_resume_and_cancel(self, ground):
        ground.connect(*"abc")
        tournament = ground.create("abc")
        ground.sweep()
        ground.do(organising.pause, tournament, "judge")
        assert ground.sweep(after=HOUR) == []
        ground.do(organising.resume, tournament, "judge")
        ground.finish(ground.sweep())
        ground.sweep()
        ground.do(organising.cancel, tournament, "judge")
        assert ground.sweep() == []
        assert [match.status for match in matches_of(ground.show(tournament))] == ["finished", "unplayed", "unplayed"]
        with pytest.raises(NotNow, match="is cancelled"):
            ground.do(organising.resume, tournament, "judge")


def test_bots_are_told_once_a_stream_and_again_when_the_news_changes(ground):
    def news():
        context, heard = ground.context(), []
        with context.bus.listening({NOTICES: lambda packed: heard.append(msgspec.msgpack.decode(packed, type=Notice))}):
            announce(context)
        owners = {stream.bot_id: owner for owner, stream in ground.streams.items()}
        return {owners[bot]: notice.text for notice in heard for bot in notice.bot_ids}

    ground.connect(*"abc")
    ground.connect("d", game="parched")
    tournament = ground.create(starts_at="2031-03-01 13:00")
    assert {owner: "tournament enter" in text for owner, text in news().items()} == dict.fromkeys("abc", True)
    assert news() == {}
    for owner in "ab":
        ground.do(organising.enter, tournament, owner, "bot")
    ground.connect("c")
    assert {owner: "is entered" in text for owner, text in news().items()} == {"a": True, "b": True, "c": False}
    ground.sweep(after=HOUR)
    ground.connect("a", label="new")
    told = news()
    assert "connect version 1 again" in told["a"]
    assert "is under way" in told["b"]
