"""The one way in for every call: who is making it, how often they may, and which status each error becomes."""

import asyncio
import inspect
import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from contextvars import ContextVar
from functools import partial
from hashlib import sha256
from ipaddress import IPv4Network, IPv6Network, ip_address
from time import monotonic
from typing import Any, Protocol, TypeVar
from urllib.parse import unquote

import grpc
from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor
from google.protobuf.message import DecodeError, Message
from google.protobuf.message_factory import GetMessageClass

from ladder import clock, errors
from ladder.actions import access
from ladder.store.accounts.accounts import Caller
from ladder.store.db.database import Database, DatabaseAway
from referee_service import metrics
from referee_service.rpc.threads import Batches, in_thread
from showring.allowance import Allowances
from showring.errors import ShowringError
from showring.protocol.errors import OWN_REFUSAL, StreamError
from showring.protocol.limits import REQUEST_BURST, REQUESTS_PER_SECOND

log = logging.getLogger(__name__)

Context = grpc.aio.ServicerContext[Any, Any]
Method = TypeVar("Method", bound=Callable[..., Any])

#: A client that reads nothing never takes its status either.
ABORT_SECONDS = 5
STATUSES: dict[type[ShowringError], grpc.StatusCode] = {
    errors.NotFound: grpc.StatusCode.NOT_FOUND,
    errors.AlreadyExists: grpc.StatusCode.ALREADY_EXISTS,
    errors.NotNow: grpc.StatusCode.FAILED_PRECONDITION,
    errors.Unauthenticated: grpc.StatusCode.UNAUTHENTICATED,
    errors.Denied: grpc.StatusCode.PERMISSION_DENIED,
    errors.OverLimit: grpc.StatusCode.RESOURCE_EXHAUSTED,
}

#: When the call that is being served reached us, before its token was looked up.
received_at = ContextVar[float]("received_at")


class _TooOften(errors.OverLimit):
    """A caller has used up its allowance of requests."""


class Service(Protocol):
    """Has a method for each of its descriptor's.

    A plain method takes the request and runs in a thread. An async one takes the request or its iterator, and the
    context. Unless it is `public`, the caller comes last, or None if no token was given.
    """

    descriptor: ServiceDescriptor


def public(method: Method) -> Method:
    """No token is looked at, and the method gets no caller."""
    vars(method)["is_public"] = True
    return method


def token_optional(method: Method) -> Method:
    """A token only widens what can be seen, so one that has stopped working counts as none."""
    vars(method)["is_token_optional"] = True
    return method


class Dispatcher:
    def __init__(self, database: Database, trusted_proxies: Sequence[IPv4Network | IPv6Network]) -> None:
        self._database, self._trusted_proxies = database, trusted_proxies
        self._allowances = Allowances(REQUEST_BURST, REQUESTS_PER_SECOND)
        self._holders = Batches[str, Caller](partial(access.holders_of, database))

    def handler_for(self, service: Service) -> grpc.GenericRpcHandler:
        methods = {
            method.name: self._handler(method, getattr(service, method.name)) for method in service.descriptor.methods
        }
        return grpc.method_handlers_generic_handler(service.descriptor.full_name, methods)

    def _handler(self, descriptor: MethodDescriptor, method: Any) -> "grpc.RpcMethodHandler[Any, Any]":
        is_public, is_async = hasattr(method, "is_public"), inspect.iscoroutinefunction(method)

        request_type = GetMessageClass(descriptor.input_type)

        async def handle(request: Any, context: Context) -> object:
            received_at.set(clock.now())
            try:
                caller = await self._identify(context, is_public, hasattr(method, "is_token_optional"))
                if (
                    not descriptor.client_streaming
                ):  # decoded only now, so that nonsense is counted and refused like any
                    request = request_type.FromString(request)
                last = () if is_public else (caller,)
                return await (method(request, context, *last) if is_async else in_thread(method, request, *last))
            except DecodeError:
                status, message = grpc.StatusCode.INVALID_ARGUMENT, f"that was not a {descriptor.input_type.name}"
            except DatabaseAway as error:
                status, message = grpc.StatusCode.UNAVAILABLE, error.public
            except _TooOften as error:  # a bot takes any other status for final
                status = (
                    grpc.StatusCode.UNAVAILABLE if descriptor.name == "Play" else grpc.StatusCode.RESOURCE_EXHAUSTED
                )
                message = str(error)
            except StreamError as error:
                status, message = grpc.StatusCode[error.status], str(error)
            except ShowringError as error:
                status, message = STATUSES.get(type(error), grpc.StatusCode.INVALID_ARGUMENT), str(error)
            except Exception:
                log.exception("%s failed", descriptor.name)
                status, message = grpc.StatusCode.INTERNAL, "the server failed; its log says why"
            metrics.REFUSED_CALLS.labels(status.name).inc()
            async with asyncio.timeout(ABORT_SECONDS):
                return await context.abort(status, message, (OWN_REFUSAL,))

        kinds = {
            (False, False): grpc.unary_unary_rpc_method_handler,
            (False, True): grpc.unary_stream_rpc_method_handler,
            (True, False): grpc.stream_unary_rpc_method_handler,
            (True, True): grpc.stream_stream_rpc_method_handler,
        }
        make = kinds[descriptor.client_streaming, descriptor.server_streaming]
        return make(handle, request_type.FromString if descriptor.client_streaming else None, _serialised)

    async def _identify(self, context: Context, is_public: bool, is_token_optional: bool) -> Caller | None:
        address = self._address_of(context)
        if is_public or (token := _header(context, "authorization")) is None:
            self._charge(address)
            return None
        token = token.rpartition(" ")[2]
        # A token has an allowance once it has proved good. Until then, failures are charged to the address.
        key = sha256(token.encode()).digest()
        if is_known := key in self._allowances:
            self._charge(key)
        else:
            self._charge(address, 0)
        try:
            caller = await self._holders.find(token) or await in_thread(access.authenticate, self._database, token)
        except (errors.Unauthenticated, errors.Denied):
            self._charge(address)
            if is_token_optional:
                return None
            raise
        if not is_known:
            self._charge(key)
        return caller

    def _address_of(self, context: Context) -> str:
        peer = unquote(context.peer()).partition(":")[2].rpartition(":")[0].strip("[]")
        with suppress(ValueError):  # a Unix socket
            if any(ip_address(peer) in network for network in self._trusted_proxies):
                return (_header(context, "x-forwarded-for") or peer).rpartition(",")[2].strip()[:64]
        return peer

    def _charge(self, payer: str | bytes, requests: int = 1) -> None:
        """Charging none only checks."""
        now = monotonic()
        allowance = self._allowances.of(payer, now)
        if not (allowance.has(1, now) and allowance.spend(requests, now)):
            raise _TooOften(f"too many requests; the limit is {REQUESTS_PER_SECOND} a second")


def _header(context: Context, name: str) -> str | None:
    return next((str(value) for key, value in context.invocation_metadata() or () if key == name), None)


def _serialised(response: Message | bytes) -> bytes:
    return response if isinstance(response, bytes) else response.SerializeToString()
