"""A throwaway server on which the house bots play Plant, with its standings live in the terminal."""

import os
import shlex
import shutil
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from rich.console import Console
from rich.live import Live

from launcher.addresses import Address
from launcher.serve import running
from launcher.settings import DEFAULT_WEB, PREFIX, Settings
from launcher.stopping import Stopping
from showring.cli.online import standings_json, standings_table
from showring.cli.output import err, out, print_json
from showring.client.calls import Calls
from showring.client.endpoint import DEFAULT_SERVER
from showring.errors import ShowringError
from showring.v1.ladders_pb2 import GetStandingsRequest, Standings

GAME = "plant"
REFRESH_SECONDS = 0.5
#: Where the output isn't a terminal, the table is printed again this often.
REPRINT_SECONDS = 5

INVITATION = """\
The dashboard is at {web}

Can you beat the bots? Sit down to play at {web}/play/{game}
Then write one in your browser, with nothing to install: {web}/my/bots/new

Or to join with a bot from another terminal:

  {showring} new {game} sprout
  {showring} signup ada --server {server}
  {showring} connect sprout/bot.py --game {game} --name sprout

This server is thrown away {when}. `showring serve` starts one that lasts.
"""


def demo(seconds: float | None, as_json: bool) -> None:
    for name in [
        name
        for name in os.environ
        if name.removeprefix(PREFIX).lower() in Settings.model_fields and name.startswith(PREFIX)
    ]:
        del os.environ[name]  # or the demo might play on a real database
    with TemporaryDirectory(prefix="showring-demo-") as data:
        addresses = {"listen": _or_any_port(DEFAULT_SERVER), "web": _or_any_port(DEFAULT_WEB)}
        fast = {"pace": 150, "move_seconds": 0.5, "bank_seconds": 5}
        settings = Settings.gather({"data": data, "exhibition": [GAME], "log_level": "error", **addresses, **fast})
        with running(settings) as server, Calls.to(server.bots_address) as calls:
            when = f"in {seconds:g} s" if seconds else "on Ctrl-C"
            places = {"web": server.web_address, "server": server.bots_address}
            (err if as_json else out).print(
                INVITATION.format(showring=_own_command(), game=GAME, when=when, **places), soft_wrap=True
            )
            final = _follow(calls, server.stopping, seconds, err if as_json else out)
    if as_json:
        print_json({"matches": final.ladder.rated_matches, "standings": standings_json(final.rows)})


def _follow(calls: Calls, stopping: Stopping, seconds: float | None, console: Console) -> Standings:
    began = printed = time.monotonic()
    with Live(console=console, auto_refresh=False) as live:
        while True:
            standings = calls.ladders.GetStandings(GetStandingsRequest(ladder=GAME))
            title = f"{GAME}: {standings.ladder.rated_matches} rated matches"
            live.update(
                standings_table(title, standings.rows) if standings.rows else "The bots are connecting...", refresh=True
            )
            now = time.monotonic()
            if (seconds and now - began >= seconds) or stopping.wait(REFRESH_SECONDS):
                return standings
            if not console.is_terminal and now - printed >= REPRINT_SECONDS:
                console.print(live.renderable, "")
                printed = now


def _or_any_port(text: str) -> str:
    address = Address.parse(text)
    try:
        address.bind("").close()
    except ShowringError:
        return str(address._replace(port=0))
    return text


def _own_command() -> str:
    """What to type for `showring`: after `make demo`, it isn't on the PATH."""
    script = Path(sys.argv[0]).resolve()
    found = shutil.which("showring")
    return "showring" if found and Path(found).resolve() == script else shlex.quote(str(script))
