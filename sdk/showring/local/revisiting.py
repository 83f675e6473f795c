"""Puts a bot back in a finished match, with the memory and the chance that it had there."""

from collections.abc import Callable, Iterator

from showring.bot import Bot, Turn
from showring.bots.faults import answer_of
from showring.local.arena import Arena, BotMaker
from showring.match import ILLEGAL_ACTIONS_TO_FORFEIT, Clock, EntryKind, Match
from showring.replay import Replay


class Revisit:
    """One seat of a replay, played again up to the move with this number."""

    def __init__(self, replay: Replay, number: int, seat: int, maker: BotMaker) -> None:
        #: The numbers of the earlier moves for which the bot has now chosen otherwise.
        self.differences: list[int] = []
        self._replay, self._number, self._seat = replay, number, seat
        self._match = Match(replay.load_game(), replay.seed, Clock())
        makers = [maker] * len(replay.players)
        self._arena = Arena(self._match, makers, players=replay.players, match_id=replay.id or 1)

    def catch_up(self) -> None:
        """Give the bot each of its earlier turns. Whatever it answers, the match goes as it went."""
        for number, action in self._earlier_moves():
            if self.ask(answer_of)[0] != action:
                self.differences.append(number)

    def ask(self, ask: Callable[[Bot, Turn], str]) -> tuple[str, Turn]:
        """As in a match, a bot is asked again after an illegal action, unless the game has a rule for that."""
        state, seat = self._match.state, self._seat
        for _ in range(1 if state.missed_action(seat) else ILLEGAL_ACTIONS_TO_FORFEIT):
            turn = self._arena.turn_of(seat)
            if (action := ask(self._arena.bot_in(seat), turn)) in state.legal_actions(seat):
                break
        return action, turn

    def _earlier_moves(self) -> Iterator[tuple[int, str]]:
        for number, entry in self._replay.entries():
            if number >= self._number:
                return
            if entry.seat == self._seat and entry.kind == EntryKind.MOVE and entry.seat not in self._match.forfeits:
                yield number, entry.text
            self._match.note(entry)
