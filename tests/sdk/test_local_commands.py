"""The commands that need no server."""

import json
import subprocess
import sys
from importlib.util import find_spec

import pytest
import typer

from rig.showring import run
from showring.cli import build_app

BOT = "from showring import Bot\n\nclass {name}(Bot):\n    def act(self, turn):\n        {body}\n"


@pytest.fixture
def showring(tmp_path):
    return lambda *arguments, **keywords: run(*arguments, folder=tmp_path, **keywords)


def write_bot(path, body="return turn.legal_actions[0]", name="First"):
    path.parent.mkdir(exist_ok=True)
    path.write_text(BOT.format(name=name, body=body))
    return path


def one_line(done):
    assert done.returncode != 0
    assert done.stdout == ""
    (line,) = done.stderr.splitlines()
    return line


def test_help_imports_no_grpc_sql_or_celery():
    script = (
        "import sys, showring.cli\nsys.argv[1:] = ['--help']\ntry: showring.cli.main()\nfinally: print(*sys.modules)"
    )
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "serve" in printed
    assert not {"grpc", "sqlalchemy", "celery", "numpy", "fastapi", "chardet"} & set(printed.splitlines()[-1].split())


def test_help_shows_no_value_for_a_flag(showring):
    shown = showring("tournament", "show", "--help").stdout
    assert "--watch" in shown
    assert "bool" not in shown.lower()


def test_every_command_that_reports_has_json():
    def lacking(path, command):
        if inner := getattr(command, "commands", None):
            return [found for name, each in inner.items() for found in lacking([*path, name], each)]
        return [] if any("--json" in parameter.opts for parameter in command.params) else [" ".join(path)]

    assert set(lacking([], typer.main.get_command(build_app()))) <= {"connect", "serve"}


def test_games_and_rules(showring):
    listed = {game["slug"]: game for game in json.loads(showring("games", "--json").stdout)}
    assert [game["apart"] for game in listed.values()] == [False] * 13 + [True] * 37 * bool(find_spec("pyspiel"))
    assert (listed["plant"]["seats"], listed["plant"]["default_seats"]) == ([2, 3, 4], 2)
    page = showring("rules", "plant").stdout
    assert json.loads(page.split("```json")[1].strip("`\n"))["size"] == 5


def test_a_seed_repeats_a_run_and_the_bots_change_seats(showring, tmp_path):
    write_bot(tmp_path / "chatty.py", "print('hm'); return turn.random.choice(turn.legal_actions)")
    arguments = ("play", "goody-two-shoos", "chatty.py", "greedy", "random", "--matches", 2, "--seed", 5, "--json")
    first, again = (json.loads(showring(*arguments, "--replays", "saved").stdout) for _ in range(2))
    assert first == again
    assert [match["players"] for match in first["matches"]] == [
        ["chatty.py", "greedy", "random"],
        ["random", "chatty.py", "greedy"],
    ]
    assert len(list((tmp_path / "saved").iterdir())) == 4


def test_search_beats_greedy_beats_random(showring):
    for better, worse in (("search", "greedy"), ("greedy", "random")):
        played = json.loads(showring("play", "plant", better, worse, "--matches", 60, "--seed", 1, "--json").stdout)
        assert sum(match["outcome"]["ranks"][match["players"].index(worse)] == 2 for match in played["matches"]) >= 34


def test_two_versions_of_a_bot_keep_their_own_helper_modules(showring, tmp_path):
    for folder, place in (("old", 0), ("new", -1)):
        bot = write_bot(tmp_path / folder / "bot.py", "return turn.legal_actions[PLACE]")
        bot.write_text("from choices import PLACE\n" + bot.read_text())
        (tmp_path / folder / "choices.py").write_text(f"PLACE = {place}")
    (match,) = json.loads(showring("play", "plant", "old/bot.py", "new", "--json").stdout)["matches"]
    assert [move["action"] for move in match["moves"][:2]] == ["farm e5", "farm a1"]


def test_a_bot_that_raises_forfeits_and_sees_only_its_own_frames(showring, tmp_path):
    write_bot(tmp_path / "bad.py", "raise KeyError('oops')")
    done = showring("play", "plant", "bad.py", "random", "--seed", 3, "--json")
    assert json.loads(done.stdout)["matches"][0]["outcome"]["ranks"] == [2, 1]
    assert "match with seed 3" in done.stderr
    assert [line.rsplit("/")[-1] for line in done.stderr.splitlines() if "File" in line] == ['bad.py", line 5, in act']


def test_json_is_alone_on_standard_output_whatever_a_bot_prints(showring, tmp_path):
    noise = "print('oink'); import os; os.system('echo moo'); import ctypes; ctypes.CDLL(None).puts(b'baa')"
    bot = write_bot(tmp_path / "noisy.py", f"{noise}; return turn.legal_actions[0]")
    played = showring("play", "plant", bot, "random", "--seed", 1, "--replays", ".", "--json")
    asked = showring("replay", "plant-1.json", "--bot", bot, "--at", 2, "--json")
    assert json.loads(played.stdout)["matches"] == [json.loads(asked.stdout)]
    assert all(sound in done.stderr for sound in ("oink", "moo", "baa") for done in (played, asked))


def test_a_person_plays_at_the_terminal(showring):
    done = showring("play", "plant", "random", "human", "--json", stdin="farm c3\nfarm b?\n FARM  B2\n" + "1\n" * 20)
    assert json.loads(done.stdout)["matches"][0]["moves"][0] == {"seat": 1, "action": "farm b2"}
    assert "no farm may stand on the middle square" in done.stderr
    assert "[2] farm b1" in done.stderr


@pytest.fixture
def replay(showring):
    return json.loads(showring("play", "plant", "random", "greedy", "--seed", 2, "--json").stdout)["matches"][0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_replay_opens_however_it_was_saved(showring, replay, tmp_path, encoding):
    (tmp_path / "m.json").write_text(json.dumps(replay, indent=1), encoding=encoding, newline="\r\n")
    assert json.loads(showring("replay", "m.json", "--verify", "--json").stdout) == replay


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda replay: replay["outcome"]["ranks"].reverse(), "but the replay says"),
        (lambda replay: replay["moves"][3].update(action="corn z9"), "move 4: corn z9 is not legal"),
        (lambda replay: replay["moves"].pop(), "lead to no outcome"),
        (lambda replay: replay.pop("seed"), "missing required field `seed`"),
        (lambda replay: replay.update(format=2), "upgrade Showring"),
    ],
)
def test_verify_names_what_was_changed(showring, replay, tmp_path, change, message):
    change(replay)
    (tmp_path / "m.json").write_text(json.dumps(replay))
    assert message in one_line(showring("replay", "m.json", "--verify"))


def test_a_replay_that_was_cut_short_says_so(showring, replay, tmp_path):
    (tmp_path / "short.json").write_text(json.dumps(replay | {"moves": replay["moves"][:5]}))
    assert "the moves lead to no outcome" in showring("replay", "short.json").stderr


def test_a_replay_of_older_rules_still_opens(showring, replay, tmp_path):
    (tmp_path / "m.json").write_text(json.dumps(replay | {"rules_version": 0}))
    done = showring("replay", "m.json")
    assert done.returncode == 0
    assert replay["moves"][-1]["action"] in done.stdout
    assert replay["outcome"]["reason"] in done.stdout


def test_a_bot_is_put_back_in_a_position_under_the_debugger(showring, replay, tmp_path):
    (tmp_path / "m.json").write_text(json.dumps(replay))
    write_bot(tmp_path / "mine.py")
    done = showring(
        "replay", "m.json", "--bot", "mine.py", "--at", 4, "--debug", stdin="p 'on board', len(turn.view['board'])\nc\n"
    )
    assert f"Move 4: greedy in seat 1 played {replay['moves'][3]['action']}" in done.stdout
    assert "('on board', 3)" in done.stdout
    assert "mine.py now plays " in done.stdout


@pytest.mark.parametrize(
    ("source", "arguments", "message"),
    [
        ("", ("play", "plnat", "random", "random"), 'unknown game "plnat"; did you mean "plant"?'),
        ("", ("play", "plant", "random"), "can't be played with 1 seats; it takes 2, 3, 4"),
        ("", ("play", "plant", "random", "gredy"), 'did you mean "greedy"?'),
        ("", ("play", "plant", "random", "missing.py"), "missing.py: no such file"),
        ("", ("play", "parched", "random", "random", "--option", "varient=basic"), 'did you mean "variant"?'),
        ("", ("play", "plant", "random", "random", "--option", "seats=3"), 'no option "seats"'),
        ("", ("play", "plant", "random", "random", "--matchs", "2"), "--matches"),
        ("", ("play", "plant", "random", "b.py"), "b.py has no bot"),
        ("def f(:", ("play", "plant", "random", "b.py"), "b.py doesn't import: SyntaxError"),
        ("\nimport nothing", ("connect", "b.py", "--game", "plant", "--name", "b"), "'nothing' (b.py, line 2)"),
        ("[1, 2", ("replay", "b.py"), "b.py is not a replay"),
    ],
)
def test_a_mistake_gets_one_clear_line(showring, tmp_path, source, arguments, message):
    (tmp_path / "b.py").write_text(source)
    assert message in one_line(showring(*arguments))
