"""A person's end of a Play session: it gathers the seat's turns as a bot's client would, and hands in the answers."""

from referee_service.connections.stream import Stream
from showring.games.history import Seen
from showring.protocol.messages import add_seen, set_seen
from showring.v1 import play_pb2 as pb


class Person:
    def __init__(self, stream: Stream) -> None:
        self.stream = stream
        #: The latest, as `casual.ask` takes it.
        self.turn = pb.Turn()
        self.is_turn_stored = True
        self._history: list[Seen] = []

    def listen(self, now: float) -> None:
        while message := self.stream.session.take_output(now):
            for event in pb.RefereeMessage.FromString(message).events:
                if event.HasField("turn"):
                    add_seen(self._history, event.turn)
                    first_asked = self.turn if self.turn.turn == event.turn.turn else event.turn
                    set_seen(event.turn, first_asked.seen_from, self._history)
                    self.turn, self.is_turn_stored = event.turn, False

    def answer(self, number: int, action: str, now: float) -> None:
        if number == self.turn.turn and self.stream.session.is_open(self.turn):
            move = pb.Move(match_id=self.turn.match_id, seat=self.turn.seat, turn=number, action=action)
            self.stream.session.receive(pb.BotMessage(events=[pb.BotEvent(move=move)]), now)
