"""An account that uploads bots, and small bots for it to upload."""

import io
import secrets
import textwrap
import zipfile

from rig.processes import find_program
from rig.waiting import wait_for
from showring.v1 import hosting_pb2 as pb
from showring.v1.hosting_pb2_grpc import HostingStub
from tests.system.wire import Wire, create_ladder

#: Bots run at a low priority, so on a loaded machine they start slowly.
PATIENCE_SECONDS = 180
#: Keeps npm to the one job of installing, and to its cache where that will do.
NPM_SETTINGS = {
    "npm_config_audit": "false",
    "npm_config_fund": "false",
    "npm_config_update_notifier": "false",
    "npm_config_prefer_offline": "true",
}


def bot_that(deed="pass", in_openings=False):
    """The files of a bot that does a deed on its first turn of a match, and always takes the first legal action."""
    source = f"""
import os, socket, threading
from showring import Bot

class Doer(Bot):
    def on_match_start(self, match):
        self.began = match.id == 0 and {not in_openings}  # a trial's opening in another seat

    def act(self, turn):
        if not self.began:
            self.began = True
{textwrap.indent(textwrap.dedent(deed), " " * 12)}
        return turn.legal_actions[0]
"""
    return {"bot.py": source}


def script(text):
    """The files of a shell script that speaks the line protocol."""
    return {"showring.toml": 'run = "sh bot.sh"', "bot.sh": text}


FOUR_LINES = script("""echo ready
while read -r word rest; do
  case $word in action) move=$rest;; go) echo "$move";; esac
done
""")


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return packed.getvalue()


class Author:
    """Has one bot, on a ladder of its own, where it plays only while the test connects its `rival`."""

    def __init__(self, server, stack, move_ms=600_000):
        find_program("bwrap", "bubblewrap")
        self.name = f"author-{secrets.token_hex(3)}"
        self.server, self.token = server, server.sign_up(self.name)
        self.ladder = create_ladder(server, self.name, move_ms=move_ms)
        self.bot = pb.OwnBot(game="plant", name="bot")
        self.calls = stack.enter_context(server.calls(self.token))
        self.hosting = HostingStub(self.calls.channel)
        self._rivals_token = server.sign_up(f"rival-of-{self.name}")

    def upload(self, archive):
        header = pb.SubmitRequest.Header(bot=self.bot, ladder=self.ladder)
        chunks = [pb.SubmitRequest(chunk=archive[at : at + 500_000]) for at in range(0, len(archive), 500_000)]
        self.hosting.Submit(iter([pb.SubmitRequest(header=header), *chunks]))

    def verdict(self):
        """The newest version, once its trial is over."""
        newest = self.hosting.ListVersions(self.bot).versions[0]
        return None if newest.status == "trial" else newest

    def submit(self, files):
        self.upload(zipped(files))
        return wait_for(self.verdict, "a verdict", PATIENCE_SECONDS, every=0.25)

    def statuses(self):
        return [version.status for version in reversed(self.hosting.ListVersions(self.bot).versions)]

    def log(self):
        return "".join(entry.text for entry in self.hosting.GetLogs(pb.GetLogsRequest(bot=self.bot)).entries)

    def rival(self):
        return Wire(self.server.address, self._rivals_token, ladder=self.ladder)

    def run(self, *arguments):
        return self.server.run(*arguments, "--game", "plant", "--name", "bot", token=self.token)

    def finish(self, rival, turn=None):
        """Retire the bot, and have the rival play out their match. Returns the replay."""
        self.hosting.Retire(self.bot)
        if turn:
            rival.move(turn)
        return self.calls.replay(rival.play_out().match_id)
