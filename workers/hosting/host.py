"""The host role: it holds a lease, and runs the versions whose slots it takes."""

import logging
import secrets
import socket
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from time import monotonic

from prometheus_client import Counter, Gauge

from ladder.store.db.database import DatabaseAway
from ladder.store.hosting import hosts, offers, uploads
from showring.errors import ShowringError
from workers.hosting import placing, priority, sandbox, toolchains
from workers.hosting.hosted_run import HostConfig, HostedRun
from workers.hosting.limits import HostFault

log = logging.getLogger(__name__)

RENEW_SECONDS = 2
#: Until the first upload a lease is this much longer, so that an idle server hardly writes.
IDLE_SECONDS = 30
PROBE_AGAIN_SECONDS = 10
#: After a fault of ours a slot is held this long, so that a lasting fault doesn't spin.
SETBACK_SECONDS = 2

RUNNING = Gauge("showring_hosted_bots", "Uploaded bots that this host is running", multiprocess_mode="livesum")
FAULTS = Counter("showring_host_faults_total", "Times that a host could not start a bot, or keep it running")


class Host:
    def __init__(self, config: HostConfig, capacity: int) -> None:
        self._stopping = threading.Event()
        self._name = f"{socket.gethostname()}-{secrets.token_hex(4)}"
        self._config, self._database = config, config.database
        self._capacity = capacity
        #: Held while the running versions, or the database's record of them, change.
        self._lock = threading.Lock()
        self._running: set[int] = set()
        self._problem: str | None = None
        self._probed_at = 0.0
        self._offer = toolchains.find()

    @contextmanager
    def leased(self, worker: AbstractContextManager[object]) -> Iterator[None]:
        """`worker` calls `keep`. It is started once there is an upload, so that a server with none pays nothing."""
        priority.divide_cgroup()
        self._probe()
        self._renew()
        thread = threading.Thread(target=self._attend, args=(worker,), name="host", daemon=True)
        thread.start()
        try:
            yield
        finally:
            self._stopping.set()
            thread.join()
            with suppress(DatabaseAway), self._lock, self._database.write() as connection:
                hosts.leave(connection, self._name)

    def keep(self, version_id: int) -> bool:
        """The one long task. It may be delivered twice or to a full host, and then returns False at once."""
        if not (token := self._take_slot(version_id)):
            return False
        try:
            with RUNNING.track_inprogress():
                HostedRun(self._config, self._name, version_id, token).run(self._stopping)
        except (HostFault, OSError, ShowringError) as fault:
            self._recover(version_id, fault)
        finally:
            with self._lock:
                self._running.remove(version_id)
            self._renew()
        return True

    def _take_slot(self, version_id: int) -> str | None:
        with suppress(DatabaseAway), self._lock:
            if not (self._problem or version_id in self._running or len(self._running) >= self._capacity):
                with self._database.write() as connection:
                    token = hosts.take_slot(connection, self._name, version_id)
                if token:
                    self._running.add(version_id)
                return token
        return None

    def _recover(self, version_id: int, fault: Exception) -> None:
        """A match under way waits for the bot's next start; the referee voids it if that takes too long."""
        FAULTS.inc()
        log.warning("could not keep version %d running: %s", version_id, fault)
        self._probe()
        with suppress(DatabaseAway), self._database.write() as connection:
            placing.void_queued(connection, version_id, f"the server could not start a bot: {fault}")
        self._stopping.wait(SETBACK_SECONDS)

    def _probe(self) -> None:
        problem, self._probed_at = sandbox.probe(self._config.limits, self._config.private), monotonic()
        if problem and problem != self._problem:
            log.warning("uploaded bots can't run here: %s", problem)
        self._problem = problem

    def _attend(self, worker: AbstractContextManager[object]) -> None:
        threading.Thread(target=self._ask_versions, name="toolchains", daemon=True).start()
        with ExitStack() as stack:
            working, said, idle_until = False, None, 0.0
            while not self._stopping.is_set():
                if not working and (working := self._has_uploads()):
                    stack.enter_context(worker)
                self._stopping.wait(RENEW_SECONDS)
                if self._problem and monotonic() - self._probed_at > PROBE_AGAIN_SECONDS:
                    self._probe()
                if working:
                    self._renew()
                elif (facts := (self._problem, self._offer)) != said or monotonic() > idle_until:
                    said, idle_until = facts if self._renew(IDLE_SECONDS) else None, monotonic() + IDLE_SECONDS

    def _ask_versions(self) -> None:
        self._offer = toolchains.with_versions(self._offer)

    def _has_uploads(self) -> bool:
        with suppress(DatabaseAway), self._database.read() as connection:
            return uploads.exist(connection)
        return False

    def _renew(self, ahead: float = 0) -> bool:
        """Return whether it was stored."""
        with suppress(DatabaseAway), self._lock:
            if not self._stopping.is_set():
                with self._database.write() as connection:
                    hosts.renew(connection, self._name, self._capacity, self._problem, self._running, ahead)
                    offers.publish(connection, self._name, self._offer)
                return True
        return False
