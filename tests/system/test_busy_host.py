"""A hosted bot on a core that others want."""

import os
import sys

from rig.processes import Process
from tests.system.authors import Author, bot_that

CORE = min(os.sched_getaffinity(0))
PIN = f"import os; os.sched_setaffinity(0, [{CORE}])"


def test_a_bot_does_not_pay_while_it_waits_for_a_core_and_does_while_it_sleeps(bare_server, stack, tmp_path):
    # It thinks until the wall clock says that it is long overdue, which its rival for the core makes quick work.
    outwaited = f"""
        {PIN}
        import time
        until = time.monotonic() + turn.time_left + 2
        while time.monotonic() < until:
            pass
    """
    starved, sleepy = Author(bare_server, stack, move_ms=2_000), Author(bare_server, stack, move_ms=2_000)
    with Process([sys.executable, "-c", f"{PIN}\nwhile True: pass"], tmp_path / "neighbour.log"):
        assert starved.submit(bot_that(outwaited)).reason == ""
    assert sleepy.submit(bot_that("threading.Event().wait()")).reason == "it ran out of time"
