"""Stands between a referee and a program that has a Play session of its own with us."""

from collections.abc import Callable

from showring.bots import Random
from showring.client.endpoint import Endpoint
from showring.client.stream import BotStream
from showring.games.history import Seen
from showring.protocol.messages import add_seen
from showring.protocol.session import Question, Report, Session, Timing, Verdict
from showring.v1 import play_pb2 as pb


class Bridge(BotStream):
    """The stream to the referee is ours, and carries only answers to open turns."""

    def __init__(self, referee: Endpoint, hello: pb.Hello, timing: Timing, now: Callable[[], float]) -> None:
        super().__init__(referee, hello, Random)
        #: The program's end, for whatever carries it.
        self.session = Session(self._pass_on, timing, now())
        self._now = now
        #: For each (match, seat) in play, its encoded MatchStarted, and the turn that the referee waits on.
        self._started: dict[tuple[int, int], bytes] = {}
        self._open: dict[tuple[int, int], Question] = {}
        #: Kept whole, since the program may open a new stream while ours lives on.
        self._histories: dict[tuple[int, int], list[Seen]] = {}

    def hear(self, event: pb.RefereeEvent) -> None:
        encoded = pb.RefereeMessage(events=[event]).SerializeToString()
        match event.WhichOneof("event"):
            case "turn":
                key = event.turn.match_id, event.turn.seat
                add_seen(history := self._histories.setdefault(key, []), event.turn)
                self._open[key] = Question(
                    *key, event.turn.turn, event.turn.time_left_ms, self._started[key], encoded, tuple(history)
                )
                self._ask(self._open[key])
                return
            case "welcome":
                self.session.welcome(event.welcome)
            case "match_started":
                self._started[event.match_started.match_id, event.match_started.seat] = encoded
            case "match_ended":
                key = event.match_ended.match_id, event.match_ended.seat
                self._started.pop(key, None)
                self._open.pop(key, None)
                self._histories.pop(key, None)
                self.session.forget(*key)
                self.session.tell(encoded)
            case "refusal" | "notice":
                self.session.tell(encoded)
        super().hear(event)

    def _ask(self, question: Question) -> None:
        self.session.ask(question, self._now())

    def _ran_out_of_time(self) -> None:
        """For a subclass that minds."""

    def _pass_on(self, report: Report) -> None:
        match_id, seat, turn = report.match_id, report.seat, report.turn
        if not (question := self._open.pop((match_id, seat), None)):
            return
        is_late = report.verdict is Verdict.TIMED_OUT or report.ms > question.time_left_ms
        if report.verdict is Verdict.ANSWERED and not is_late:
            move = pb.Move(
                match_id=match_id, seat=seat, turn=turn, action=report.action, thought_ms=report.ms, note=report.note
            )
            self._send(pb.BotEvent(move=move))
        else:
            resignation = pb.Resignation(match_id=match_id, seat=seat, turn=turn, out_of_time=is_late, note=report.note)
            self._send(pb.BotEvent(resignation=resignation))
        if is_late:
            self._ran_out_of_time()
