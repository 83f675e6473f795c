import sys
from itertools import count

import pytest

from launcher.stopping import Stopping


@pytest.mark.timeout(60)
@pytest.mark.parametrize("step", range(12))
def test_a_handler_may_set_it_at_any_step_of_a_wait(step):
    """A trace function runs between the steps of the waiting thread, as a signal's handler does."""
    stopping, steps = Stopping(), count()

    def interrupt(frame, event, argument):
        if next(steps) == step:
            stopping.set()
        return interrupt

    earlier = sys.gettrace()
    sys.settrace(interrupt)
    try:
        assert stopping.wait()
    finally:
        sys.settrace(earlier)


def test_a_wait_may_run_out():
    assert not Stopping().wait(0.01)
