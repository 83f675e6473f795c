import json

import pytest

from launcher.cli.rate_command import rate
from showring.cli.tournament_exports import match_rows
from showring.errors import ShowringError
from showring.files import to_csv
from showring.v1.tournaments_pb2 import Tournament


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


def rated(tmp_path, capsys, text, **options):
    (tmp_path / "results.csv").write_text(text)
    rate(tmp_path / "results.csv", as_json=True, **options)
    printed = capsys.readouterr()
    return {row["player"]: row for row in json.loads(printed.out)}, printed.err


def test_engine_results_are_put_in_order(tmp_path, capsys):
    rows, _ = rated(tmp_path, capsys, "white,black,result\nAlder,Birch,1-0\nBirch,Cedar,1/2-1/2\nCedar,Alder,1-0\n")
    assert list(rows) == ["Cedar", "Alder", "Birch"]


def test_two_wins_in_three_are_120_points_above_the_anchor(tmp_path, capsys):
    text = "white,black,result\nAlder,Birch,1-0\nBirch,Alder,0-1\nAlder,Birch,0-1\n"
    rows, _ = rated(tmp_path, capsys, text, no_prior=True, anchor=["Birch=2000"])
    assert [round(row["rating"]) for row in rows.values()] == [2120, 2000]


@pytest.mark.parametrize("anchors", [["Birch"], ["=3"], ["Birch=high"], ["Birch=1", "Birch=2"]])
def test_a_malformed_anchor_is_refused(two_clubs, anchors):
    with pytest.raises(ShowringError, match=r"NAME=RATING|two ratings"):
        rate(two_clubs, anchor=anchors)


def test_the_first_movers_edge_is_reported(tmp_path, capsys):
    text = "white,black,result\n" + "a,b,1-0\nb,a,1-0\n" * 10 + "a,b,0-1\nb,a,0-1\n"
    rows, _ = rated(tmp_path, capsys, text, no_prior=True, seat_advantage=True)
    assert [round(seat["points"]) for seat in rows["a"]["seat_advantages"]["2"]] == [200, -200]
    rate(tmp_path / "results.csv", no_prior=True, seat_advantage=True)
    assert "The first seat is worth +400 ±" in capsys.readouterr().out


def test_a_tournaments_export_is_rated_without_its_walkovers_and_voids(tmp_path, capsys):
    matches = [
        {"match_id": 1, "status": "finished", "players": ["a/x", "b/y"], "ranks": [1, 2]},
        {"match_id": 2, "status": "void", "players": ["a/x", "b/y"], "ranks": [2, 1]},
        {"match_id": 3, "status": "running", "players": ["a/x", "b/y"]},
        {"status": "walkover", "players": ["a/x", "c/z"], "ranks": [2, 1]},
        {"status": "walkover", "players": ["b/y", "c/z"], "ranks": [2, 1]},
        {"status": "waiting", "players": ["a/x", ""]},
    ]
    rows, said = rated(tmp_path, capsys, to_csv(*match_rows(Tournament(pairings=[{"round": 1, "matches": matches}]))))
    assert [(player, row["matches"]) for player, row in rows.items()] == [("a/x", 1), ("b/y", 1)]
    assert "Left out: 2 by walkover, 2 unfinished, 1 void." in said
