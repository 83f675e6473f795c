"""The line protocol, with the same programs in `showring play`, `showring connect` and a sandbox."""

import json
import signal

import pytest

from rig.showring import Server, run
from rig.waiting import wait_for
from tests.system.authors import FOUR_LINES, Author, script


@pytest.fixture(scope="module")
def quiet_server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("lines"), "--no-house", "--pace", 0) as server:
        yield server


class Place:
    """`play` has a program play matches of Plant, and returns the causes of each one's forfeits."""

    def __init__(self, request, stack, folder):
        self.request, self.stack, self.folder = request, stack, folder

    def write(self, files):
        for name, text in files.items():
            (self.folder / name).write_text(text)

    def author(self, move_ms):
        return Author(self.request.getfixturevalue("quiet_server"), self.stack, move_ms)

    def against_a_rival(self, author, matches):
        with author.rival() as rival:
            played = [rival.play_out().match_id for _ in range(matches)]
            author.hosting.Retire(author.bot)
        self.notes = lambda: [note.text for note in author.calls.own_notes(played[0])]
        return [[forfeit.cause for forfeit in author.calls.replay(match).forfeits] for match in played]


class InLocalPlay(Place):
    def play(self, files, matches=1, move_ms=600_000):
        self.write(files)
        flags = "--matches", matches, "--move-seconds", move_ms / 1000, "--bank-seconds", 0, "--json"
        done = run("play", "plant", ".", "random", *flags, folder=self.folder)
        self.log = lambda: done.stderr
        played = json.loads(done.stdout)["matches"] if done.stdout else []
        self.notes = lambda: [note["text"] for note in played[0]["notes"]]
        return [[forfeit["cause"] for forfeit in match["forfeits"]] for match in played]


class DiallingIn(Place):
    def play(self, files, matches=1, move_ms=600_000):
        self.write(files)
        author = self.author(move_ms)
        bot = author.server.connect(self.folder, "plant", "bot", author.token, "--ladder", author.ladder)
        self.bot, self.log = self.stack.enter_context(bot), lambda: bot.log
        wait_for(lambda: "is on the" in bot.log or "showring: " in bot.log, "the bot to start")
        return [] if "showring: " in bot.log else self.against_a_rival(author, matches)


class InASandbox(Place):
    def play(self, files, matches=1, move_ms=600_000):
        author = self.author(move_ms)
        self.log = author.log
        return [] if author.submit(files).reason else self.against_a_rival(author, matches)


@pytest.fixture(params=[InLocalPlay, DiallingIn, InASandbox])
def place(request, stack, tmp_path):
    return request.param(request, stack, tmp_path)


def answering(answer, end=":", first="echo ready"):
    return script(f"""{first}
while read -r word rest; do
  case $word in start|end|seen) echo "$word $rest" >>/dev/stderr;; esac
  case $word in action) move=$rest;; go) {answer};; end) {end};; esac
done""")


def test_a_program_is_told_of_each_match_and_may_end_its_lines_as_windows_does(place):
    files = answering(r'''printf '%s \r\n\r\n' "$move"''', first=r"printf '\357\273\277ready\r\n'")
    assert place.play(files, matches=2) == [[], []]

    def told():
        lines = [line.partition(" ") for line in place.log().splitlines() if line.startswith(("start {", "end {"))]
        return len(lines) >= 4 and [(word, json.loads(rest)) for word, _, rest in lines[:4]]

    words, (start, end, *_) = zip(*wait_for(told, "two matches in the log"), strict=True)
    assert words == ("start", "end", "start", "end")
    assert place.log().partition("end {")[0].count("seen 1 farm ") == 1
    assert (start["game"], start["seats"], len(start["players"]), start["match"]) == ("plant", 2, 2, end["match"])
    assert (start["seat"] in (0, 1), min(end["ranks"]), end["reason"]) == (True, 1, "no field could be placed")


def test_what_a_program_says_in_a_turn_is_its_note_on_that_move(place):
    assert place.play(answering('n=$((n + 1)); echo "thought $n" >&2; echo "$move"')) == [[]]
    last_lines = [note.splitlines()[-1] for note in place.notes()]
    assert last_lines[:3] == ["thought 1", "thought 2", "thought 3"]


def test_a_program_may_exit_after_each_match_even_slowly(place):
    """By then it has been sent the next one."""
    assert place.play(answering('echo "$move"', end="sleep 0.3; exit"), matches=3) == [[]] * 3


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (script("echo Loading; echo ready"), 'printed "Loading" where `ready` or `ready flat` was due; standard'),
        (answering('echo "eval 3"; echo "$move"'), "print anything else to standard error"),
        (answering("tr '\\0' x </dev/zero"), "printed over 4,096 bytes with no end of a line"),
        (answering("exit 3"), "exited with status 3"),
    ],
    ids=["no ready", "debug text", "an endless line", "a crash"],
)
def test_a_mistake_is_named_and_wins_nothing(place, files, words):
    assert all(place.play(files))
    wait_for(lambda: words in place.log(), "the mistake to be named")


def test_an_answer_that_is_never_flushed_is_named(place):
    assert all(causes == ["timeout"] for causes in place.play(answering(":"), move_ms=500))
    wait_for(lambda: "gave no answer in time; if it printed its action" in place.log(), "the mistake to be named")


@pytest.mark.parametrize("place", [InLocalPlay, InASandbox], indirect=True)
def test_starting_again_is_on_no_clock(place):
    files = answering('echo "$move"', end="exit", first="sleep 2.5; echo ready")
    assert place.play(files, matches=2, move_ms=1_000) == [[], []]


def test_a_program_that_dials_in_finishes_its_match_at_ctrl_c(request, stack, tmp_path):
    place = DiallingIn(request, stack, tmp_path)
    place.write(FOUR_LINES)
    author = place.author(600_000)
    bot = stack.enter_context(author.server.connect(tmp_path, "plant", "bot", author.token, "--ladder", author.ladder))
    with author.rival() as rival:
        turn = rival.expect("turn")
        bot.family()[0].send_signal(signal.SIGINT)
        wait_for(lambda: "finishing the matches" in bot.log, "the bot to begin leaving")
        rival.move(turn)
        assert rival.play_out().outcome.reason == "no field could be placed"
    wait_for(lambda: not bot.family(), "the command to end")
