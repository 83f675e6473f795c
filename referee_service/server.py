"""Runs a referee behind its gRPC services."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from ipaddress import IPv4Network, IPv6Network
from pathlib import Path

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from ladder.store import sight
from ladder.store.hosting.bundles import DEFAULT_UPLOAD_LIMITS, UploadLimits
from referee_service.referee import Backends, Referee
from referee_service.rpc.accounts import Accounts
from referee_service.rpc.admin import Admin
from referee_service.rpc.competitions import Competitions
from referee_service.rpc.dispatch import Dispatcher, Service
from referee_service.rpc.games import Games
from referee_service.rpc.hosting import Hosting
from referee_service.rpc.ladders import Ladders
from referee_service.rpc.play import Play
from referee_service.rpc.tournaments import Tournaments
from showring.errors import ShowringError
from showring.protocol.limits import MESSAGE_BYTES

HEALTH_SECONDS = 0.5
#: gRPC takes the largest value to turn keepalive off altogether.
_NEVER_MS = (1 << 31) - 2
_OPTIONS = [
    # By default a second server could bind the same port, and silently take half of the bots.
    ("grpc.so_reuseport", 0),
    ("grpc.max_receive_message_length", MESSAGE_BYTES),
    # No ping of ours may end a connection: one can wait behind an upload, or on a program that is thinking. A dead
    # peer leaves our heartbeats unacknowledged, and gRPC gives this timeout to the kernel as TCP_USER_TIMEOUT.
    ("grpc.keepalive_timeout_ms", 10_000),
    ("grpc.keepalive_time_ms", _NEVER_MS),
    ("grpc.http2.ping_timeout_ms", _NEVER_MS),
    ("grpc.http2.settings_timeout", _NEVER_MS),
    ("grpc.http2.min_ping_interval_without_data_ms", 1_000),
    # By default gRPC turns calls away once 1,000 wait to be accepted, as they do when all bots reconnect together.
    ("grpc.server.max_pending_requests", 20_000),
    ("grpc.server.max_pending_requests_hard_limit", 30_000),
]


@dataclass(frozen=True)
class ListenConfig:
    """How a referee is reached. `local_socket` is for the server's own bots, which need no TLS."""

    address: str
    open_signup: bool
    tls_key_and_certificate: tuple[bytes, bytes] | None = None
    local_socket: Path | None = None
    trusted_proxies: Sequence[IPv4Network | IPv6Network] = ()
    upload_limits: UploadLimits = DEFAULT_UPLOAD_LIMITS
    #: Where a browser can sign in, if anywhere.
    dashboard_url: str | None = None
    #: Whether those who have no account are shown nothing.
    private: bool = False


class RefereeServer:
    def __init__(self, backends: Backends, config: ListenConfig) -> None:
        self.referee = Referee(backends)
        self._backends, self._config = backends, config

    async def run(self, listening: Callable[[int], None], stop: asyncio.Event) -> None:
        """Serve until told to stop. `listening` gets the port."""
        # One for each of the referee's loops, so that none waits behind another that is stuck on the network.
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(12, "referee"))
        server, status = grpc.aio.server(options=_OPTIONS), health.aio.HealthServicer()
        names = self._add_services(server, status)
        port = self._bind(server)
        async with asyncio.TaskGroup() as group:
            tasks = group.create_task(self.referee.run()), group.create_task(self._report_health(status, names))
            await server.start()
            try:
                listening(port)
                await stop.wait()
                await status.enter_graceful_shutdown()
                await self.referee.hand_over()
            finally:
                await server.stop(grace=0.5)
                for task in tasks:
                    task.cancel()

    def _services(self) -> list[Service]:
        database = sight.for_strangers(self._backends.database, private_server=self._config.private)
        return [
            Accounts(database, self._config.open_signup, self._config.dashboard_url),
            Admin(database),
            Competitions(database),
            Games(),
            Hosting(database, self._config.upload_limits, self.referee.clock),
            Ladders(database),
            Play(database, self.referee),
            Tournaments(database),
        ]

    def _add_services(self, server: grpc.aio.Server, status: health.aio.HealthServicer) -> list[str]:
        dispatcher, services = Dispatcher(self._backends.database, self._config.trusted_proxies), self._services()
        server.add_generic_rpc_handlers([dispatcher.handler_for(service) for service in services])
        health_pb2_grpc.add_HealthServicer_to_server(status, server)
        names = [service.descriptor.full_name for service in services]
        reflection.enable_server_reflection([*names, health.SERVICE_NAME, reflection.SERVICE_NAME], server)
        return names

    def _bind(self, server: grpc.aio.Server) -> int:
        config = self._config
        try:
            if config.local_socket:
                server.add_insecure_port(f"unix:{config.local_socket}")
            if config.tls_key_and_certificate:
                return server.add_secure_port(
                    config.address, grpc.ssl_server_credentials([config.tls_key_and_certificate])
                )
            return server.add_insecure_port(config.address)
        except RuntimeError as error:
            raise ShowringError(f"can't listen on {config.address}; choose another address with --listen") from error

    async def _report_health(self, status: health.aio.HealthServicer, names: list[str]) -> None:
        answers, reported = health_pb2.HealthCheckResponse, None
        while True:
            if (ready := self.referee.is_ready) != reported:
                for name in ("", *names):
                    await status.set(name, answers.SERVING if ready else answers.NOT_SERVING)
                reported = ready
            await asyncio.sleep(HEALTH_SECONDS)
