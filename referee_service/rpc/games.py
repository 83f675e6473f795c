"""The game catalogue."""

import json
from functools import cache

from ladder import installed_games
from referee_service.rpc.dispatch import public
from showring.games import Game
from showring.games.catalogue import is_apart
from showring.v1 import games_pb2 as pb


class Games:
    descriptor = pb.DESCRIPTOR.services_by_name["Games"]

    @public
    def ListGames(self, request: pb.ListGamesRequest) -> pb.ListGamesResponse:
        return _catalogue()


@cache
def _catalogue() -> pb.ListGamesResponse:
    return pb.ListGamesResponse(games=map(_described, installed_games.all_working()))


def _described(game: Game) -> pb.Game:
    return pb.Game(
        slug=game.slug,
        title=game.title,
        designer=game.designer,
        summary=game.summary,
        seats=game.seat_counts,
        default_seats=game.default_seats,
        rules_version=game.rules_version,
        cooperative=game.cooperative,
        rules=game.rulebook(),
        view_schema_json=json.dumps(game.view_schema()),
        apart=is_apart(game.slug),
    )
