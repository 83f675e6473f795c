"""The one way in for every call: who may make it, how often, and which status each error becomes."""

import asyncio
import inspect
import logging
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from enum import Enum, auto
from hashlib import sha256
from typing import Any, Protocol, TypeVar

import grpc
from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from ladder import errors
from ladder.store.accounts import accounts
from ladder.store.accounts.accounts import Caller, Role
from ladder.store.db.database import Database, DatabaseAway
from referee_service import metrics
from referee_service.connections.stream import ComeBack, Replaced
from referee_service.throttle import Buckets
from showring.errors import ShowringError

log = logging.getLogger(__name__)

Context = grpc.aio.ServicerContext[Any, Any]
Method = TypeVar("Method", bound=Callable[..., Any])
Result = TypeVar("Result")

#: A client that reads nothing never takes its status either.
ABORT_SECONDS = 5
STATUSES: dict[type[ShowringError], grpc.StatusCode] = {
    errors.NotFound: grpc.StatusCode.NOT_FOUND,
    errors.AlreadyExists: grpc.StatusCode.ALREADY_EXISTS,
    errors.NotNow: grpc.StatusCode.FAILED_PRECONDITION,
    errors.Unauthenticated: grpc.StatusCode.UNAUTHENTICATED,
    errors.Denied: grpc.StatusCode.PERMISSION_DENIED,
    errors.OverLimit: grpc.StatusCode.RESOURCE_EXHAUSTED,
    Replaced: grpc.StatusCode.ABORTED,
    ComeBack: grpc.StatusCode.UNAVAILABLE,
}

# Apart from the referee's own threads, so that a crowd of callers never holds up a commit.
_threads = ThreadPoolExecutor(6, "rpc")


class Access(Enum):
    PUBLIC = auto()  # no token is looked at, and the method gets no caller
    ANY_TOKEN = auto()
    OWNER = auto()  # an account's token, not a bot's
    ORGANISER = auto()  # an organiser's or the admin's
    ADMIN = auto()


_ROLES = {Access.ORGANISER: (Role.ORGANISER, Role.ADMIN), Access.ADMIN: (Role.ADMIN,)}
_AS_ADMIN = "give --token from admin.token in the server's data folder"
_ADVICE = {
    Access.ORGANISER: f"ask the admin to run `showring admin role NAME organiser`, or {_AS_ADMIN}",
    Access.ADMIN: f"{_AS_ADMIN}, which `showring admin recover` writes afresh",
}


class Service(Protocol):
    """Has a method, marked with `rpc`, for each of its descriptor's.

    A plain method takes the request and runs in a thread. An async one takes the request or its iterator, and the
    context. Unless the call is public, the caller comes last.
    """

    descriptor: ServiceDescriptor


def rpc(access: Access) -> Callable[[Method], Method]:
    def mark(method: Method) -> Method:
        vars(method)["access"] = access
        return method

    return mark


def in_thread(function: Callable[..., Result], *arguments: object) -> Awaitable[Result]:
    return asyncio.get_running_loop().run_in_executor(_threads, function, *arguments)


class Dispatcher:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._buckets = Buckets()

    def handler_for(self, service: Service) -> grpc.GenericRpcHandler:
        methods = {
            method.name: self._handler(method, getattr(service, method.name)) for method in service.descriptor.methods
        }
        return grpc.method_handlers_generic_handler(service.descriptor.full_name, methods)

    def _handler(self, descriptor: MethodDescriptor, method: Any) -> "grpc.RpcMethodHandler[Any, Any]":
        access, is_async = method.access, inspect.iscoroutinefunction(method)

        async def handle(request: object, context: Context) -> object:
            try:
                caller = await self._admit(access, context)
                return await (method(request, context, *caller) if is_async else in_thread(method, request, *caller))
            except DatabaseAway:
                status, message = grpc.StatusCode.UNAVAILABLE, "the server's database is away; try again shortly"
            except ShowringError as error:
                status, message = STATUSES.get(type(error), grpc.StatusCode.INVALID_ARGUMENT), str(error)
            except Exception:
                log.exception("%s failed", descriptor.name)
                status, message = grpc.StatusCode.INTERNAL, "the server failed; its log says why"
            metrics.REFUSED_CALLS.labels(status.name).inc()
            async with asyncio.timeout(ABORT_SECONDS):
                return await context.abort(status, message)

        kinds = {
            (False, False): grpc.unary_unary_rpc_method_handler,
            (False, True): grpc.unary_stream_rpc_method_handler,
            (True, False): grpc.stream_unary_rpc_method_handler,
            (True, True): grpc.stream_stream_rpc_method_handler,
        }
        make = kinds[descriptor.client_streaming, descriptor.server_streaming]
        return make(handle, GetMessageClass(descriptor.input_type).FromString, _serialised)

    async def _admit(self, access: Access, context: Context) -> tuple[Caller, ...]:
        by_address = self._buckets[context.peer().rpartition(":")[0]]
        if access is Access.PUBLIC:
            by_address.take()
            return ()
        token = _token_of(context, access)
        # A token has a bucket once it has proved good. Until then, failures are charged to the address.
        key = sha256(token.encode()).digest()
        if key in self._buckets:
            self._buckets[key].take()
        else:
            by_address.take(0)
        try:
            caller = await in_thread(self._authenticate, token)
        except (errors.Unauthenticated, errors.Denied):
            by_address.take()
            raise
        if key not in self._buckets:
            self._buckets[key].take()
        _require(access, caller)
        return (caller,)

    def _authenticate(self, token: str) -> Caller:
        with self._database.read() as connection:
            return accounts.authenticate(connection, token)


def _token_of(context: Context, access: Access) -> str:
    for key, value in context.invocation_metadata() or ():
        if key == "authorization" and isinstance(value, str):
            return value.rpartition(" ")[2]
    advice = _ADVICE.get(access, "run `showring signup NAME` or `showring login`, or give --token")
    raise errors.Unauthenticated(f"this needs a token; {advice}")


def _require(access: Access, caller: Caller) -> None:
    if access is not Access.ANY_TOKEN and caller.bot_id is not None:
        raise errors.Denied("a bot's token can only play; use its owner's")
    if caller.role not in _ROLES.get(access, Role):
        lack = f"this needs the {access.name.lower()}'s role, which {caller.account} doesn't have"
        raise errors.Denied(f"{lack}; {_ADVICE[access]}")


def _serialised(response: Message | bytes) -> bytes:
    return response if isinstance(response, bytes) else response.SerializeToString()
