"""What one request reads from, and the parameters that many requests share."""

from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

from fastapi import Depends, Query, Request
from sqlalchemy import Connection

from dashboard.callers import caller_of
from dashboard.pictures import Pictures
from dashboard.recent import Recent
from dashboard.site import Site
from ladder.actions import workbench
from ladder.actions.access import seen_by
from ladder.bus import BusError, newest_by_route_key
from ladder.store import public_queries
from ladder.store.accounts.accounts import Caller
from ladder.store.db.database import Database
from ladder.store.matches.matches import LARGEST_ID

PAGE = 25
LARGEST_PAGE = 200
LARGEST_COUNT = 1_000_000

Limit = Annotated[int, Query(ge=1, le=LARGEST_PAGE, description="Rows on the page.", examples=[10])]
Offset = Annotated[int, Query(ge=0, le=LARGEST_COUNT, description="Rows to skip.")]
Before = Annotated[int, Query(ge=0, le=LARGEST_ID, description="Only ids below this; 0 starts at the newest.")]
Season = Annotated[int, Query(ge=0, le=LARGEST_COUNT, description="A season's number; 0 is the open one.")]
LadderFilter = Annotated[str | None, Query(description="A ladder's name.", examples=["plant"])]
GameFilter = Annotated[str | None, Query(description="A game's slug.", examples=["plant"])]
Search = Annotated[str, Query(max_length=100, description="Part of owner/name, in any case.", examples=["greedy"])]
MoveNumber = Annotated[int | None, Query(ge=0, description="Moves made; by default, all. Finished matches only.")]
SeatNumber = Annotated[
    int | None, Query(ge=0, description="Whose view; by default, the public's. Finished matches only.")
]


@dataclass
class _Visit:
    site: Site
    pictures: Pictures
    tournaments: Recent
    winners: Recent
    #: Both pass over what is hidden from the caller.
    database: Database
    connection: Connection
    caller: Caller | None

    @property
    def person(self) -> Caller | None:
        """The caller, if pages may offer them things to do."""
        return self.caller if self.caller and self.caller.bot_id is None and not self.site.read_only else None

    def own_bots(self, game: str) -> list[workbench.OwnBot]:
        return (
            [bot for bot in workbench.list_own(self.database, self.person) if bot.game == game] if self.person else []
        )

    @cached_property
    def available(self) -> dict[int, public_queries.Member]:
        connected = set()
        with suppress(BusError):  # results are still worth showing while nobody can be seen online
            connected = {stream.bot_id for stream in newest_by_route_key(self.site.bus.presence()).values()}
        return public_queries.available(self.connection, connected)


async def _take_turn(request: Request) -> AsyncIterator[None]:
    """One request is served at a time, so no crowd can take the threads and connections that a referee needs."""
    async with request.app.state.turn:
        yield


def _visit(request: Request, _turn: Annotated[None, Depends(_take_turn, scope="function")]) -> Iterator[_Visit]:
    state, caller = request.app.state, caller_of(request)
    database = seen_by(state.site.database, caller)
    with database.read() as connection:
        yield _Visit(state.site, state.pictures, state.tournaments, state.winners, database, connection, caller)


Visit = Annotated[_Visit, Depends(_visit, scope="function")]
