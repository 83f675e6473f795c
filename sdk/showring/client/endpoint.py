"""Where a server is and how to prove who we are: from flags, or else from the saved login."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from ipaddress import ip_address
from pathlib import Path
from typing import Any, Self

import grpc
import msgspec
import typer

from showring.errors import ShowringError, printable
from showring.files import BadFile, read_text, write_private
from showring.protocol.errors import OWN_REFUSAL
from showring.v1.games_pb2 import ListGamesRequest
from showring.v1.games_pb2_grpc import GamesStub

DEFAULT_PORT = 7420
DEFAULT_SERVER = f"127.0.0.1:{DEFAULT_PORT}"
CALL_SECONDS = 30
#: How long one of several referees has to answer, before the next is tried.
CHOOSING_SECONDS = 5
CHANNEL_OPTIONS = [
    ("grpc.max_receive_message_length", 64 << 20),
    # Otherwise a new channel would inherit the failed connection, and the growing back-off, of the last one.
    ("grpc.use_local_subchannel_pool", 1),
]


class ServerError(ShowringError):
    """The server refused a call, or could not be reached."""


class _Login(msgspec.Struct):
    token: str
    tls_ca: str | None = None


class _Logins(msgspec.Struct):
    latest: str = DEFAULT_SERVER
    servers: dict[str, _Login] = {}


@dataclass(frozen=True)
class Endpoint:
    """`server` is one address, or several referees' with commas between."""

    server: str
    token: str | None = field(default=None, repr=False)
    tls_ca: Path | None = None

    @classmethod
    def find(cls, server: str | None, token: str | None = None, tls_ca: Path | None = None) -> Self:
        logins = _read_logins()
        server = ",".join(map(_normalised, (server or logins.latest).split(",")))
        # A saved token goes only to the server that it came from.
        if saved := logins.servers.get(server):
            token, tls_ca = token or saved.token, tls_ca or (Path(saved.tls_ca) if saved.tls_ca else None)
        token = token and token.strip()
        if token and not (token.isascii() and token.isprintable()):
            raise ServerError("that is not a token: it has characters that no token has")
        return cls(server, token, tls_ca)

    def save(self) -> None:
        assert self.token
        logins = _read_logins()
        logins.latest = self.server
        logins.servers[self.server] = _Login(self.token, str(self.tls_ca.resolve()) if self.tls_ca else None)
        write_private(_logins_file(), json.dumps(msgspec.to_builtins(logins), indent=2) + "\n")

    @property
    def metadata(self) -> tuple[tuple[str, str], ...]:
        return (("authorization", f"Bearer {self.token}"),) if self.token else ()

    @property
    def addresses(self) -> list[str]:
        return self.server.split(",")

    def open_async(self, attempt: int = 0) -> grpc.aio.Channel:
        """A channel to the referee whose turn it is to be tried."""
        target, credentials = self._dial(self.addresses[attempt % len(self.addresses)])
        if credentials:
            return grpc.aio.secure_channel(target, credentials, _options(target))
        return grpc.aio.insecure_channel(target, _options(target))

    @contextmanager
    def open(self) -> Iterator[grpc.Channel]:
        """A channel to the first referee that answers. A failed call inside the block becomes a `ServerError`."""
        *others, last = self.addresses
        try:
            with self._channel(next(filter(self._answers, others), last)) as channel:
                yield channel
        except grpc.RpcError as error:
            raise self.explain(error) from error

    def explain(self, error: grpc.RpcError) -> ServerError:
        details = error.details() or error.code().name
        if error.code() == grpc.StatusCode.DEADLINE_EXCEEDED:
            return ServerError(f"{self.server} did not answer in time")
        trailer: Any = error.trailing_metadata() or ()
        if error.code() == grpc.StatusCode.UNAVAILABLE and OWN_REFUSAL not in tuple(trailer):
            cause = details.rpartition("last error: ")[2].removeprefix("UNKNOWN: ").removeprefix("UNAVAILABLE: ")
            return ServerError(
                f"can't reach a server at {self.server} ({cause}); check --server, and that it is running"
            )
        return ServerError(details)

    def _answers(self, address: str) -> bool:
        with self._channel(address) as channel:
            try:
                GamesStub(channel).ListGames(ListGamesRequest(), timeout=CHOOSING_SECONDS)
            except grpc.RpcError:
                return False
        return True

    def _channel(self, address: str) -> grpc.Channel:
        target, credentials = self._dial(address)
        if credentials:
            return grpc.secure_channel(target, credentials, _options(target))
        return grpc.insecure_channel(target, _options(target))

    def _dial(self, address: str) -> tuple[str, grpc.ChannelCredentials | None]:
        if not (address.startswith("https://") or (self.tls_ca and not address.startswith("unix:"))):
            return address, None
        return address.removeprefix("https://"), grpc.ssl_channel_credentials(
            self.tls_ca.read_bytes() if self.tls_ca else None
        )


def _options(target: str) -> list[tuple[str, int]]:
    """gRPC would send even loopback through the proxy that https_proxy names."""
    return [*CHANNEL_OPTIONS, ("grpc.enable_http_proxy", not is_on_this_machine(target))]


def is_on_this_machine(address: str) -> bool:
    host = address.removeprefix("https://").rpartition(":")[0].strip("[]")
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost" or address.startswith("unix:")


def _normalised(address: str) -> str:
    address = address.strip().removeprefix("http://").removesuffix("/")
    if address.startswith("unix:"):
        return address
    if not (port := address.rpartition(":")[2]).isdecimal():
        address += ":443" if address.startswith("https://") else f":{DEFAULT_PORT}"
    elif not 0 < int(port[:9]) < 1 << 16:  # gRPC would wrap it round, and dial another
        raise ServerError(f"the port in {printable(address)} must be from 1 to 65535")
    return address.replace("localhost:", "127.0.0.1:") if address.startswith("localhost:") else address


def _logins_file() -> Path:
    return Path(os.environ.get("SHOWRING_HOME") or typer.get_app_dir("showring")) / "logins.json"


def _read_logins() -> _Logins:
    path = _logins_file()
    if not path.exists():
        return _Logins()
    try:
        return msgspec.json.decode(read_text(path, 1 << 20), type=_Logins)
    except msgspec.DecodeError as error:
        raise BadFile(f"{path} is damaged ({error}); mend it, or move it away and log in again") from error
