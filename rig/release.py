"""Records what a release promises, for tests/releases: python -m rig.release FOLDER

That is its public surface, the database of a server that was killed in mid-match, and what the server said of it.
"""

import json
import sqlite3
from contextlib import closing
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import typer

from rig.crowd import Crowd, Member, Plan
from rig.showring import Server
from rig.surface import surface
from rig.waiting import wait_for
from showring import games

SURFACE, DATABASE, ANSWERS = "surface.txt", "database.sql", "answers.json"
#: The stored token of the account "ada", which owns an uploaded bot and the one that is in mid-match.
TOKEN = "example"
#: The ladder on which that match is played.
UNFINISHED = "slow"
CUP = 'name = "Cup"\ngame = "plant"\nformat = "knockout"\nentrants = ["ada/sprout", "house/greedy", "house/random"]\n'


def record(folder: Path) -> None:
    folder.mkdir(parents=True)
    (folder / SURFACE).write_text("".join(f"{line}\n" for line in sorted(surface())))
    with TemporaryDirectory() as scratch, Server(Path(scratch), "--pace", 1) as server:
        token = server.sign_up("ada")
        _fill(server, token)
        answers = {" ".join(question): server.json(*question, token=token) for question in _questions(server)}
        _kill_in_mid_match(server, token)
        with closing(sqlite3.connect(server.data / "showring.db")) as database:
            digests = sha256(TOKEN.encode()).digest(), sha256(token.encode()).digest()
            database.execute("UPDATE token SET digest = ? WHERE digest = ?", digests)
            database.executescript("DELETE FROM berth; DELETE FROM host")  # they name this machine
            (folder / DATABASE).write_text("".join(f"{statement}\n" for statement in database.iterdump()))
    lines = (f"{json.dumps(question)}: {json.dumps(answer)}" for question, answer in answers.items())
    (folder / ANSWERS).write_text("{\n" + ",\n".join(lines) + "\n}\n")


def _fill(server: Server, token: str) -> None:
    """A rated match of every game, an upload and a tournament."""
    members = [Member(token, "dial", slug) for slug in games.slugs()]
    with Crowd(server.folder, "crowd", Plan([server.address], members)):
        server.json("new", "plant", "sprout")
        server.json("submit", "sprout", "--game", "plant", "--name", "sprout", token=token)
        (server.folder / "cup.toml").write_text(CUP)
        server.json("tournament", "create", "cup.toml", token=server.admin_token)
        wait_for(lambda: server.json("tournament", "show", 1)["status"] == "finished", "the tournament", 300)
        wait_for(lambda: all(server.json("standings", slug) for slug in games.slugs()), "every game", 300)
        for slug in games.slugs():
            server.run("admin", "pause", slug, token=server.admin_token).check_returncode()
        wait_for(lambda: _is_settled(server), "the last matches to be rated and fitted", 300)


def _is_settled(server: Server) -> bool:
    unsettled = (
        "SELECT 1 FROM match WHERE status != 'finished' UNION SELECT 1 FROM ladder WHERE revision > fitted_revision"
    )
    return not _query(server, unsettled)


def _questions(server: Server) -> list[list[str]]:
    firsts = _query(server, "SELECT min(id) FROM match GROUP BY setup_id")
    return [
        *(["replay", str(match_id)] for (match_id,) in firsts),
        *([command, slug] for command in ("standings", "matches") for slug in ("plant", "dung-and-dragons")),
        ["tournament", "show", "1"],
        ["versions", "--game", "plant", "--name", "sprout"],
    ]


def _kill_in_mid_match(server: Server, token: str) -> None:
    """With some of its moves folded into the match, and some still in the journal."""
    ladder = ("admin", "create-ladder", UNFINISHED, "--game", "plant", "--bank-seconds", 600)
    server.run(*ladder, token=server.admin_token).check_returncode()
    plan = Plan([server.address], [Member(token, UNFINISHED, ladder=UNFINISHED)], think_seconds=1)
    with Crowd(server.folder, UNFINISHED, plan):
        wait_for(lambda: _query(server, "SELECT 1 FROM match, journal WHERE progress IS NOT NULL"), "a checkpoint")
        server.kill()


def _query(server: Server, query: str) -> list[Any]:
    with closing(sqlite3.connect(server.data / "showring.db")) as database:
        return database.execute(query).fetchall()


if __name__ == "__main__":
    typer.run(record)
