import csv
import io

import pytest

from showring.files import LARGEST_SETTINGS, BadFile, decode, read_toml, to_csv
from showring.rosters import read_bots, read_roster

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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("text", ["Łukasz", "Søren\n", "José\n", "Ada 🐑\n", "a+AGE-b ~{ab~}", ""])
def test_short_unicode_is_read_rightly(text, encoding):
    assert decode(text.encode(encoding), "a file") == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Name\nŁukasz\nAda\n", "cp1250"),
        ("Name\nJiří Dvořák\nTomáš Černý\n", "cp1250"),
        ("Name\nSøren\nZoë\n", "cp1252"),
        ("Name\nИван Петров\nОльга\n", "cp1251"),  # noqa: RUF001
        ("é", "utf-8"),
        pytest.param("Ada\n" * 60_000 + "Zoë\n", "utf-8", id="one late accent"),
    ],
)
def test_the_encoding_is_told_from_the_text(text, encoding):
    assert decode(text.encode(encoding), "a file") == text
    assert decode(text.encode(encoding) + b"\x1a", "a file") == text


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


def table(path):
    rows = read_roster(path).rows
    return [list(rows[0]), *(list(row.values()) for row in rows)]


@pytest.mark.parametrize("people", [1, 2, 8])
@pytest.mark.parametrize("header", ["Name,Role\n", "Spring term\n\nName,Role\n", "Students\nName,Role\n", ""])
@pytest.mark.parametrize("role", ["Student", "Player"])
def test_a_role_is_never_taken_for_a_header(saved, header, role, people):
    rows = [[f"Person {number}", role] for number in range(people)]
    assert table(saved(header + "\n".join(map(",".join, rows))))[1:] == rows


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ada\n\nBo\n", [["name"], ["Ada"], ["Bo"]]),
        ("Student\nAda\n", [["Student"], ["Ada"]]),
        (
            "Ada,Email\nBo,Email\nCy,Post\n",
            [["column 1", "column 2"], ["Ada", "Email"], ["Bo", "Email"], ["Cy", "Post"]],
        ),
        ("Name,Contact\nAda,Email\n", [["Name", "Contact"], ["Ada", "Email"]]),
        ('Name;E-mail;\n"Müller; Ada";;\n;b@x.org;\n', [["Name", "E-mail"], ["Müller; Ada", ""], ["", "b@x.org"]]),
        ("#,Name\n#1,Ada\n#N/A,Bo\n# not, yet\n", [["#", "Name"], ["#1", "Ada"], ["#N/A", "Bo"]]),
        ("Name,Name\nAda,Byron,late\n", [["Name", "Name 2", "column 3"], ["Ada", "Byron", "late"]]),
        ('Name,Note\nAda,"two\nlines"\nAda,\n', [["Name", "Note"], ["Ada", "two lines"], ["Ada", ""]]),
    ],
)
def test_a_roster_keeps_every_row_and_column(saved, text, expected):
    assert table(saved(text)) == expected


def test_a_roster_pasted_from_a_chat_has_a_header_if_it_names_teams(saved):
    assert read_roster(saved("```csv\nlogin,team\nada,Owls\n```\n")).rows == [{"login": "ada", "team": "Owls"}]


def test_what_is_passed_over_is_named(saved):
    assert read_roster(saved("# draft\nAI 101,\nName,Role\nAda,TA\n")).passed_over == [
        "# draft",
        "AI 101",
        "Name, Role",
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [('Name\n"Ada\nBo\nCy\n', "check the quotes"), ("Ada\nBo\nName\nZoë\n", '"Bo" may be data or a title')],
)
def test_a_roster_that_would_lose_rows_is_refused(saved, text, cause):
    with pytest.raises(BadFile, match=cause):
        read_roster(saved(text))


def test_text_stays_text_in_a_spreadsheet():
    written = to_csv(["name", "points"], [["=1+1", -2], ["@x", 0.5], ['a,"b"', None]])
    assert list(csv.reader(io.StringIO(written)))[1:] == [["'=1+1", "-2"], ["'@x", "0.5"], ['a,"b"', ""]]
