"""`showring new`. tests/system/test_languages.py takes the starters on to a rating."""

import runpy

import pytest

from rig.showring import run
from showring import games
from showring.bots import Random
from showring.cli.new import Language, new
from showring.errors import ShowringError
from showring.local.arena import play_match
from showring.match import Clock


@pytest.mark.parametrize("slug", games.slugs())
def test_the_python_starter_plays_every_game(slug, tmp_path):
    new(slug, tmp_path)
    starter, game = runpy.run_path(str(tmp_path / "bot.py"))["Sprout"], games.load(slug)
    starter.act.__globals__["MOST_TRIED"] = 2
    match = play_match(game, [starter, *[Random] * (game.seats - 1)], 1, Clock(60_000, 0))
    assert match.outcome
    assert not match.forfeits


def test_nothing_is_overwritten(tmp_path):
    (tmp_path / "bot.py").write_text("mine")
    done = run("new", "plant", ".", folder=tmp_path)
    assert (done.returncode, done.stderr) == (1, "showring: bot.py exists already; give another folder\n")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("bot.py", "mine")]


@pytest.mark.parametrize("file", ["bot.py", "showring.toml", "mine.py"])
def test_another_bot_is_not_displaced(tmp_path, file):
    (tmp_path / file).write_text("from showring import Bot")
    with pytest.raises(ShowringError, match=f"{file}.*; give another folder"):
        new("plant", tmp_path, Language.NODE)
    assert [path.name for path in tmp_path.iterdir()] == [file]


@pytest.mark.parametrize(("folder", "name"), [("hen", "hen"), ("_My Bot (2)", "my-bot-2"), ("苗", "sprout")])
def test_the_name_that_is_suggested_is_the_folders(tmp_path, capsys, folder, name):
    new("plant", tmp_path / folder)
    assert capsys.readouterr().out.endswith(f" --name {name}\n")
