import asyncio
import threading
from functools import partial

from rig.waiting import wait_for
from showring.client.thinkers import Thinkers


def think_all(batches):
    """Submit each batch of jobs once the one before is done, and return all results."""

    async def run():
        results, thoughts = [], asyncio.Queue()
        thinkers = Thinkers(thoughts.put_nowait)
        for jobs in batches:
            for job in jobs:
                thinkers.submit(job)
            results += [await asyncio.wait_for(thoughts.get(), 60) for _ in jobs]
        thinkers.close()
        return results

    return asyncio.run(run())


def test_no_job_waits_for_another_and_the_threads_end():
    before = set(threading.enumerate())
    batches = [[threading.Barrier(size).wait] * size for size in (1, 20, 3, 40)]
    assert sorted(think_all(batches)) == sorted([0, *range(20), *range(3), *range(40)])
    wait_for(lambda: not any(thread.name == "thinker" for thread in set(threading.enumerate()) - before), "their end")


def test_every_quick_job_is_done_once():
    batches = [[partial(int, 50 * batch + job) for job in range(50)] for batch in range(200)]
    assert sorted(think_all(batches)) == list(range(10_000))
