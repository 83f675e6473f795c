"""The line protocol's text."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from showring.protocol import lines
from showring.protocol.errors import StreamError
from showring.v1 import play_pb2 as pb

VIEW = {"board": [[None, "sweet corn"]], "by name": {"é": True}, "none": [], "note": "a\nb", "odds": 0.5}
TURN = pb.Turn(view_json=json.dumps(VIEW), legal_actions=["farm c2", "pass"])


def having_said(first):
    talk = lines.Conversation()
    assert list(talk.hear(first)) == []
    return talk


def test_a_turn_as_json_and_as_facts():
    rest = ["action farm c2", "action pass", "go 950", ""]
    assert having_said(b"ready\n").ask(TURN, 950).decode().split("\n") == [f"view {TURN.view_json}", *rest]
    assert having_said(b"ready flat\n").ask(TURN, 950).decode().split("\n") == [
        *("fact board.0.0 null", "fact board.0.1 sweet corn", "fact by_name.é true", "fact note a b", "fact odds 0.5"),
        *rest,
    ]


def test_a_void_match_ends_with_no_ranks():
    line = lines.end_line(pb.MatchEnded(match_id=3, void_reason="a\nfault"))
    assert line == b'end {"ranks": null, "scores": null, "reason": "a\\nfault", "match": 3}\n'


@given(st.sets(st.integers(0, 20)))
def test_output_means_the_same_wherever_the_pipe_cuts_it(cuts):
    talk, printed = having_said(b"ready\n"), "\r\n blé a1\r\n\npass\n".encode()
    for _ in range(2):
        talk.ask(TURN, 1)
    pieces = [printed[start:end] for start, end in zip([0, *sorted(cuts)], [*sorted(cuts), None], strict=True)]
    assert [action for piece in pieces for _, action in talk.hear(piece)] == ["blé a1", "pass"]


@pytest.mark.parametrize("flood", [b"x", b"\n", b" "])
def test_output_that_never_makes_a_line_is_refused(flood):
    talk = having_said(b"ready\n")
    assert list(talk.hear(flood * 4_096)) == []
    with pytest.raises(StreamError, match="over 4,096 bytes"):
        list(talk.hear(flood))
