"""`showring export` against a real server, over matches that were stored as a referee stores them."""

import gzip
import json
from contextlib import closing

import pytest

from ladder.store.db.database import Database
from showring import exports, learn
from showring.replay import BadReplay, Replay
from tests.ladder.store.filling import add_bot, play_matches, rate


def play(server, *tables):
    with closing(Database(server.database_url)) as database:
        ids = play_matches(database, [[add_bot(database, owner) for owner in table] for table in tables])
        rate(database)
    return ids


def ids_in(file):
    return [match.id for match in exports.read(file)]


def test_it_saves_resumes_and_refuses_the_wrong_file(bare_server, tmp_path):
    server, file = bare_server, tmp_path / "plant.jsonl.gz"
    first = play(server, ("ann", "bo"), ("bo", "cy"))
    assert server.json("export", "plant", file)["matches"] == 2
    line = gzip.decompress(file.read_bytes()).splitlines()[0]
    Replay.parse(line.decode(), "a line").verify()
    assert json.loads(line).items() >= {"players": ["ann/bot", "bo/bot"], "versions": [1, 1], "season": 1}.items()

    later = play(server, ("cy", "ann"))
    assert server.json("export", "plant", file) == {"file": str(file), "season": 1, "matches": 1, "resumed": True}
    whole = file.read_bytes()
    file.write_bytes(whole[:-30])
    with pytest.raises(BadReplay, match="cut short"):
        ids_in(file)
    assert server.json("export", "plant", file)["matches"] == 1
    assert ids_in(file) == first + later
    assert {decision.match for decision in learn.decisions(file)} == {*first, *later}

    notes, foreign = tmp_path / "notes.txt", tmp_path / "foreign.gz"
    notes.write_text("my notes")
    foreign.write_bytes(gzip.compress(json.dumps(json.loads(line) | {"seed": "another"}, separators=",:").encode()))
    for ladder, path, message in [
        ("parched", file, "holds season 1 of plant"),
        ("plant", notes, "is not an export"),
        ("plant", foreign, "came from another server"),
    ]:
        before = path.read_bytes()
        assert message in server.run("export", ladder, path).stderr
        assert path.read_bytes() == before
    assert "no bot called" in server.run("export", "plant", tmp_path / "none.gz", "--bot", "no/body").stderr
    assert not (tmp_path / "none.gz").exists()
