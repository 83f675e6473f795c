import csv
import io

import pytest

from showring.files import LARGEST_SETTINGS, BadFile, read_bots, read_toml, to_csv

SAVINGS = [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-16-le", "\n"), ("cp1252", "\r")]


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8", line_end="\n"):
        (path := tmp_path / "file").write_bytes(text.replace("\n", line_end).encode(encoding))
        return path

    return save


@pytest.mark.parametrize(("encoding", "line_end"), SAVINGS)
def test_toml_is_read_however_it_was_saved(saved, encoding, line_end):
    path = saved('Name = "Café Cup"\nmatches-per-pairing\u00a0= 2\n', encoding, line_end)
    assert read_toml(path) == {"name": "Café Cup", "matches_per_pairing": 2}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name = Cup", "not valid TOML.*line 1"),
        ("name = 1\nNAME = 2", "the same key twice"),
        ("name\0\0", "not a text file"),
        pytest.param("#" * (LARGEST_SETTINGS + 1), "over the limit", id="large"),
    ],
)
def test_a_bad_toml_file_is_named_with_the_cause(saved, text, cause):
    with pytest.raises(BadFile, match=cause):
        read_toml(saved(text))


@pytest.mark.parametrize(("encoding", "line_end"), SAVINGS)
@pytest.mark.parametrize(
    "text",
    [
        "ada/sprout\nbo/weed",
        "# this week\n\n  ada/sprout \n\nbo/weed\n\n",
        "ada/sprout, bo/weed\n",
        'Name,Bot\n"Müller, Ada",ada/sprout\nn/a,bo/weed\n,\n',
        "sep=;\nSpring term;\n\nName;Bot\nAda;ada/sprout\nBo;bo/weed\n",
        "Bot\tJoined\nada/sprout\t#DIV/0!\nbo/weed\t03/2031\n",
    ],
)
def test_a_list_of_bots_is_read_as_typed_or_exported(saved, text, encoding, line_end):
    assert read_bots(saved(text, encoding, line_end)) == ["ada/sprout", "bo/weed"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("ada/sprout\nweed\n", 'the row "weed"'), ("a/a,b/b\nc/c\n", "must name one bot"), ("Bot\n", "lists nobody")],
)
def test_no_row_of_a_list_is_passed_over_in_silence(saved, text, cause):
    with pytest.raises(BadFile, match=cause):
        read_bots(saved(text))


def test_text_stays_text_in_a_spreadsheet():
    written = to_csv(["name", "points"], [["=1+1", -2], ["@x", 0.5], ['a,"b"', None]])
    assert list(csv.reader(io.StringIO(written)))[1:] == [["'=1+1", "-2"], ["'@x", "0.5"], ['a,"b"', ""]]
