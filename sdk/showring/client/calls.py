"""A server's services, with the token on every call and a deadline on those that answer once."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple, Self

import grpc

from showring.client.endpoint import CALL_SECONDS, Endpoint
from showring.match import Note
from showring.replay import Replay
from showring.v1 import ladders_pb2
from showring.v1.accounts_pb2_grpc import AccountsStub
from showring.v1.admin_pb2_grpc import AdminStub
from showring.v1.games_pb2_grpc import GamesStub
from showring.v1.hosting_pb2_grpc import HostingStub
from showring.v1.ladders_pb2_grpc import LaddersStub

PAGE_SIZE = 1_000


class Calls:
    def __init__(self, endpoint: Endpoint, channel: grpc.Channel) -> None:
        self.endpoint = endpoint
        self.channel = grpc.intercept_channel(channel, _Defaults(endpoint))
        self.accounts = AccountsStub(self.channel)
        self.admin = AdminStub(self.channel)
        self.games = GamesStub(self.channel)
        self.ladders = LaddersStub(self.channel)

    @classmethod
    @contextmanager
    def to(cls, server: str | None, token: str | None = None, tls_ca: Path | None = None) -> Iterator[Self]:
        endpoint = Endpoint.find(server, token, tls_ca)
        with endpoint.open() as channel:
            yield cls(endpoint, channel)

    def standings(self, ladder: str, season: int = 0) -> list[ladders_pb2.Standing]:
        rows: list[ladders_pb2.Standing] = []
        for offset in count(0, PAGE_SIZE):
            request = ladders_pb2.GetStandingsRequest(ladder=ladder, season=season, page_size=PAGE_SIZE, offset=offset)
            rows += self.ladders.GetStandings(request).rows
            if len(rows) < offset + PAGE_SIZE:
                break
        return rows

    def matches(
        self, ladder: str, limit: int | None, season: int = 0, bot: str = "", rival: str = "", result: str = ""
    ) -> list[ladders_pb2.Match]:
        found: list[ladders_pb2.Match] = []
        while size := min(PAGE_SIZE, PAGE_SIZE if limit is None else limit - len(found)):
            before = found[-1].id if found else 0
            request = ladders_pb2.ListMatchesRequest(ladder=ladder, season=season, page_size=size, before_id=before)
            request.bot, request.rival, request.result = bot, rival, result
            page = self.ladders.ListMatches(request).matches
            found += page
            if len(page) < size:
                break
        return found

    def replay(self, match_id: int) -> Replay:
        answer = self.ladders.GetReplay(ladders_pb2.MatchRequest(match_id=match_id))
        return Replay.parse(answer.replay_json, f"match {match_id}")

    def own_notes(self, match_id: int) -> list[Note]:
        """None without an account's token, or from a server that keeps none."""
        try:
            found = HostingStub(self.channel).GetNotes(ladders_pb2.MatchRequest(match_id=match_id)).notes
        except grpc.RpcError as error:
            if error.code().name not in ("UNAUTHENTICATED", "PERMISSION_DENIED", "UNIMPLEMENTED"):
                raise
            return []
        return [Note(note.move, note.seat, note.text, note.refused) for note in found]


class _Details(NamedTuple):
    method: str
    timeout: float | None
    metadata: tuple[tuple[str, str], ...]


class _Defaults(grpc.UnaryUnaryClientInterceptor, grpc.UnaryStreamClientInterceptor, grpc.StreamUnaryClientInterceptor):
    def __init__(self, endpoint: Endpoint) -> None:
        self._metadata = endpoint.metadata

    def intercept_unary_unary(self, continuation: Callable[..., Any], client_call_details: Any, request: Any) -> Any:
        timeout = client_call_details.timeout or CALL_SECONDS
        return continuation(_Details(client_call_details.method, timeout, self._metadata), request)

    def intercept_unary_stream(self, continuation: Callable[..., Any], client_call_details: Any, request: Any) -> Any:
        return continuation(_Details(client_call_details.method, client_call_details.timeout, self._metadata), request)

    def intercept_stream_unary(
        self, continuation: Callable[..., Any], client_call_details: Any, request_iterator: Any
    ) -> Any:
        return self.intercept_unary_stream(continuation, client_call_details, request_iterator)
