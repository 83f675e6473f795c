"""An author's round, by the commands in docs/bots.md: from a loss to a better version on the ladder."""

import json
from concurrent.futures import ThreadPoolExecutor

from rig.waiting import wait_for
from showring.v1.ladders_pb2 import MatchRequest
from tests.system.authors import PATIENCE_SECONDS, Author

#: It goes by its memory, its chance and its history, and gives up at its third move against anyone else.
FLAWED = """
from showring import Bot

class Sprout(Bot):
    def on_match_start(self, match):
        self.mood, self.turns, self.in_company = match.id, 0, len(set(match.players)) > 1

    def act(self, turn):
        self.mood, self.turns = self.mood + turn.random.randrange(10**6), self.turns + 1
        print("seen", len(turn.history))
        turn.note(f"mood {self.mood}")
        if self.in_company and self.turns >= 3:
            return "resign"
        return turn.legal_actions[self.mood % len(turn.legal_actions)]
"""
MENDED = FLAWED.replace("self.turns >= 3", "False")
SHY = MENDED.replace('print("seen", len(turn.history))', "assert turn.seat != 1")


def test_an_author_finds_a_loss_sees_why_and_tries_a_draft_before_promoting_it(bare_server, stack, tmp_path):
    author, file = Author(bare_server, stack), tmp_path / "bot.py"
    own, theirs = f"{author.name}/bot", f"rival-of-{author.name}/bot"

    def run(*arguments):
        done = bare_server.run(*arguments, token=author.token)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def standings():
        return [(row.bot, row.version, row.matches, row.elo) for row in author.calls.standings(author.ladder)]

    assert author.submit({"bot.py": FLAWED}).status == "active"
    with author.rival() as rival:
        turn = rival.expect("turn", PATIENCE_SECONDS)
        author.finish(rival, turn)
    before = wait_for(standings, "the loss to be rated")

    filters = "--bot", own, "--version", 1, "--rival", theirs, "--result", "lost"
    (lost,) = json.loads(run("matches", author.ladder, *filters, "--json"))
    assert author.calls.matches(author.ladder, 5, bot=own, result="won") == []
    replay = author.calls.replay(lost["id"])
    number = max(number for number, move in enumerate(replay.moves, 1) if move.seat != turn.seat)
    assert (len(replay.times_ms), bool(replay.notes)) == (len(replay.moves), False)
    file.write_text(FLAWED)
    stored, again = run("replay", replay.id, "--bot", file, "--at", number).split("\nseen ")
    mood = stored.rpartition("| ")[2]
    assert f" ms.\n      | seen {number - 1}\n      | mood " in stored
    assert again == f"{number - 1}\n      | {mood}\n{file} now plays {replay.moves[number - 1].action}.\n"
    assert sum(note.refused for note in author.calls.own_notes(replay.id)) == 3
    with bare_server.calls(bare_server.admin_token) as anothers:
        assert anothers.own_notes(replay.id) == []
    frames = author.calls.ladders.WatchMatch(MatchRequest(match_id=replay.id))
    assert [item.text for frame in frames for item in frame.seen] == [move.action for move in replay.moves]

    assert author.submit({"bot.py": SHY}).reason == "it crashed"
    assert "the bot failed in seat 1" in author.log()
    file.write_text(MENDED)
    assert json.loads(author.run("submit", file, "--draft", "--json").stdout)["status"] == "draft"
    with author.rival() as rival, ThreadPoolExecutor() as pool:
        rival.expect("welcome")
        asked = pool.submit(run, "challenge", "bot@3", theirs, "--game", "plant", "--json")
        for _ in range(2):
            rival.move(rival.expect("turn", PATIENCE_SECONDS))
            rival.play_out()
        played = json.loads(asked.result())["matches"]
    assert [(match["players"], match["versions"]) for match in played] == [
        ([own, theirs], [3, 1]),
        ([theirs, own], [1, 3]),
    ]
    assert all(match["reason"] == "no field could be placed" for match in played)
    assert (standings(), author.statuses()) == (before, ["ready", "failed", "draft"])

    assert json.loads(author.run("promote", "--json").stdout)["version"] == 3
    with author.rival() as rival:
        author.finish(rival, rival.expect("turn", PATIENCE_SECONDS))
    wait_for(lambda: (own, 3, 2) in [row[:3] for row in standings()], "the new version to be rated")
    assert [version.HasField("rating") for version in author.hosting.ListVersions(author.bot).versions] == [
        True,
        False,
        True,
    ]
    assert {row.bot for row in author.calls.standings(author.ladder) if row.retired} == {own}
