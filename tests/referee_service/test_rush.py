from types import SimpleNamespace

from referee_service.rpc.rush import MOST_EXCUSED_SECONDS, Rush


def waits(moments):
    """Each call is seen at a moment by the date, and one by the clock that stops when the server does."""
    fair = SimpleNamespace(now=0)
    rush = Rush(lambda: fair.now)
    return [rush.note(seen_at) for seen_at, fair.now in moments]


def test_a_call_may_have_waited_since_its_run_of_calls_began():
    assert waits((each, each) for each in (100, 100.25, 100.5, 102, 102.5)) == [0, 0.25, 0.5, 0, 0.5]


def test_a_stall_of_the_servers_breaks_no_run_and_there_is_a_limit():
    assert waits([(100, 0), (104, 0.1), (200, 0.2)]) == [0, 4, MOST_EXCUSED_SECONDS]
