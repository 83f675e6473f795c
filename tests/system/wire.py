"""A bot that a test works by hand, event by event."""

import queue
import secrets
from collections import deque
from concurrent.futures import ThreadPoolExecutor

import grpc

from rig.waiting import wait_for
from showring.protocol.limits import HEARTBEAT_SECONDS
from showring.v1 import admin_pb2, games_pb2
from showring.v1 import play_pb2 as pb
from showring.v1.play_pb2_grpc import RefereeStub


class Wire:
    def __init__(self, address, token, name="bot", game="plant", **hello):
        #: Every message received, as it came.
        self.received = []
        self.token, self.name = token, None
        self._outbox, self._inbox = queue.SimpleQueue(), deque()
        self._channel = grpc.insecure_channel(address, [("grpc.use_local_subchannel_pool", 1)])
        metadata = [("authorization", f"Bearer {token}")]
        self._call = RefereeStub(self._channel).Play(iter(self._outbox.get, None), metadata=metadata, timeout=240)
        self.send(hello=pb.Hello(game=game, name=name, **hello))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self._call.cancel()
        self._outbox.put(None)
        self._channel.close()

    def send(self, *events, **event):
        self._outbox.put(pb.BotMessage(events=[*events, *([pb.BotEvent(**event)] if event else [])]))

    def move(self, turn, action=None):
        self.send(move=move(turn, action))

    def next(self):
        """The next event, as (kind, event). The referee's heartbeats make sure that one comes."""
        while not self._inbox:
            self.received.append(next(self._call))
            self._inbox.extend(self.received[-1].events)
        event = self._inbox.popleft()
        self.name = event.welcome.bot or self.name
        return event.WhichOneof("event"), getattr(event, event.WhichOneof("event"))

    def expect(self, wanted, seconds=60):
        """The next event of this kind, passing over others."""
        beats = 0
        while beats * HEARTBEAT_SECONDS < seconds:
            kind, event = self.next()
            if kind == wanted:
                return event
            beats += kind == "heartbeat"
        raise TimeoutError(f"no {wanted} came")

    def play_out(self):
        """Take the first legal action until a match ends."""
        while True:
            kind, event = self.next()
            if kind == "turn":
                self.move(event)
            elif kind == "match_ended":
                return event

    def ending(self):
        """The status and the message with which the referee ends the stream."""
        try:
            self.expect("nothing")
        except grpc.RpcError as error:
            return error.code(), error.details()


def move(turn, action=None):
    action = turn.legal_actions[0] if action is None else action
    return pb.Move(match_id=turn.match_id, seat=turn.seat, turn=turn.turn, action=action)


def create_ladder(server, name, game="plant", seats=0, move_ms=60_000, bank_ms=0, shared_owners=False):
    setup = games_pb2.Setup(game=game, seats=seats, clock=games_pb2.Clock(move_ms=move_ms, bank_ms=bank_ms))
    with server.calls(server.admin_token) as calls:
        calls.admin.CreateLadder(admin_pb2.CreateLadderRequest(name=name, setup=setup, shared_owners=shared_owners))
    return name


def seat_bots(server, stack, ladder, count=2, game="plant", addresses=None, **hello):
    """Connect a bot for each of several new owners, and return them once they are welcome."""
    bots = []
    for address in addresses or [server.address] * count:
        token = server.sign_up(f"owner-{secrets.token_hex(4)}")
        bots.append(stack.enter_context(Wire(address, token, game=game, ladder=ladder, **hello)))
        bots[-1].expect("welcome")
    return bots


def first_turn(server, bots, ladder):
    """The bots of a two-seat Plant match in the order in which they move, and the first one's turn."""
    with server.calls() as calls:
        (match,) = wait_for(lambda: calls.matches(ladder, 1), "a match")
    first, second = sorted(bots, key=lambda bot: bot.name != match.players[1])
    return first, second, first.expect("turn")


def play_out(*bots):
    """Play each bot in a thread until its match ends, and return the endings."""
    with ThreadPoolExecutor(len(bots)) as pool:
        return list(pool.map(Wire.play_out, bots))
