"""The command that tries a version against chosen rivals, on the server."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING, Annotated

import typer

from showring.cli.hosting import RESTART_SECONDS
from showring.cli.online import match_json, matches_table
from showring.cli.options import Authority, GameOption, Json, Server, Token
from showring.cli.output import err, out, print_json
from showring.errors import ShowringError

if TYPE_CHECKING:
    from showring.v1.hosting_pb2 import Challenges
    from showring.v1.hosting_pb2_grpc import HostingStub

POLL_SECONDS = 0.5


def challenge(
    bot: Annotated[str, typer.Argument(metavar="BOT", help="One of yours, as NAME, or NAME@3 for a version.")],
    rivals: Annotated[list[str], typer.Argument(metavar="RIVAL...", help="OWNER/NAME, or OWNER/NAME@3.")],
    game: GameOption,
    matches: Annotated[
        int | None, typer.Option(min=1, max=1 << 30, show_default="one in each seat for each rival")
    ] = None,
    server: Server = None,
    token: Token = None,
    tls_ca: Authority = None,
    as_json: Json = False,
) -> None:
    """Play any of your versions against rivals that you choose, unrated, on the server."""
    from showring.client.calls import Calls
    from showring.v1.hosting_pb2 import ChallengeRequest, OwnBot
    from showring.v1.hosting_pb2_grpc import HostingStub

    request = ChallengeRequest(bot=OwnBot(game=game, name=bot), rivals=rivals, matches=matches or 0)
    with Calls.to(server, token, tls_ca) as calls:
        hosting = HostingStub(calls.channel)
        ended = _await_all(hosting, hosting.Challenge(request)).challenges
    played = [each.match for each in ended if each.HasField("match")]
    if as_json:
        print_json({"matches": [match_json(match) for match in played]})
    elif played:
        out.print(matches_table(played))
    if reasons := [each.called_off_reason for each in ended if each.called_off_reason]:
        raise ShowringError(f"{len(reasons)} of {len(ended)} matches were called off: {reasons[0]}")


def _await_all(hosting: HostingStub, found: Challenges) -> Challenges:
    import grpc

    from showring.v1.hosting_pb2 import GetChallengesRequest

    request, answered_at = GetChallengesRequest(ids=[each.id for each in found.challenges]), time.monotonic()
    with err.status("") as status:
        while left := sum(
            not c.called_off_reason and c.match.status not in ("finished", "void") for c in found.challenges
        ):
            status.update(f"{left} of {len(request.ids)} matches to go, which are played even if you leave")
            time.sleep(POLL_SECONDS)
            try:
                found, answered_at = hosting.GetChallenges(request), time.monotonic()
            except grpc.RpcError as error:
                if error.code() != grpc.StatusCode.UNAVAILABLE or time.monotonic() - answered_at > RESTART_SECONDS:
                    raise
    return found
