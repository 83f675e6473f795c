"""Which referee holds which bot's stream."""

import asyncio
import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

from ladder.bus import PRESENCE_CHANGED, REFEREES, Bus, BusError, Presence, newest_by_route_key
from ladder.clock import FairClock
from referee_service.wakeup import Wakeup

log = logging.getLogger(__name__)

REFRESH_SECONDS = 1.0
SECONDS_A_STREAM = 0.001
#: After a fault of ours, how long bots have to find their way back before their absence counts.
GRACE_SECONDS = 15.0
#: Longer than any open match waits for a bot.
CUT_OFF_SECONDS = 60.0


class Directory:
    def __init__(self, name: str, bus: Bus, clock: FairClock, on_arrival: Callable[[str], None]) -> None:
        """`on_arrival` is given a lobby once its new streams have been announced."""
        self.local: dict[str, Presence] = {}
        self.remote: dict[str, Presence] = {}
        #: By lobby, on all referees: how many streams there are, and how many matches they may play at once.
        self.crowds, self.room = Counter[str](), Counter[str]()
        self.reachable, self.reached_at = True, clock.now()
        self.wakeup = Wakeup()
        self._name, self._bus, self._clock = name, bus, clock
        self._on_arrival = on_arrival
        self._referees: set[str] = set()
        #: The route keys of `local` and of `remote`, by owner.
        self._owned_here, self._owned_there = _by_owner(()), _by_owner(())
        self._changed_lobbies: set[str] = set()
        self._troubled_at = clock.now()
        self._cut_off_until = 0.0

    def find(self, route_key: str) -> Presence | None:
        here, there = self.local.get(route_key), self.remote.get(route_key)
        return there if here is None or (there and there.session > here.session) else here

    def add(self, presence: Presence) -> None:
        self.local[presence.route_key] = presence
        self._owned_here[presence.owner_id].add(presence.route_key)
        self._note_change(presence)

    def remove(self, presence: Presence) -> None:
        if self.local.get(presence.route_key) is presence:
            del self.local[presence.route_key]
            self._owned_here[presence.owner_id].discard(presence.route_key)
            self._note_change(presence)

    def route_keys_of(self, owner_id: int) -> set[str]:
        return self._owned_here[owner_id] | self._owned_there[owner_id]

    def note_trouble(self) -> None:
        self._troubled_at = self._clock.now()

    @property
    def has_peers(self) -> bool:
        """Whether there were other referees when the bus was last reached."""
        return bool(self._referees)

    def note_cut_off(self, is_so: bool) -> None:
        """Say that all the guests have fallen silent together, or that one has come."""
        if self.is_cut_off and not is_so:
            self.note_trouble()  # the others are on their way
        self._cut_off_until = self._clock.now() + CUT_OFF_SECONDS if is_so else 0

    @property
    def is_cut_off(self) -> bool:
        """Whether it is our own link that seems to be down."""
        return self._clock.now() < self._cut_off_until

    @property
    def is_calm(self) -> bool:
        """Whether a bot that is away has only itself to blame."""
        return self._clock.now() - self._troubled_at > GRACE_SECONDS

    async def run(self) -> None:
        while True:
            await self.refresh()
            # A crowd that arrives together is announced together.
            await asyncio.sleep(min(0.02 + SECONDS_A_STREAM * len(self.local), REFRESH_SECONDS / 2))
            await self.wakeup.wait(REFRESH_SECONDS)

    async def refresh(self) -> None:
        changed, self._changed_lobbies = self._changed_lobbies, set()
        try:
            others = await asyncio.to_thread(self._exchange, list(self.local.values()), bool(changed))
        except BusError as error:
            if self.reachable:
                log.warning("%s; bots on other referees wait for it", error)
            self.reachable, self._changed_lobbies = False, self._changed_lobbies | changed
            self.note_trouble()
            return
        if self._referees - others.keys():
            self.note_trouble()
        if not self.reachable:
            log.warning("Redis is back")
        self.reachable, self.reached_at = True, self._clock.now()
        self._referees, self.remote = set(others), newest_by_route_key(others)
        self._owned_there = _by_owner(self.remote.values())
        self.crowds, self.room = Counter(), Counter()
        for presence in (*self.local.values(), *self.remote.values()):
            self.crowds[presence.lobby] += 1
            self.room[presence.lobby] += presence.concurrency
        for lobby in changed:
            self._on_arrival(lobby)

    def _exchange(self, streams: list[Presence], changed: bool) -> dict[str, list[Presence]]:
        self._bus.announce(self._name, streams)
        if changed:
            self._bus.publish(REFEREES, PRESENCE_CHANGED)
        return self._bus.presence(but=self._name)

    def _note_change(self, presence: Presence) -> None:
        self._changed_lobbies.add(presence.lobby)
        self.wakeup.set()


def _by_owner(streams: Iterable[Presence]) -> defaultdict[int, set[str]]:
    route_keys = defaultdict[int, set[str]](set)
    for presence in streams:
        route_keys[presence.owner_id].add(presence.route_key)
    return route_keys
