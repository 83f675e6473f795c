"""The parameters in the API's paths, and the rule that none of its query parameters is ever silently ignored."""

from collections import defaultdict
from functools import cache
from typing import Annotated

from fastapi import FastAPI, Path, Request

from ladder.errors import Invalid

GameSlug = Annotated[str, Path(description="A game's slug.", examples=["plant"])]
LadderName = Annotated[str, Path(description="A ladder's name.", examples=["plant"])]
OwnerName = Annotated[str, Path(description="The account that owns the bot.", examples=["house"])]
BotName = Annotated[str, Path(description="The bot's own name.", examples=["greedy"])]
MatchId = Annotated[int, Path(description="A match's id.", examples=[1])]
TournamentId = Annotated[int, Path(description="An event's id.", examples=[1])]


async def refuse_misplaced(request: Request) -> None:
    """One that another request takes is a mistake here. Any other, such as a cache-buster, is left alone."""
    taken = _query_parameters(request.app)
    own = taken[request.scope["route"].name]
    for name in request.query_params:
        if name not in own and any(name in names for names in taken.values()):
            instead = f"it takes {', '.join(own)}" if own else "it has no parameters"
            raise Invalid(f"{name}: this request doesn't take that; {instead}")


@cache
def _query_parameters(app: FastAPI) -> dict[str, list[str]]:
    """By the name of each request's function."""
    taken = defaultdict[str, list[str]](list)
    for methods in app.openapi()["paths"].values():
        for request in methods.values():
            taken[request["operationId"]] += [
                each["name"] for each in request.get("parameters", ()) if each["in"] == "query"
            ]
    return taken
