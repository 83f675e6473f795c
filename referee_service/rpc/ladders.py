"""Standings, matches and replays."""

import asyncio
from collections.abc import Mapping
from dataclasses import asdict

import msgspec

from ladder import limits
from ladder.actions.access import seen_by
from ladder.errors import OverLimit
from ladder.read_models.exports import ExportPage
from ladder.read_models.matches import Match
from ladder.read_models.progress import progress_of
from ladder.store.accounts.accounts import Caller
from ladder.store.db.database import Database
from ladder.store.matches import matches, searching
from ladder.store.matches.spectator import Frame, Spectator
from ladder.store.ratings import ladders, ratings
from referee_service.messages import ladder_message, match_message
from referee_service.rpc.dispatch import Context, token_optional
from referee_service.rpc.threads import in_thread
from showring.v1 import ladders_pb2 as pb
from showring.v1.play_pb2 import Seen

WATCH_SECONDS = 0.25


class Ladders:
    descriptor = pb.DESCRIPTOR.services_by_name["Ladders"]

    def __init__(self, database: Database) -> None:
        self._database = database
        self._watchers = 0

    @token_optional
    def ListLadders(self, request: pb.ListLaddersRequest, caller: Caller | None) -> pb.ListLaddersResponse:
        with seen_by(self._database, caller).read() as connection:
            return pb.ListLaddersResponse(ladders=map(ladder_message, ladders.current(connection)))

    @token_optional
    def GetStandings(self, request: pb.GetStandingsRequest, caller: Caller | None) -> pb.Standings:
        with seen_by(self._database, caller).read() as connection:
            ladder = ladders.find(connection, request.ladder, request.season)
            rows = ratings.standings_of(connection, ladder.id, limits.page_size(request.page_size), request.offset)
            house = ratings.of_the_house(connection, ladder.id)
        return pb.Standings(ladder=ladder_message(ladder), rows=[_standing_message(row, house) for row in rows])

    @token_optional
    def ListMatches(self, request: pb.ListMatchesRequest, caller: Caller | None) -> pb.ListMatchesResponse:
        with seen_by(self._database, caller).read() as connection:
            ladder = ladders.find(connection, request.ladder, request.season)
            paging = limits.page_size(request.page_size), request.before_id
            if request.bot or request.rival or request.result:
                page = searching.find(connection, ladder, request.bot, request.rival, request.result, *paging)
            else:
                page = matches.of_ladder(connection, ladder.id, *paging)
        return pb.ListMatchesResponse(matches=[match_message(Match.of(match)) for match in page])

    @token_optional
    def GetMatch(self, request: pb.MatchRequest, caller: Caller | None) -> pb.Match:
        with seen_by(self._database, caller).read() as connection:
            return match_message(Match.read(connection, request.match_id))

    @token_optional
    def GetReplay(self, request: pb.MatchRequest, caller: Caller | None) -> pb.Replay:
        with seen_by(self._database, caller).read() as connection:
            replay = matches.replay_of(connection, matches.get(connection, request.match_id))
        return pb.Replay(replay_json=msgspec.json.encode(replay).decode())

    @token_optional
    def ExportMatches(self, request: pb.ExportMatchesRequest, caller: Caller | None) -> pb.ExportPage:
        min_rating = request.min_rating if request.HasField("min_rating") else None
        with seen_by(self._database, caller).snapshot() as connection:
            page = ExportPage.read(connection, request.ladder, request.season, request.after, request.bots, min_rating)
        return pb.ExportPage(**asdict(page))

    @token_optional
    async def WatchMatch(self, request: pb.MatchRequest, context: Context, caller: Caller | None) -> None:
        if self._watchers >= limits.WATCHERS:
            raise OverLimit(f"a referee takes {limits.WATCHERS} watchers at once; try again later")
        self._watchers += 1
        try:
            spectator = Spectator(request.match_id)
            while not spectator.over:
                frames = await in_thread(self._catch_up, spectator, caller)
                for frame in frames:
                    await context.write(_frame_message(frame))
                await asyncio.sleep(0 if spectator.over else WATCH_SECONDS)
        finally:
            self._watchers -= 1

    def _catch_up(self, spectator: Spectator, caller: Caller | None) -> list[Frame]:
        with seen_by(self._database, caller).read() as connection:
            return spectator.catch_up(connection)


def _frame_message(frame: Frame) -> pb.Frame:
    seen = [Seen(seat=seat, text=text) for seat, text in frame.seen]
    return pb.Frame(moves=frame.moves, view_json=msgspec.json.encode(frame.view).decode(), seen=seen)


def _standing_message(row: ratings.Standing, house: Mapping[str, float]) -> pb.Standing:
    return pb.Standing(
        rank=row.rank,
        bot=row.bot,
        elo=row.elo,
        rating=row.fit.rating,
        interval=row.fit.interval,
        matches=row.matches,
        provisional=row.fit.provisional,
        version=row.version,
        retired=row.retired,
        baseline=row.baseline,
        **progress_of(row, house)._asdict(),
    )
