"""All the streams that this referee holds."""

import asyncio
import logging
import resource
from contextlib import suppress
from random import sample
from statistics import median

import msgspec

from ladder import limits
from ladder.bus import Notice
from ladder.clock import FairClock
from ladder.errors import OverLimit
from ladder.store.accounts import accounts
from ladder.store.db.database import Database, DatabaseAway
from referee_service import metrics, periodic
from referee_service.connections.directory import Directory
from referee_service.connections.relay import Notification, Offer
from referee_service.connections.stream import Stream
from showring.protocol.errors import ComeBack, Replaced, Revoked, Silent
from showring.protocol.limits import LAG_MS
from showring.protocol.messages import encode
from showring.v1 import play_pb2 as pb

log = logging.getLogger(__name__)

#: The usual rest between visits to the streams, and the longest.
TIMEKEEPING_SECONDS = 0.1, 0.5
TOKEN_CHECK_SECONDS = 2.0

#: Open files that are kept from bots, for the database, the dashboard and the rest.
SPARE_FILES = 200
#: When all guests fall silent within this long, the fault is taken to be ours.
TOGETHER_SECONDS = 15.0
#: With this many streams, no one owner can slow the median write by reading slowly.
CROWD = 2 * limits.STREAMS_PER_OWNER + 1
#: A turn's way out and its answer's way back must both fit in a move's allowance for lag.
SLOW_WRITE_SECONDS = LAG_MS / 1000 / 4


class Streams:
    def __init__(self, database: Database, directory: Directory, clock: FairClock) -> None:
        self._database, self._directory, self._clock = database, directory, clock
        self._streams: dict[str, Stream] = {}
        #: Why no stream is taken, for now or for good.
        self.refusal: str | None = None
        self._most_streams = resource.getrlimit(resource.RLIMIT_NOFILE)[0] - SPARE_FILES
        self._said_full_until, self._visited_at = 0.0, clock.now()
        #: The streams that dial in from outside, and by owner, when one last fell silent.
        self._guests: set[Stream] = set()
        self._fell_silent_at: dict[int, float] = {}

    def add(self, stream: Stream, *, is_guest: bool) -> None:
        presence = stream.presence
        if self.refusal:
            raise ComeBack(self.refusal)
        self._require_room()
        if (newest := self._directory.find(presence.route_key)) and newest.session > presence.session:
            raise Replaced()
        if (
            is_guest
            and len(self._directory.route_keys_of(presence.owner_id) - {presence.route_key}) >= limits.STREAMS_PER_OWNER
        ):
            raise OverLimit(f"an account may have {limits.STREAMS_PER_OWNER} bots connected at once")
        if older := self._streams.get(presence.route_key):
            older.close(Replaced())
        self._streams[presence.route_key] = stream
        self._directory.add(presence)
        if is_guest:
            self._guests.add(stream)
            self._directory.note_cut_off(False)
        metrics.STREAMS.set(len(self._streams))

    def remove(self, stream: Stream) -> None:
        stream.close(ComeBack("the stream has ended"))
        if self._streams.get(stream.presence.route_key) is stream:
            del self._streams[stream.presence.route_key]
        self._directory.remove(stream.presence)
        if stream in self._guests:
            self._guests.remove(stream)
            if isinstance(stream.closed.result(), Silent):
                self._note_silence(stream.presence.owner_id)
        metrics.STREAMS.set(len(self._streams))

    def deliver(self, message: Offer | Notification) -> None:
        if stream := self._streams.get(message.route_key):
            if isinstance(message, Offer):
                stream.offer(message)
            else:
                stream.tell(message)

    def pass_on(self, packed: bytes) -> None:
        notice = msgspec.msgpack.decode(packed, type=Notice)
        event, bot_ids = encode(notice=pb.Notice(text=notice.text)), set(notice.bot_ids)
        for stream in self._streams.values():
            if stream.presence.bot_id in bot_ids:
                stream.session.tell(event)

    def send_away(self, why: str) -> None:
        """End every stream, and take none until `refusal` is cleared."""
        self.refusal = why
        for stream in list(self._streams.values()):
            stream.close(ComeBack(why))
            self.remove(stream)

    async def keep_time(self) -> None:
        def all_doze() -> bool:
            return all(stream.session.is_dozing for stream in self._streams.values())

        await periodic.repeat(self._visit_streams, *TIMEKEEPING_SECONDS, all_doze)

    async def check_tokens(self) -> None:
        while True:
            await asyncio.sleep(TOKEN_CHECK_SECONDS)
            if tokens := {stream: stream.token_id for stream in self._streams.values() if stream.token_id}:
                with suppress(DatabaseAway):
                    lapsed = await asyncio.to_thread(self._lapsed, set(tokens.values()))
                    for stream, token_id in tokens.items():
                        if token_id in lapsed:
                            stream.close(Revoked("the token has been revoked, or its account banned"))

    def _require_room(self) -> None:
        if len(self._streams) >= self._most_streams:
            if self._clock.now() >= self._said_full_until:
                log.warning(
                    "bots are turned away, since the limit on open files leaves room for %d", self._most_streams
                )
                self._said_full_until = self._clock.now() + 60
            raise ComeBack("this referee is full")

    def _note_silence(self, owner: int) -> None:
        now = self._clock.now()
        self._fell_silent_at[owner] = now
        if not self._guests:
            together = sum(now - moment < TOGETHER_SECONDS for moment in self._fell_silent_at.values())
            self._directory.note_cut_off(together > 1)
            self._fell_silent_at.clear()

    def _visit_streams(self) -> None:
        before, now = self._visited_at, self._clock.now()
        self._visited_at = now
        if self._is_behind():
            self._directory.note_trouble()
            metrics.BEHIND_SECONDS.inc(now - before)
            for stream in self._streams.values():
                stream.session.excuse(now - before, now)
        for route_key, stream in self._streams.items():
            stream.keep_time(now)
            if self._directory.find(route_key) is not stream.presence:
                stream.close(Replaced())

    def _is_behind(self) -> bool:
        """Whether messages are queueing inside gRPC, which the fair clock can't see. Answers then wait there too."""
        if len(streams := list(self._streams.values())) < CROWD:
            return False
        return median(stream.session.write_seconds for stream in sample(streams, CROWD)) > SLOW_WRITE_SECONDS

    def _lapsed(self, token_ids: set[int]) -> set[int]:
        with self._database.read() as connection:
            return accounts.lapsed_tokens(connection, token_ids)
