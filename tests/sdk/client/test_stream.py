import asyncio
import socket

import pytest

from showring.bots import Greedy
from showring.client import stream
from showring.client.endpoint import Endpoint, ServerError
from showring.v1 import play_pb2 as pb


@pytest.mark.parametrize(("referees", "patience"), [(1, [1, 2, 3, 4, 4]), (2, [1, 1, 2, 2, 3, 3, 4, 4, 4, 4])])
def test_each_round_of_silent_referees_is_given_longer(monkeypatch, referees, patience):
    given = []

    class Hasty(stream.BotStream):
        async def _beat(self):
            given.append(self._beats_left / stream.UNWELCOMED_BEATS)

    monkeypatch.setattr(stream, "LONGEST_WAIT", 0)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        endpoint = Endpoint(",".join([f"127.0.0.1:{silent.getsockname()[1]}"] * referees), "token", None)

        async def play():
            await Hasty(endpoint, pb.Hello(game="plant"), Greedy).run()

        with pytest.raises(ServerError, match="does not answer"):
            asyncio.run(play())
    assert given == patience
