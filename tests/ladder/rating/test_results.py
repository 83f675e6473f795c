import sys

import pytest

from ladder import Result
from ladder.rating.results import read_results, seat_rows
from showring.files import BadFile, to_csv

HEADER = "match,player,rank\n"
PLAIN = HEADER + "1,Zoë,1\n1,bo,2\n2,bo,1\n2,Zoë,1\n"


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8", name="results.csv", by_seat=False):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return read_results(tmp_path / name, by_seat=by_seat)

    return read


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (PLAIN, "utf-8"),
        (PLAIN.replace("\n", "\r\n"), "utf-8-sig"),
        (PLAIN.replace(",", "\t"), "utf-16"),
        ("sep=;\n" + PLAIN.replace(",", ";"), "cp1252"),
        (PLAIN.replace(",", " , ").replace("Zoë", "Zoe\u0308", 1), "utf-8"),
        ("Club night, by match,,\n,,\n\n" + PLAIN + ",,\n\n", "utf-8"),
        (PLAIN.replace("bo,2", "bo,1.2E+01"), "utf-8"),
        (PLAIN.replace("2,bo", HEADER + "2,bo"), "utf-8"),
        (" RANK ;Note;Player;Match;\n1st;x;Zoë;a\n1,5;;bo;b\n2.00;;bo;a\n1,50;;Zoë;b;\n", "utf-8"),
    ],
)
def test_the_ways_spreadsheets_save_all_read_the_same(read, text, encoding):
    assert read(text, encoding).results == [Result(("Zoë", "bo"), (1, 2)), Result(("bo", "Zoë"), (1, 1))]


def test_our_own_csv_reads_back(read):
    names = ("=cmd()", "-x", "@home", "'tis", 'a, "b"')
    (result,) = read(to_csv(seat_rows.COLUMNS, [(1, name, 1) for name in names])).results
    assert result.players == names


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no header"),
        ("Title\nmatch,player,score\n", 'line 2: the header has no column "rank"'),
        ("match,player,rank,Rank\n", 'line 1: the header has two columns "rank"'),
        ("Date;Us;Them\n1;2;3\n", "line 1: .* Found: Date, Us, Them. Needed: match, player and rank .* white, black"),
        ("white,black,outcome\n", 'no column "result". Found: white, black, outcome. Needed'),
        ("white,black,result\na,b,Jan-00\n", 'line 2: the result "Jan-00" is not 1-0'),
        ("white,black,result\na,b,2\n", 'line 2: the result "2" is not'),
        ("white,black,result\na,,1-0\n", "line 2: the second player is missing"),
        ("white,black,result\na,b,*\n", "has no results to rate: 1 unfinished"),
        ('[White "a"]\n[Result "1-0"]\n\n1-0\n', "game 1: the tag Black is missing"),
        (HEADER, "has no results"),
        (HEADER + "1,a,1\n\n1,b,DNF\n", 'line 4: the rank "DNF" is not a place'),
        (HEADER + "1,a,1.000\n", 'line 2: the rank "1.000" is not a place'),
        (HEADER + "1,a,1\n,b,2\n", "line 3: the match is missing"),
        (HEADER + "1,\x1b[32ma,1\n", "line 2: the player .* holds a control character"),
        (HEADER + "1,a\n", "line 2: the rank is missing"),
        (HEADER + "1,Lovelace, Ada,1\n", "line 2: there are more cells than the header has"),
        (HEADER + '1,"a,1\n1,b,2\n', "line 2: the player runs over several lines"),
        (HEADER + "1," + "a" * 200_000, "line 2: field larger"),
        (PLAIN + "3,bo,1\n", 'line 6: match "3" has only one player'),
        (HEADER + "1,a,1\n" * 501, "line 502: over the limit of 500 rows for one match"),
    ],
    ids=lambda value: value[:50],
)
def test_a_fault_is_named_with_its_line(read, text, message):
    with pytest.raises(BadFile, match=message):
        read(text)


@pytest.mark.parametrize("limit", ["LARGEST_TABLE", "tally.MOST_PLAYERS", "tally.MOST_PAIRS"])
def test_a_file_past_a_limit_is_refused(read, monkeypatch, limit):
    monkeypatch.setattr(f"ladder.rating.results.{limit}", 1)
    with pytest.raises(BadFile, match="over the limit of 1 "):
        read(PLAIN)


GAMES = [Result(("Ann", "Bo"), (1, 2)), Result(("Bo", "Cy"), (1, 1)), Result(("Cy", "Ann"), (2, 1))]


@pytest.mark.parametrize(
    ("header", "results"),
    [
        ("white;black;result", ("1-0", "1/2-1/2", "0-1", "*")),
        ("White;Black;Result", ("1 \N{EN DASH} 0", "½:½", "'0-1", "")),
        ("Player 1;Player 2;Score", ("1", "0,5", "0.0", "?")),
        ("player_a;player_b;winner", ("Ann", "draw", "Ann", "")),
        ("white;black;winner", ("white", "Draw", "Black", "")),
        ("home;away;result", ("3:1", "0:0", "9:10", "-")),
        ("home;away;home_score;away_score", ("3;1", "0;0", "9;10", ";")),
    ],
)
def test_a_row_for_each_game(read, header, results):
    found = read(
        "\n".join([header, *map(";".join, zip(("Ann;Bo", "Bo;Cy", "Cy;Ann", "Bo;Ann"), results, strict=True))])
    )
    assert (found.results, found.left_out) == (GAMES, {"unfinished": 1})


def test_games_that_nobody_played_are_left_out(read):
    found = read("white,black,result\nAnn,Bo,1-0\nAnn,Cy,+/-\nBo,Cy,0-0\nBo,,bye\nCy,Cy,1-0\n")
    assert (found.results, found.omissions()) == (GAMES[:1], "3 unplayed, 1 against itself")


def pgn(moves, gap):
    games = [
        ("Ann", "Bo", "1-0"),
        ("Bo", "Cy", "1/2-1/2"),
        ("Bo", "Ann", "*"),
        ("?", "Bo", "1-0"),
        ("Cy", "Ann", "0-1"),
    ]
    tags = '[Event "Club"]\n[White "{}"]\n[Black "{}"]\n[Result "{}"]\n'
    return gap.join(tags.format(*game) + moves.format(game[2]) for game in games)


@pytest.mark.parametrize("name", ["games.pgn", "games.txt"])
@pytest.mark.parametrize(
    "text",
    [
        pgn("\n1. e4 {{+0.3/12 0.1s\n\n[%clk 0:01:00]}} e5 (1... c5) {}\n", "\n"),
        "% from an engine\n" + pgn("\n1. e4 e5 {}\n", "\n").replace("\n", "\r\n"),
        pgn("\n1. e4 e5 {}\n", ""),
        pgn("\n1. e4 e5 {}", ""),
        pgn("\n1. e4 e5 {}\n", "\ufeff"),
        pgn("\n1. P@h9 {}\n", "\n\n\n"),
        pgn("", "\n"),
    ],
    ids=["comments", "windows", "no gap", "no line end", "joined", "another game", "no moves"],
)
def test_pgn(read, text, name):
    found = read(text, name=name)
    assert (found.results, found.left_out) == (GAMES, {"unfinished": 1, "with an unknown player": 1})


def test_pgn_names_the_extra_that_it_needs(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "chess", None)
    with pytest.raises(BadFile, match="pip install chess"):
        read(pgn("", "\n"))


def test_a_seat_column_puts_the_players_in_their_seats(read):
    assert read("match,player,rank,seat\n1,Ann,1,2\n1,Cy,2,1\n", by_seat=True).results == GAMES[2:]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PLAIN, 'needs a column "seat"'),
        ("winner,loser\nAnn,Bo\n", "doesn't say who moved first"),
        ("match,player,rank,seat\n1,Ann,1,1\n1,Cy,2,1\n", "two players in one seat"),
        (HEADER + "".join(f"1,{n},{30 - n}\n" for n in range(25)), "up to 24 seats"),
    ],
    ids=range(4),
)
def test_seats_must_be_known_only_if_they_are_asked_for(read, text, message):
    assert read(text).results
    with pytest.raises(BadFile, match=message):
        read(text, by_seat=True)
