from types import SimpleNamespace

from rig.waiting import wait_for
from workers.app import SWEEPS
from workers.beat import beat


def test_the_beat_outlives_a_task_that_cannot_be_sent(caplog):
    tried = set()

    def send(name):
        tried.add(name)
        raise RuntimeError

    with beat(SimpleNamespace(send=send)):
        wait_for(lambda: tried == SWEEPS.keys(), "every sweep")
    assert "could not send matchmake" in caplog.text
