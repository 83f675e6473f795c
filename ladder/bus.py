"""What the server's parts tell each other beside the database: who is connected, and when to look again.

Nothing here is the truth. Any message may be lost, and a periodic sweep makes up for it.
"""

import logging
import threading
import time
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager

import msgspec
import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from ladder.errors import Outage

log = logging.getLogger(__name__)

PRESENCE_SECONDS = 5
#: The channel that every referee hears, and what is said on it.
REFEREES = "referees"
MATCHES_QUEUED, PRESENCE_CHANGED, PERSON_ACTED = b"queued", b"presence", b"person"
#: The channel for a `Notice`, in MessagePack.
NOTICES = "notices"

Listeners = Mapping[str, Callable[[bytes], None]]


class BusError(Outage):
    """The bus is away for now."""


class Presence(msgspec.Struct, frozen=True, array_like=True):
    """One open stream. Of two with the same route key, the higher `session` is the newer."""

    route_key: str
    session: int
    referee: str
    owner_id: int
    bot_id: int
    version_id: int
    concurrency: int
    #: See `lobby_of`. It is empty for a stream that waits for no match, such as a hosted bot's.
    lobby: str = ""


_streams = msgspec.msgpack.Decoder(list[Presence])


class Notice(msgspec.Struct):
    """News for the authors of these bots, passed on to those that are connected."""

    bot_ids: list[int]
    text: str


def route_key_of(bot_id: int, version_id: int, *, hosted: bool) -> str:
    """Where a seat's turns go. Each hosted version runs by itself; a dial-in bot has one stream for all."""
    return f"version:{version_id}" if hosted else f"bot:{bot_id}"


def lobby_of(game: str, ladder: str, *, house: bool) -> str:
    """Where a bot waits for its matches: a guest on its ladder, and a house bot for all the ladders of its game."""
    return f"house {game}" if house else ladder


def is_ladder(lobby: str) -> bool:
    return bool(lobby) and " " not in lobby


def newest_by_route_key(by_referee: Mapping[str, Sequence[Presence]]) -> dict[str, Presence]:
    everyone = (presence for streams in by_referee.values() for presence in streams)
    return {presence.route_key: presence for presence in sorted(everyone, key=lambda presence: presence.session)}


def _by_lobby(streams: Iterable[Presence]) -> dict[str, list[Presence]]:
    """The nameless lobby is always there, since Redis keeps no empty hash."""
    lobbies = defaultdict[str, list[Presence]](list, {"": []})
    for presence in streams:
        lobbies[presence.lobby].append(presence)
    return dict(lobbies)


class Bus(ABC):
    @abstractmethod
    def announce(self, referee: str, streams: Sequence[Presence]) -> None:
        """Say that a referee lives and holds these streams. It must say so again within `PRESENCE_SECONDS`."""

    @abstractmethod
    def presence(self, lobbies: Collection[str] | None = None, but: str = "") -> dict[str, list[Presence]]:
        """The streams of each live referee but one: all of them, or those in some lobbies."""

    @abstractmethod
    def lobbies(self) -> set[str]:
        """Those that have a stream."""

    @abstractmethod
    def publish(self, channel: str, message: bytes) -> None: ...

    @abstractmethod
    def listening(self, listeners: Listeners) -> AbstractContextManager[None]:
        """Call each channel's listener, from another thread, while the block runs."""

    @abstractmethod
    def raise_flag(self, name: str, seconds: float) -> bool:
        """Raise a flag for a while. False if it is up already."""

    @abstractmethod
    def lower_flag(self, name: str) -> bool:
        """Return whether it was up."""

    @abstractmethod
    def time(self) -> float:
        """Seconds, on a clock that all who share the bus share."""


class LocalBus(Bus):
    """For a server that is one process."""

    def __init__(self) -> None:
        #: By referee and lobby.
        self._streams: dict[str, dict[str, list[Presence]]] = {}
        self._listeners: Listeners = {}
        self._flags: dict[str, float] = {}

    def announce(self, referee: str, streams: Sequence[Presence]) -> None:
        self._streams = {**self._streams, referee: _by_lobby(streams)}

    def presence(self, lobbies: Collection[str] | None = None, but: str = "") -> dict[str, list[Presence]]:
        return {
            referee: [presence for lobby in (own if lobbies is None else lobbies) for presence in own.get(lobby, ())]
            for referee, own in self._streams.items()
            if referee != but
        }

    def lobbies(self) -> set[str]:
        return set[str]().union(*self._streams.values())

    def publish(self, channel: str, message: bytes) -> None:
        if listener := self._listeners.get(channel):
            listener(message)

    @contextmanager
    def listening(self, listeners: Listeners) -> Iterator[None]:
        self._listeners = listeners
        try:
            yield
        finally:
            self._listeners = {}

    def raise_flag(self, name: str, seconds: float) -> bool:
        if self._flags.get(name, 0) > time.monotonic():
            return False
        self._flags[name] = time.monotonic() + seconds
        return True

    def lower_flag(self, name: str) -> bool:
        return self._flags.pop(name, 0) > time.monotonic()

    def time(self) -> float:
        return time.monotonic()


def _texts(names: Iterable[bytes | str]) -> set[str]:
    return {name.decode() if isinstance(name, bytes) else name for name in names}


class RedisBus(Bus):
    _TIMEOUT_SECONDS = 2
    _REFEREE_NAMES, _LOBBIES = "showring:referees", "showring:lobbies:{}"

    def __init__(self, url: str) -> None:
        self._redis = redis.Redis.from_url(
            url,
            socket_timeout=self._TIMEOUT_SECONDS,
            socket_connect_timeout=self._TIMEOUT_SECONDS,
            retry=Retry(NoBackoff(), 1),
        )
        # Unlike keys, channels are shared by all the numbered databases of one Redis.
        self._channel_prefix = f"showring:{self._redis.get_connection_kwargs().get('db', 0)}:"

    def announce(self, referee: str, streams: Sequence[Presence]) -> None:
        key = self._LOBBIES.format(referee)
        with self._reached() as client, client.pipeline() as pipeline:
            pipeline.delete(key)
            pipeline.hset(key, mapping={name: msgspec.msgpack.encode(own) for name, own in _by_lobby(streams).items()})
            pipeline.expire(key, PRESENCE_SECONDS)
            pipeline.sadd(self._REFEREE_NAMES, referee)
            pipeline.execute()

    def presence(self, lobbies: Collection[str] | None = None, but: str = "") -> dict[str, list[Presence]]:
        found = {}
        with self._reached() as client:
            for referee in _texts(client.smembers(self._REFEREE_NAMES)) - {but}:
                key = self._LOBBIES.format(referee)
                with client.pipeline() as pipeline:
                    pipeline.exists(key)
                    if lobbies is None:
                        pipeline.hvals(key)
                    else:
                        pipeline.hmget(key, list(lobbies))
                    is_alive, packed = pipeline.execute()
                if is_alive:
                    found[referee] = [presence for own in packed if own for presence in _streams.decode(own)]
                else:
                    client.srem(self._REFEREE_NAMES, referee)
        return found

    def lobbies(self) -> set[str]:
        with self._reached() as client:
            referees = _texts(client.smembers(self._REFEREE_NAMES))
            return _texts(lobby for referee in referees for lobby in client.hkeys(self._LOBBIES.format(referee)))

    def publish(self, channel: str, message: bytes) -> None:
        with self._reached() as client:
            client.publish(self._channel_prefix + channel, message)

    @contextmanager
    def listening(self, listeners: Listeners) -> Iterator[None]:
        stop = threading.Event()
        by_channel = {(self._channel_prefix + channel).encode(): listener for channel, listener in listeners.items()}
        thread = threading.Thread(target=self._listen, args=(by_channel, stop), name="bus", daemon=True)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join(self._TIMEOUT_SECONDS)

    def raise_flag(self, name: str, seconds: float) -> bool:
        with self._reached() as client:
            return bool(client.set(f"showring:flag:{name}", 1, nx=True, px=int(seconds * 1000)))

    def lower_flag(self, name: str) -> bool:
        with self._reached() as client:
            return bool(client.delete(f"showring:flag:{name}"))

    def time(self) -> float:
        with self._reached() as client:
            seconds, microseconds = client.time()
        return float(seconds + microseconds / 1e6)

    def backlog(self, queue: str) -> int:
        """How many tasks wait in one of Celery's queues."""
        with self._reached() as client:
            return int(client.llen(queue))

    def _listen(self, listeners: Mapping[bytes, Callable[[bytes], None]], stop: threading.Event) -> None:
        while not stop.is_set():
            try:
                with self._reached() as client, client.pubsub() as subscription:
                    subscription.subscribe(*listeners)
                    quiet_since = time.monotonic()
                    while not stop.is_set():
                        if message := subscription.get_message(timeout=0.25):
                            quiet_since = time.monotonic()
                            if message["type"] == "message":
                                listeners[message["channel"]](message["data"])
                        elif (quiet := time.monotonic() - quiet_since) > PRESENCE_SECONDS:
                            break  # not even an answer to a ping: the connection is dead
                        elif quiet > 1:
                            subscription.ping()
            except BusError as error:
                log.debug("subscribing again: %s", error)
                stop.wait(0.25)

    @contextmanager
    def _reached(self) -> Iterator[redis.Redis]:
        try:
            yield self._redis
        except redis.RedisError as error:
            self._redis.connection_pool.disconnect(inuse_connections=False)  # or each would cost a timeout of its own
            raise BusError(f"can't reach Redis: {error}") from error
