import json

import pytest

from launcher.cli.rate_command import rate
from showring.files import to_csv


@pytest.fixture
def two_clubs(tmp_path):
    games = [("[red]ada", "bo")] * 10 + [("bo", "[red]ada"), ("x", "y"), ("y", "x")]
    rows = [(number, player, rank) for number, game in enumerate(games) for rank, player in enumerate(game, 1)]
    (tmp_path / "results.csv").write_text(to_csv(("match", "player", "rank"), rows))
    return tmp_path / "results.csv"


def test_json_is_all_that_reaches_standard_output(two_clubs, capsys):
    rate(two_clubs, no_prior=True, as_json=True)
    printed = capsys.readouterr()
    rows = [(row["player"], round(row["rating"]), row["matches"], row["group"]) for row in json.loads(printed.out)]
    assert rows == [("[red]ada", 1700, 11, 1), ("bo", 1300, 11, 1), ("x", 1500, 2, 2), ("y", 1500, 2, 2)]
    assert "2 groups that never met" in printed.err


def test_each_group_has_a_table_and_names_stay_text(two_clubs, capsys):
    rate(two_clubs)
    first, second = capsys.readouterr().out.split("Group 2")
    assert first.index("[red]ada") < first.index("bo")
    assert " x " in second


@pytest.mark.parametrize("twin", ["ADA", "ada.", "\N{FULLWIDTH LATIN SMALL LETTER A}da"])
def test_names_that_look_alike_are_pointed_out(tmp_path, capsys, twin):
    rows = [(1, "ada", 1), (1, "bo", 2), (2, twin, 1), (2, "bo", 2)]
    (tmp_path / "results.csv").write_text(to_csv(("match", "player", "rank"), rows), encoding="utf-8")
    rate(tmp_path / "results.csv")
    (warning,) = capsys.readouterr().err.splitlines()
    assert (f'"{twin}"' in warning, '"ada"' in warning, "rated apart" in warning) == (True, True, True)
