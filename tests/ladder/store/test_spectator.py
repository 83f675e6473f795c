"""What a watcher is told of a move whose parts are secret."""

import pytest

from ladder.store.matches.spectator import Spectator
from tests.dashboard.playing import Playing


@pytest.mark.parametrize("handfuls", [1, 2, 3])
def test_a_live_frame_doesnt_count_the_handfuls_of_a_planting(database, handfuls):
    playing = Playing.of(database, "reap-what-you-sow")
    match, watcher, poller = playing.match, Spectator(playing.id), Spectator(playing.id)

    def send(action):
        assert match.answer(match.waiting[0], action, 0) is None
        playing.move(0)
        with database.read() as connection:
            return [frame.moves for frame in watcher.catch_up(connection)], poller.latest(connection).moves

    for _ in range(10):
        send("collect bag bag")
    for _ in range(handfuls):
        assert send(f"plant 1 {next(iter(match.state.view(0)['hand']))} a1") == ([], 10)
    assert send("done") == ([11], 11)

    playing.forfeit_all()
    with database.read() as connection:
        assert watcher.catch_up(connection)[-1].moves == len(match.moves)
