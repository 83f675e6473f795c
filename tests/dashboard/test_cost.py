"""The dashboard shares a process with the referee, so its work is bounded. These tests count work, not time."""

import asyncio
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
import sqlalchemy as sa
from starlette.responses import PlainTextResponse

from dashboard import recent
from ladder.store import public_queries
from ladder.store.matches import history, matches
from ladder.store.tables import play
from tests.dashboard.playing import Playing, add_bots

LISTS = [
    "/",
    "/ladders/plant",
    "/ladders/parched",
    "/bots/plant/owner0/bot",
    "/bots/parched/owner0/bot",
    "/matches",
    "/matches?ladder=plant&before=200",
    "/matches?ladder=parched",
    "/matches?game=parched",
    "/bots/plant/owner0/bot?all=1",
    "/api/results",
    "/api/matches/live",
    "/api/bots/plant/owner0/bot/matches?before=200",
]


def double_history(database, times, after_id):
    with database.write() as connection:
        for _ in range(times):
            last = connection.scalar(sa.select(sa.func.max(play.matches.c.id)))
            for table, key in ((play.matches, play.matches.c.id), (play.seats, play.seats.c.match_id)):
                moved = sa.select(*(key + (last - after_id) if column is key else column for column in table.c))
                connection.execute(table.insert().from_select(table.c, moved.where(key > after_id)))


def test_no_list_reads_more_as_history_grows(site, stack):
    Playing.of(site.database, "parched").win_for(0)
    Playing.at(site.database, add_bots(site.database, 2)).win_for(0)
    steps = []

    def count_steps(connection, *_):
        connection.set_progress_handler(lambda: steps.append(1), 100)

    sa.event.listen(sa.pool.Pool, "checkout", count_steps)
    stack.callback(sa.event.remove, sa.pool.Pool, "checkout", count_steps)

    def steps_for(path):
        steps.clear()
        site.get(path)
        return len(steps)

    double_history(site.database, 9, after_id=1)
    with_few = {path: steps_for(path) for path in LISTS}
    double_history(site.database, 6, after_id=1)
    assert with_few["/ladders/plant"] > 0
    assert {path: now for path in LISTS if (now := steps_for(path)) > 1.2 * with_few[path] + 10} == {}


@pytest.mark.parametrize("backend", ["postgres"], indirect=True)
def test_postgres_reaches_a_quiet_ladder_without_walking_the_newer_matches(database):
    quiet = Playing.of(database, "parched").win_for(0).stored
    double_history(database, 11, after_id=0)
    with database.write() as connection:
        connection.exec_driver_sql("SELECT setval(pg_get_serial_sequence('match', 'id'), 2048)")
    Playing.of(database, "plant").win_for(0)
    double_history(database, 11, after_id=2048)
    with database.write() as connection:
        connection.exec_driver_sql("ANALYZE")

    counted = sa.text("SELECT sum(seq_tup_read + idx_tup_fetch) FROM pg_stat_xact_user_tables")
    with database.snapshot() as connection:
        before = connection.scalar(counted)
        assert history.matches_of(connection, quiet.seats[0].bot_id, 1, ladder_id=quiet.ladder_id)[0].id == 2048
        assert public_queries.ended(connection, 1, game="parched")[0].id == 2048
        assert public_queries.ended(connection, 1, ladder_id=quiet.ladder_id)[0].id == 2048
        assert matches.of_ladder(connection, quiet.ladder_id, 1, before_id=9)[0].id == 8
        assert history.matches_of(connection, quiet.seats[0].bot_id, 1)[0].id == 2048
        assert connection.scalar(counted) - before < 500


def test_open_pages_share_one_answer_and_a_new_visitor_gets_a_fresh_one(site, monkeypatch):
    monkeypatch.setattr(recent, "PAGE_SECONDS", 3_600)

    def refresh(path="/ladders/plant", encoding="gzip"):
        return site.get(path, headers={"Cache-Control": "max-stale", "Accept-Encoding": encoding}).text

    before = refresh()
    Playing.of(site.database, "plant").win_for(0)
    with ThreadPoolExecutor(8) as crowd:
        assert set(crowd.map(refresh, ["/ladders/plant"] * 16, ["gzip", "identity"] * 8)) == {before}
    assert "owner0" not in before
    assert "owner0" in site.get("/ladders/plant").text
    assert "owner0" in refresh("/ladders/plant?season=1")


def test_a_crowd_of_pages_gets_its_last_answers_while_they_are_renewed(monkeypatch):
    monkeypatch.setattr(recent, "PAGE_SECONDS", 0)
    monkeypatch.setattr(recent, "WATCHED_SECONDS", 3_600)
    monkeypatch.setattr(recent, "RENEWALS_WAITED_FOR", 0)
    monkeypatch.setattr(recent, "is_personal", lambda request: False)

    async def watch():
        edition, may_answer = "old", asyncio.Event()

        async def slow_site(scope, receive, send):
            await may_answer.wait()
            await PlainTextResponse(f"{edition} {scope['path']}")(scope, receive, send)

        transport = httpx.ASGITransport(recent.SharedRefreshes(slow_site))
        async with httpx.AsyncClient(transport=transport, headers={"Cache-Control": "max-stale"}) as client:

            async def refresh():
                return [(await client.get(f"http://site/{name}")).text for name in "ab"]

            may_answer.set()
            assert await refresh() == ["old /a", "old /b"]
            may_answer.clear()
            edition = "new"
            assert await refresh() == ["old /a", "old /b"]
            may_answer.set()
            while await refresh() != ["new /a", "new /b"]:
                await asyncio.sleep(0)

    asyncio.run(asyncio.wait_for(watch(), 60))


def test_a_server_starts_without_importing_the_pages():
    script = "import sys, launcher.server; print(sorted({'dashboard.api', 'jinja2'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "[]\n"
