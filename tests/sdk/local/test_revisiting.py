"""A bot's hooks, history and notes in the arena, and putting it back in a finished match."""

from showring import Bot, games
from showring.bots import Random
from showring.bots.faults import answer_of
from showring.local.arena import play_match
from showring.local.revisiting import Revisit
from showring.match import Clock
from showring.replay import Replay
from showring.viewer.result import moves

CLOCK = Clock(600_000, 7)


class Moody(Bot):
    """Goes by its memory, its chance and its history, and begins with an illegal action."""

    def on_match_start(self, match):
        self.mood = match.id

    def act(self, turn):
        self.mood += 1 + turn.random.randrange(1_000) + len(turn.history)
        turn.note(f"<mood> {self.mood}")
        began, self.began = hasattr(self, "began"), True
        return turn.legal_actions[self.mood % len(turn.legal_actions)] if began else "nonsense"


def test_an_unchanged_bot_repeats_each_of_its_moves_and_its_notes():
    replay = Replay.of(play_match(games.load("plant"), [Random, Moody], 5, CLOCK), ["random", "moody"])
    own = [number for number, move in enumerate(replay.moves, 1) if move.seat == 1]
    assert [note.refused for note in replay.notes_on(own[0])] == [False, True, False]
    assert f"&lt;mood&gt; {replay.notes[0].text.split()[1]}" in str(moves(replay, linked=True))
    for number in own:
        revisit = Revisit(replay, number, 1, Moody)
        revisit.catch_up()
        action, turn = revisit.ask(answer_of)
        assert (action, turn.noted) == (replay.moves[number - 1].action, replay.notes_on(number)[-1].text)
        assert revisit.differences == []


def test_a_bot_hears_of_the_start_and_of_the_end_even_if_it_crashed():
    heard = []

    class Frail(Bot):
        def on_match_start(self, match):
            heard.append((match.id, match.seat, match.players, match.clock))

        def act(self, turn):
            turn.note("last words")
            raise ValueError

        def on_match_end(self, outcome):
            heard.append(outcome.ranks)
            raise ValueError

    match = play_match(games.load("plant"), [Random, Frail], 1, CLOCK, "", ["a", "b"], 9)
    assert heard == [(9, 1, ["a", "b"], CLOCK), [1, 2]]
    assert [(note.move, note.text) for note in match.notes] == [(len(match.moves) + 1, "last words")]
