import gzip

import msgspec
import pytest

from showring import Bot, exports, games, learn
from showring.local.arena import play_match
from showring.match import Clock
from showring.replay import BadReplay, Replay


def line_of(match, order=1):
    seats = range(match.game.seats)
    replay = msgspec.structs.asdict(Replay.of(match, [f"bot{seat}" for seat in seats])) | {"id": order}
    facts = {"ladder": "l", "season": 1, "order": order, "ended_at": 0, "versions": [1 for _ in seats]}
    return msgspec.json.encode(exports.ExportedMatch(**replay, **facts, ratings=[1500.0 + s for s in seats])) + b"\n"


def recorded(slug, seats, crash_at=None):
    """A match, and the turns that its bots answered."""
    turns = []

    class Recorder(Bot):
        def act(self, turn):
            if len(turns) == crash_at and not crashed:
                crashed.append(turn.seat)
                raise RuntimeError
            turns.append((turn.seat, turn.view, turn.legal_actions, turn.random.choice(turn.legal_actions)))
            return turns[-1][-1]

    crashed = []
    return play_match(games.load(slug, seats), [Recorder] * seats, 1, Clock()), turns


@pytest.mark.parametrize(
    ("slug", "seats", "crash_at"), [("goody-two-shoos", 3, None), ("farmers-fields", 5, None), ("plant", 3, 7)]
)
def test_decisions_are_just_what_the_bots_saw_and_chose(tmp_path, slug, seats, crash_at):
    match, turns = recorded(slug, seats, crash_at)
    (tmp_path / "x.gz").write_bytes(gzip.compress(line_of(match)))
    found = list(learn.decisions(tmp_path / "x.gz"))
    assert [(each.seat, each.view, each.legal_actions, each.action) for each in found] == turns
    assert (len(turns) < len(match.moves)) == bool(crash_at)
    assert all(each.rating == 1500 + each.seat and each.outcome == match.outcome for each in found)
    assert all(each.reward > 0 for each in found if match.outcome.ranks[each.seat] == 1)


def test_an_unpacked_file_reads_too_and_a_bad_move_is_named(tmp_path):
    match, _ = recorded("plant", 2)
    (tmp_path / "x.jsonl").write_bytes(line_of(match).replace(b'"farm ', b'"barn ', 1))
    with pytest.raises(BadReplay, match="match 1: move 1 is not legal"):
        list(learn.decisions(tmp_path / "x.jsonl"))


def test_a_file_cut_at_any_byte_keeps_its_whole_pages(tmp_path):
    match, _ = recorded("parched", 2)
    first, second = gzip.compress(line_of(match, 1) + line_of(match, 2)), gzip.compress(line_of(match, 3))
    for length in range(len(first + second) + 1):
        (tmp_path / "x.gz").write_bytes((first + second)[:length])
        size, last = exports.whole_part(tmp_path / "x.gz")
        expected = (
            (0, None) if length < len(first) else (length, 3) if length == len(first + second) else (len(first), 2)
        )
        assert (size, last and last.order) == expected


@pytest.mark.parametrize(
    "data",
    [b"x", b"notes\n", gzip.compress(b"notes\n")[:-4], gzip.compress(b'{"format":1}\n')],
    ids=["a byte", "text", "packed text, cut short", "other JSON"],  # gzip's bytes hold the time
)
def test_another_file_is_not_taken_for_an_export(tmp_path, data):
    (tmp_path / "x.gz").write_bytes(data)
    with pytest.raises(BadReplay, match=r"not an export|not a match"):
        exports.whole_part(tmp_path / "x.gz")
