"""Matches on this machine, under the referee's rules."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from random import Random
from time import monotonic

import msgspec

from showring.bot import Bot, Turn
from showring.bots.faults import answer_of, report_crash
from showring.errors import ShowringError
from showring.games import Game, Outcome, Rng
from showring.games.rng import Seed
from showring.match import Cause, Clock, Match

BotMaker = Callable[[], Bot]


class Resigned(ShowringError):
    """A proxy's bot has given up or died."""


class OutOfTime(Exception):
    """A proxy has stopped waiting for its bot."""


class Proxy(Bot):
    """Stands for a bot in another process."""

    #: What its latest answer took, on its own clock.
    thought_ms = 0

    @abstractmethod
    def hear_refusal(self, seat: int, reason: str) -> None: ...

    @abstractmethod
    def hear_outcome(self, seat: int, outcome: Outcome) -> None: ...


class Startable(ABC):
    """A maker of proxies for one process."""

    @abstractmethod
    def start(self) -> None:
        """Have the process running. This is on no clock."""

    @abstractmethod
    def __call__(self) -> Proxy: ...


class Arena:
    """A match and its bots. A bot in this process can't be interrupted, so it is judged when it answers."""

    def __init__(self, match: Match, makers: Sequence[BotMaker], name: str = "") -> None:
        self._match, self._makers, self._name = match, makers, name or f"with seed {match.seed}"
        self._bots: dict[int, Bot] = {}
        # Drawn one way from the seed, so that a bot's own dice say nothing of the deal.
        self._randoms = [Random(Rng(match.seed, f"bot {seat}").below(1 << 32)) for seat in range(match.game.seats)]

    def play(self, until: int | None = None) -> None:
        """Play to the end, or `until` a seat is to move for which the caller answers."""
        match = self._match
        while match.outcome is None:
            if match.waiting[0] == until:
                return
            self._ask(match.waiting[0])
        for seat, bot in self._bots.items():
            if isinstance(bot, Proxy):
                bot.hear_outcome(seat, match.outcome)

    def _ask(self, seat: int) -> None:
        match, name = self._match, self._name
        view, legal = msgspec.json.encode(match.state.view(seat)), match.state.legal_actions(seat)
        try:
            if seat not in self._bots and isinstance(maker := self._makers[seat], Startable):
                maker.start()
            turn = Turn(match.game, seat, view, legal, match.time_left_ms(seat) / 1000, self._randoms[seat])
            asked = monotonic()
            if seat not in self._bots:
                self._bots[seat] = self._makers[seat]()
            action = answer_of(self._bots[seat], turn)
        except OutOfTime:
            match.time_out(seat)
        except Resigned as reason:
            print(f"match {name}, seat {seat}: {reason}", file=sys.stderr)
            match.forfeit(seat, Cause.CRASH)
        except (Exception, SystemExit) as error:
            report_crash(error, name, seat)
            match.forfeit(seat, Cause.CRASH)
        else:
            bot = self._bots[seat]
            ms = bot.thought_ms if isinstance(bot, Proxy) else int((monotonic() - asked) * 1000)
            if refusal := match.answer(seat, action, ms):
                print(f"match {name}, seat {seat}: {refusal}", file=sys.stderr)
                if isinstance(bot, Proxy):
                    bot.hear_refusal(seat, refusal)


def play_match(game: Game, makers: Sequence[BotMaker], seed: Seed, clock: Clock, name: str = "") -> Match:
    match = Match(game, seed, clock)
    Arena(match, makers, name).play()
    return match
