"""The game catalogue."""

import json

from referee_service.rpc.dispatch import Access, rpc
from showring.games import catalogue
from showring.v1 import games_pb2 as pb


class Games:
    descriptor = pb.DESCRIPTOR.services_by_name["Games"]

    def __init__(self) -> None:
        self._catalogue = pb.ListGamesResponse(games=map(_described, catalogue.slugs()))

    @rpc(Access.PUBLIC)
    def ListGames(self, request: pb.ListGamesRequest) -> pb.ListGamesResponse:
        return self._catalogue


def _described(slug: str) -> pb.Game:
    game = catalogue.game_class(slug)
    return pb.Game(
        slug=slug,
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
