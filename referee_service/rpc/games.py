"""The game catalogue."""

import json

from ladder import installed_games
from referee_service.rpc.dispatch import public
from showring.games import Game
from showring.v1 import games_pb2 as pb


class Games:
    descriptor = pb.DESCRIPTOR.services_by_name["Games"]

    def __init__(self) -> None:
        self._catalogue = pb.ListGamesResponse(games=map(_described, installed_games.working()))

    @public
    def ListGames(self, request: pb.ListGamesRequest) -> pb.ListGamesResponse:
        return self._catalogue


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
    )
