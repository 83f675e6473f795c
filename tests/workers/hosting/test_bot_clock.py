import pytest

from workers.hosting.bot_clock import BotClock, ThreadTimes


@pytest.mark.parametrize(
    ("threads", "charged"),
    [
        pytest.param([(0.5, 3.5)], 0.5, id="denied a core"),
        pytest.param([(0, 0)], 4, id="sleeps"),
        pytest.param([(4, 0)], 4, id="spins"),
        pytest.param([(1, 1)], 3, id="thinks, waits and sleeps"),
        pytest.param([(0.5, 3.5)] * 8, 4, id="spins on threads that wait on each other"),
        pytest.param([(4, 0)] * 2, 4, id="spins on two cores"),
    ],
)
def test_what_a_turn_of_four_seconds_costs(threads, charged):
    moment, earlier = 0.0, {"0": ThreadTimes(7, 50)}
    clock = BotClock(lambda: moment)
    moment, clock.read_threads = 100.0, lambda: earlier
    clock.begin_turn()
    asked = clock.now()
    later = {
        str(n): ThreadTimes(running + 7 * (n == 0), waiting + 50 * (n == 0))
        for n, (running, waiting) in enumerate(threads)
    }
    moment, clock.read_threads = 104.0, lambda: later
    assert clock.now() - asked == pytest.approx(charged)
