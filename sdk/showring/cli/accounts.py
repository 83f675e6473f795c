"""Commands for accounts and tokens."""

import re
import webbrowser
from dataclasses import replace
from typing import Annotated

import typer

from showring.cli.options import Authority, GameOption, Json, NameOption, Server, Token
from showring.cli.output import err, out, report


def signup(
    name: Annotated[str, typer.Argument(metavar="NAME")],
    invitation: Annotated[
        str, typer.Option(help="The code that the server's operator, or your course, gave you.")
    ] = "",
    server: Server = None,
    tls_ca: Authority = None,
    as_json: Json = False,
) -> None:
    """Make an account, and save its login."""
    from showring.client.calls import Calls
    from showring.v1.accounts_pb2 import SignUpRequest

    with Calls.to(server, None, tls_ca) as calls:
        made = calls.accounts.SignUp(SignUpRequest(name=name, invitation=invitation.strip()))
    # Printed first: should saving fail, this is the only copy.
    welcome = f"Welcome, {made.account}. Keep this token, to log in from other machines:\n{made.token}"
    report(as_json, {"account": made.account, "token": made.token}, welcome)
    if made.notice:
        (err if as_json else out).print(made.notice, soft_wrap=True)
    replace(calls.endpoint, token=made.token).save()


def login(server: Server = None, token: Token = None, tls_ca: Authority = None, as_json: Json = False) -> None:
    """Check a token, and save it with its server for later commands."""
    from showring.client.calls import Calls
    from showring.client.endpoint import Endpoint
    from showring.v1.accounts_pb2 import WhoAmIRequest

    token = Endpoint.find(server, token).token or typer.prompt("Token", hide_input=True, err=True)
    with Calls.to(server, token, tls_ca) as calls:
        identity = calls.accounts.WhoAmI(WhoAmIRequest())
    calls.endpoint.save()
    said = f"Logged in to {calls.endpoint.server} as {identity.bot or identity.account}."
    report(as_json, {"account": identity.account, "token": token}, said)


def open_(server: Server = None, token: Token = None, tls_ca: Authority = None, as_json: Json = False) -> None:
    """Open the server's dashboard in a browser, signed in as you."""
    from showring.client.calls import Calls
    from showring.v1.accounts_pb2 import CreateSignInLinkRequest

    with Calls.to(server, token, tls_ca) as calls:
        url = calls.accounts.CreateSignInLink(CreateSignInLinkRequest()).url
    dialled = calls.endpoint.addresses[0].removeprefix("https://").rpartition(":")[0]
    url = re.sub(r"^http://(0\.0\.0\.0|\[::\])", lambda _: f"http://{dialled}", url)
    report(as_json, {"url": url}, f"This link signs a browser in, once, within five minutes:\n{url}")
    if not as_json and url.startswith(("http://", "https://")):  # a server must not have us open a file
        webbrowser.open(url)


def token(
    game: GameOption,
    name: NameOption,
    server: Server = None,
    token: Token = None,
    tls_ca: Authority = None,
    as_json: Json = False,
) -> None:
    """Make a token that can only play as one of your bots. Its earlier one stops working."""
    from showring.client.calls import Calls
    from showring.v1.accounts_pb2 import CreateBotTokenRequest

    with Calls.to(server, token, tls_ca) as calls:
        made = calls.accounts.CreateBotToken(CreateBotTokenRequest(game=game, name=name))
    report(as_json, {"token": made.token}, made.token)
