import asyncio
from contextlib import closing

from showring import Bot
from showring.client.player import Player
from showring.v1 import games_pb2
from showring.v1 import play_pb2 as pb


class First(Bot):
    def act(self, turn):
        return turn.legal_actions[0]


def seated_and_asked(player, match_id):
    started = pb.MatchStarted(match_id=match_id, setup=games_pb2.Setup(game="plant"))
    player.handle(pb.RefereeEvent(match_started=started))
    player.handle(pb.RefereeEvent(turn=pb.Turn(match_id=match_id, turn=1, legal_actions=["farm a1"])))


def test_an_answer_waits_until_a_new_stream_has_asked_for_it():
    async def play():
        sent = asyncio.Queue()
        with closing(Player(First, sent.put_nowait)) as player:
            seated_and_asked(player, 1)
            player.note_new_stream()
            while player._seats[1, 0].answer is None:
                await asyncio.sleep(0)
            assert sent.empty()
            seated_and_asked(player, 1)
            assert sent.get_nowait().move.action == "farm a1"

    asyncio.run(play())
