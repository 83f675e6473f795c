"""Matches on this machine, under the referee's rules."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from random import Random
from time import monotonic

import msgspec

from showring.bot import Bot, MatchFacts, Turn
from showring.bots.faults import answer_of, report_crash, say_goodbye
from showring.errors import ShowringError
from showring.games import Game
from showring.games.rng import Seed
from showring.match import Cause, Clock, Match, bot_seed

BotMaker = Callable[[], Bot]


class Resigned(ShowringError):
    """A proxy's bot has given up or died."""


class OutOfTime(Exception):
    """A proxy has stopped waiting for its bot."""


class Proxy(Bot):
    """Stands for a bot in another process."""

    #: What its latest answer took, on its own clock.
    thought_ms = 0
    #: For the chance of the bot that it stands for.
    random_seed = 0

    @abstractmethod
    def hear_refusal(self, seat: int, reason: str) -> None: ...


class Startable(ABC):
    """A maker of proxies for one process."""

    @abstractmethod
    def start(self) -> None:
        """Have the process running. This is on no clock."""

    @abstractmethod
    def __call__(self) -> Proxy: ...


class Arena:
    """A match and its bots. A bot in this process can't be interrupted, so it is judged when it answers."""

    def __init__(
        self, match: Match, makers: Sequence[BotMaker], name: str = "", players: Sequence[str] = (), match_id: int = 1
    ) -> None:
        self._match, self._makers, self._name = match, makers, name or f"with seed {match.seed}"
        self._id, self._players = match_id, players or [f"local/seat{seat}" for seat in range(match.game.seats)]
        self._bots: dict[int, Bot] = {}
        self._randoms = [Random(bot_seed(match.seed, seat)) for seat in range(match.game.seats)]

    def play(self, until: int | None = None) -> None:
        """Play to the end, or `until` a seat is to move for which the caller answers."""
        match = self._match
        while match.outcome is None:
            if match.waiting[0] == until:
                return
            self._ask(match.waiting[0])
        for bot in self._bots.values():
            say_goodbye(bot, match.outcome)

    def turn_of(self, seat: int) -> Turn:
        """A waiting seat's decision, whose clock starts now."""
        match = self._match
        view, legal = msgspec.json.encode(match.state.view(seat)), match.state.legal_actions(seat)
        seconds = match.time_left_ms(seat) / 1000
        return Turn(match.game, seat, view, legal, seconds, self._randoms[seat], match.history(seat))

    def bot_in(self, seat: int) -> Bot:
        """It is made, and told of the match, when it is first wanted."""
        if seat not in self._bots:
            match = self._match
            bot = self._bots[seat] = self._makers[seat]()
            if isinstance(bot, Proxy):
                bot.random_seed = bot_seed(match.seed, seat)
            bot.on_match_start(MatchFacts(self._id, match.game, seat, list(self._players), match.clock))
        return self._bots[seat]

    def _ask(self, seat: int) -> None:
        match, name = self._match, self._name
        turn = self.turn_of(seat)
        try:
            if seat not in self._bots and isinstance(maker := self._makers[seat], Startable):
                maker.start()
                turn = self.turn_of(seat)
            asked = monotonic()
            try:
                action = answer_of(self.bot_in(seat), turn)
            finally:
                match.keep_note(seat, turn.noted)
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


def play_match(
    game: Game,
    makers: Sequence[BotMaker],
    seed: Seed,
    clock: Clock,
    name: str = "",
    players: Sequence[str] = (),
    match_id: int = 1,
) -> Match:
    match = Match(game, seed, clock)
    Arena(match, makers, name, players, match_id).play()
    return match
