"""Starts the roles that the settings ask for. With or without Postgres and Redis, they are the same parts."""

import logging
import os
import threading
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from fastapi import FastAPI
from prometheus_client import (
    GC_COLLECTOR,
    PLATFORM_COLLECTOR,
    PROCESS_COLLECTOR,
    REGISTRY,
    CollectorRegistry,
    ProcessCollector,
    multiprocess,
)

from dashboard.app import dashboard_app, monitoring_app
from dashboard.ladder_metrics import PresenceMetrics, StoreMetrics
from dashboard.probes import probes
from dashboard.site import Site
from ladder import installed_games
from ladder.store.accounts import accounts
from launcher import bootstrap, house, tls
from launcher.addresses import Address
from launcher.backend_checks import BackendChecks
from launcher.children import child
from launcher.roles import ServerRole
from launcher.settings import Settings
from launcher.stopping import Stopping
from launcher.threads import refereeing, serving_web
from referee_service.referee import Backends, Referee
from referee_service.server import ListenConfig, RefereeServer
from showring.client.endpoint import Endpoint
from workers.app import HOST_QUEUE, Tasks
from workers.beat import beat
from workers.context import Context
from workers.hosting.host import Host
from workers.hosting.hosted_run import HostConfig
from workers.thread_tasks import ThreadTasks

log = logging.getLogger(__name__)

# All our metrics begin with showring_, and the library's own don't.
for _collector in (GC_COLLECTOR, PLATFORM_COLLECTOR, PROCESS_COLLECTOR):
    REGISTRY.unregister(_collector)


class Server:
    """Whatever it starts is stopped, in reverse order, when the stack closes."""

    def __init__(self, settings: Settings, stack: ExitStack, scratch: Path) -> None:
        self.settings = settings
        self.stopping = Stopping()
        self.failed = False
        #: Where bots and browsers reach it, if it has those roles.
        self.bots_address: str | None = None
        self.web_address: str | None = None
        #: What this process does on its main thread until it is told to stop.
        self.main_work: Callable[[], object] = self.stopping.wait
        self._stack = stack
        self._listening: Address | None = None
        self._serving: Address | None = None
        self._scratch = scratch
        self._socket = scratch / "referee.sock"
        self._bus = bootstrap.open_bus(settings)
        self._database = stack.enter_context(bootstrap.open_database(settings))
        context = Context(self._database, self._bus, settings.pace, settings.elo_k, settings.exhibition)
        self._tasks: Tasks
        if settings.redis:
            from workers.celery_tasks import CeleryTasks  # slow to import, and a server with no Redis never needs it

            self._tasks = CeleryTasks(context, settings.redis)
            if settings.role is ServerRole.WORKER:
                self.main_work = self._tasks.work_until_stopped
        else:
            self._tasks = ThreadTasks(context)
        self._started = threading.Event()
        self._referee: Referee | None = None
        self._backends = BackendChecks(self._database, self._bus)
        self._checks = {
            "start-up": self._started.is_set,
            "backends": lambda: all(self._backends.working().values()),
            "referee": lambda: self._referee is None or self._referee.is_ready,
        }

    def start(self) -> None:
        starters = {
            ServerRole.DASHBOARD: self._start_dashboard,
            ServerRole.HOST: self._start_host,
            ServerRole.REFEREE: self._start_referee,
            ServerRole.WORKER: self._start_worker,
            ServerRole.SCHEDULER: self._start_scheduler,
            ServerRole.HOUSE: self._start_house,
        }
        if self.settings.metrics:
            self._start_web(
                monitoring_app(probes(_registry(self._backends), self._checks)), self.settings.metrics, "--metrics"
            )
        for role, start in starters.items():
            if self.settings.role in (None, role):
                start()
        self._started.set()

    @property
    def own_referee(self) -> Endpoint:
        """How the server's own bots reach a referee."""
        if self.settings.role is None:
            return Endpoint(f"unix:{self._socket}")
        return Endpoint(
            self.settings.referee or str(Address.parse(self.settings.listen).from_here), tls_ca=self.settings.tls_ca
        )

    def _start_dashboard(self) -> None:
        settings = self.settings
        of_the_store = StoreMetrics(self._database, private_server=settings.private)
        self._backends.readers.update(database=of_the_store, bus=PresenceMetrics(self._bus))
        site = Site(
            self._database,
            self._bus,
            self._advertised_address,
            settings.open_signup,
            browser_signup=settings.browser_signup,
            read_only=settings.read_only,
            url=settings.dashboard_url,
            upload_limits=settings.upload_limits,
            openid=settings.openid,
            private=settings.private,
        )
        app = dashboard_app(probes(_registry(self._backends), self._checks), site)
        self._serving = self._start_web(app, settings.web, "--web")
        self.web_address = f"http://{self._serving.from_here}"

    def _start_referee(self) -> None:
        settings, address = self.settings, Address.parse(self.settings.listen)
        backends = Backends(self._database, self._bus, self._tasks.nudge, alone=not settings.redis)
        config = ListenConfig(
            settings.listen,
            settings.open_signup,
            tls.key_and_certificate(settings),
            None if settings.role else self._socket,
            settings.trusted_proxies,
            settings.upload_limits,
            None if settings.read_only else settings.dashboard_url or (self._serving and f"http://{self._serving}"),
            settings.private,
        )
        server = RefereeServer(backends, config)
        port = self._stack.enter_context(refereeing(server, self._fail))
        self._referee = server.referee
        self._listening = address._replace(port=port)
        self.bots_address = f"{'https://' if settings.tls_cert else ''}{self._listening.from_here}"

    def _start_worker(self) -> None:
        if not self.settings.redis:
            self._stack.enter_context(self._tasks.working())
        elif self.settings.role is None:
            self._start_child(ServerRole.WORKER)

    def _start_host(self) -> None:
        settings = self.settings
        limits, private, for_bundles = settings.bot_limits, (settings.data,), settings.upload_limits.bundle
        config = HostConfig(self._database, self.own_referee, limits, self._scratch, private, for_bundles)
        host = Host(config, settings.host_capacity)
        self._tasks.host_with(host.keep)
        # Threads are enough, since each only waits on a child process. The spare one turns away what doesn't fit.
        worker = self._tasks.working(HOST_QUEUE, settings.host_capacity + 1)
        self._stack.enter_context(host.leased(worker))

    def _start_scheduler(self) -> None:
        self._stack.enter_context(beat(self._tasks))

    def _start_house(self) -> None:
        if self.settings.no_house:
            return
        with self._database.write() as connection:
            token = accounts.rotate_token(connection, accounts.find(connection, accounts.Role.HOUSE))
        referee = self.own_referee
        login = {
            "SHOWRING_SERVER": referee.server,
            "SHOWRING_TOKEN": token,
            "SHOWRING_TLS_CA": str(referee.tls_ca or ""),
        }
        slugs = ",".join(game.slug for game in installed_games.working())
        for names in house.POOL:
            self._stack.enter_context(child(house.__name__, slugs, *names, environment=login))

    def _start_child(self, role: ServerRole) -> None:
        environment = self.settings.environment(role=role, metrics=None, referee=self.own_referee.server)
        self._stack.enter_context(child("launcher.child_role", environment=environment))

    def _start_web(self, app: FastAPI, text: str, flag: str) -> Address:
        address = Address.parse(text)
        listener = self._stack.enter_context(address.bind(flag))
        self._stack.enter_context(serving_web(app, listener, self.settings.trusted_proxies))
        return address._replace(port=listener.getsockname()[1])

    def _advertised_address(self) -> str:
        settings = self.settings
        listening = self._listening or Address.parse(settings.listen)
        return settings.advertise or f"{'https://' if settings.tls_cert else ''}{listening}"

    def _fail(self) -> None:
        self.failed = True
        self.stopping.set()


def _registry(backends: BackendChecks) -> CollectorRegistry:
    """This process's metrics, with its children's where it has some."""
    registry = CollectorRegistry()
    registry.register(backends)
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        multiprocess.MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    else:
        registry.register(REGISTRY)
    ProcessCollector(namespace="showring", registry=registry)
    return registry
