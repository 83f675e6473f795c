"""The two promises, held against each recorded release. `python -m rig.release` makes a folder here."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from rig import release
from rig.showring import Server, run
from rig.surface import surface
from rig.waiting import wait_for
from showring.replay import Replay
from tests.system.wire import Wire

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob(f"*/{release.SURFACE}"))


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def released(request):
    return request.param


def as_far_as(old, new):
    """`new`, without the keys that have been added since `old`."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: as_far_as(old[key], value) for key, value in new.items() if key in old}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(as_far_as, old, new))
    return new


def test_nothing_public_has_gone_or_changed(released):
    assert sorted(set((released / release.SURFACE).read_text().splitlines()) - surface()) == []


def test_its_replay_files_open(released):
    answers = json.loads((released / release.ANSWERS).read_text())
    replays = [answer for question, answer in answers.items() if question.startswith("replay")]
    assert len({replay["game"] for replay in replays}) >= 13
    for replay in replays:
        assert as_far_as(replay, Replay.parse(json.dumps(replay), "a file").to_json()) == replay


def test_its_database_opens_whole_and_play_goes_on(released, backend, request, tmp_path, stack):
    (tmp_path / "data").mkdir()
    with closing(sqlite3.connect(tmp_path / "data/showring.db")) as database:
        database.executescript((released / release.DATABASE).read_text())
    flags = []
    if backend == "postgres":
        flags = ["--database", request.getfixturevalue("postgres").new_database()]
        run("restore", "data", *flags, folder=tmp_path).check_returncode()
    server = stack.enter_context(Server(tmp_path, *flags))
    # At once, since its match won't wait for it while all the questions are asked.
    bot = stack.enter_context(Wire(server.address, release.TOKEN, release.UNFINISHED, ladder=release.UNFINISHED))

    for question, answer in json.loads((released / release.ANSWERS).read_text()).items():
        if backend == "sqlite" or not question.startswith("replay"):  # the audit reads each of them on both
            assert as_far_as(answer, server.json(*question.split(), token=release.TOKEN)) == answer, question

    with bot:
        turn = bot.expect("turn")
        assert turn.turn > 1
        bot.move(turn)
        assert bot.play_out().outcome.reason == "no field could be placed"
    wait_for(lambda: server.json("standings", release.UNFINISHED), "the resumed match to be rated")
    assert server.audit()["problems"] == []
