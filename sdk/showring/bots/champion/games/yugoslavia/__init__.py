"""Yugoslavia: value each estate, and solve the round's auctions against rivals who know only what they have seen."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations
from math import prod

from showring.bot import Turn
from showring.bots.champion.games.yugoslavia.auction import PASSED
from showring.bots.champion.games.yugoslavia.outlook import Outlook
from showring.bots.champion.games.yugoslavia.rough_bids import rough_bid
from showring.bots.champion.strategy import Strategy, best_action, within
from showring.games.yugoslavia.land import GRID

CHAINS_WEIGHED = 40
#: A guess at how often the best, second and third pair of a chain is still the one to sell once its soils are seen.
PAIR_SHARES = (0.65, 0.25, 0.1)


class YugoslaviaChampion(Strategy):
    #: In cash, how far a rival's bids stray from those that suit it best.
    noise = 0.6
    #: What the others' gains weigh with a rival, against its own.
    rivals_spite = 0.25
    #: In cash, how much one round may change the gap between two seats.
    spread = 6.0
    #: The chance that is allowed to any word, however ill it fits a soil.
    doubt = 0.1

    def choose(self, turn: Turn) -> str:
        phase = turn.view["phase"]
        if phase == "bid" and not self.effort:  # as `search` asks
            return rough_bid(turn)
        if phase in ("plant", "sell"):
            return turn.game.rule_of_thumb(turn.view, turn.legal_actions, turn.random)
        outlook = Outlook(turn.view, self.noise, self.rivals_spite, self.spread)
        match phase:
            case "take":
                return best_action(turn, lambda _, crop: outlook.gain((), crop))
            case "choose":
                return best_action(turn, lambda _, *names: outlook.auction(_tiles(names)).worths[-1])
            case "look":
                return self._best_look(turn, outlook)
        return self._best_bid(turn, outlook)

    def _best_look(self, turn: Turn, outlook: Outlook) -> str:
        """The chains that would suit its own estate best are weighed first."""
        pairs = {look: list(combinations(_tiles(look.split()[1:]), 2)) for look in turn.legal_actions}
        own_gain = cache(outlook.gain)

        @cache
        def selling(pair: tuple[int, int]) -> float:
            return max(outlook.auction(lots).worths[-1] for lots in (pair, pair[::-1]))

        def worth(look: str) -> float:
            worths = sorted(map(selling, pairs[look]), reverse=True)
            return sum(share * worth for share, worth in zip(PAIR_SHARES, worths, strict=True))

        looks = sorted(pairs, key=lambda look: max(map(own_gain, pairs[look])), reverse=True)
        return max(within(self.budget(turn, CHAINS_WEIGHED), looks), key=worth)

    def _best_bid(self, turn: Turn, outlook: Outlook) -> str:
        """The lot is sold once for each soil, which is the likelier as it explains the words of those who saw it."""
        lots, words = _tiles(turn.view["lots"]), [bid or PASSED for bid in turn.view["bids"]]
        informed = [place for place in range(len(words)) if outlook.has_seen(place, lots[0])]
        guesses = []
        for soil, chance in outlook.odds(lots[0]):
            auction = outlook.auction(lots, soil)
            fit = prod(self.doubt + auction.chance_of(words[: place + 1]) for place in informed)
            guesses.append((chance * fit, auction))

        def worth(_: str, bid: int | str = PASSED) -> float:
            return sum(chance * auction.after([*words, int(bid)])[-1] for chance, auction in guesses)

        return best_action(turn, worth)


def _tiles(names: Sequence[str]) -> tuple[int, ...]:
    return tuple(GRID.by_name[name] for name in names)
