from ladder.bus import LocalBus
from ladder.store.db.locks import Busy
from rig.waiting import wait_for
from workers import app
from workers.context import Context
from workers.thread_tasks import ThreadTasks


def test_a_task_that_found_its_ladder_busy_is_run_again_by_the_one_that_had_it(monkeypatch):
    runs = []

    def work(context, ladder):
        runs.append(ladder)
        if len(runs) == 1:
            raise Busy

    monkeypatch.setitem(app.LADDER_TASKS, "rate_ladder", work)
    monkeypatch.setattr(app, "NUDGE_LOST_SECONDS", 600)
    tasks = ThreadTasks(Context(None, LocalBus(), 0, 16))
    for ladder in (7, 8, 7):
        tasks.send("rate_ladder", ladder)
    with tasks.working(concurrency=1):
        wait_for(lambda: runs == [7, 8, 7, 7], "one more run for that ladder alone")
