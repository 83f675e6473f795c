import pytest

from ladder import Result
from ladder.rating import results_file
from ladder.rating.results_file import read_results
from showring.files import BadFile, to_csv

HEADER = "match,player,rank\n"
PLAIN = HEADER + "1,Zoë,1\n1,bo,2\n2,bo,1\n2,Zoë,1\n"


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "results.csv").write_bytes(text.encode(encoding))
        return read_results(tmp_path / "results.csv")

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
    assert read(text, encoding) == [Result(("Zoë", "bo"), (1, 2)), Result(("bo", "Zoë"), (1, 1))]


def test_our_own_csv_reads_back(read):
    names = ("=cmd()", "-x", "@home", "'tis", 'a, "b"')
    (result,) = read(to_csv(results_file.COLUMNS, [(1, name, 1) for name in names]))
    assert result.players == names


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no header"),
        ("Title\nmatch,player,score\n", 'line 2: the header has no column "rank"'),
        ("match,player,rank,Rank\n", 'line 1: the header has two columns "rank"'),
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


@pytest.mark.parametrize("limit", ["LARGEST_FILE", "MOST_PLAYERS", "MOST_PAIRS"])
def test_a_file_past_a_limit_is_refused(read, monkeypatch, limit):
    monkeypatch.setattr(results_file, limit, 1)
    with pytest.raises(BadFile, match="over the limit of 1 "):
        read(PLAIN)
