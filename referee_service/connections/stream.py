"""One bot's open stream: a Play session whose turns come over the relay, and whose reports go back."""

import asyncio

from ladder.bus import Presence
from ladder.clock import FairClock
from referee_service.connections.relay import Notification, Offer, Relay
from showring.protocol.errors import StreamError
from showring.protocol.session import Report, Session, Timing


class Stream:
    def __init__(
        self, presence: Presence, token_id: int | None, timing: Timing, clock: FairClock, relay: Relay
    ) -> None:
        #: A person's stream has no token.
        self.presence, self.token_id = presence, token_id
        self.session = Session(self._send_back, timing, clock.now())
        #: Done, with the reason, once the referee has ended the stream.
        self.closed: asyncio.Future[StreamError] = asyncio.get_running_loop().create_future()
        self._clock, self._relay = clock, relay
        #: The latest offer for each (match, seat).
        self._offers: dict[tuple[int, int], Offer] = {}

    def offer(self, offer: Offer) -> None:
        key = offer.question.match_id, offer.question.seat
        known = self._offers.get(key)
        is_stale = known and (offer.claims, offer.question.turn) < (known.claims, known.question.turn)
        if not (is_stale or self.closed.done()):
            self._offers[key] = offer
            self.session.ask(offer.question, self._clock.now())

    def tell(self, notification: Notification) -> None:
        if notification.last:
            self._offers.pop((notification.match_id, notification.seat), None)
            self.session.forget(notification.match_id, notification.seat)
        self.session.tell(notification.event)

    def keep_time(self, now: float) -> None:
        try:
            self.session.keep_time(now)
            self.session.require_signs_of_life(now)
        except StreamError as error:
            self.close(error)

    def close(self, reason: StreamError) -> None:
        """End the stream, and stop its clocks."""
        if not self.closed.done():
            self.closed.set_result(reason)
            self.session.interrupt(self._clock.now())

    def _send_back(self, report: Report) -> None:
        self._relay.send(self._offers[report.match_id, report.seat].referee, report)
