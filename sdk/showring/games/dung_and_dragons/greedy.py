"""The rule of thumb: play the cards that lift a grade, feed the dragons the rest, and muck out before shopping.

Nobody may talk, so the chores go by what all can see: the emptiest hands shovel, and the fullest feed.
"""

from collections.abc import Sequence
from random import Random

from showring.games.dung_and_dragons.sampling import ranch_in
from showring.games.dung_and_dragons.tables import BEST_GRADE, CARDS, GROUP_SIZE, PLOTS, SKILL_LIMIT
from showring.games.dung_and_dragons.view import DungAndDragonsView

#: The chips that the bank should hold, so that the dearest card can be played when it comes.
RESERVE = 3
#: More shoppers than this draw cards faster than the ranch can use them.
SHOPPERS = 4
#: The least `worth` for which a card is played: with chips to spare, and out of the reserve.
WORTH_PLAYING, WORTH_THE_RESERVE = 0.1, 0.2


def choose(view: DungAndDragonsView, legal_actions: Sequence[str], random: Random) -> str:
    rancher = Rancher(view)
    if view["phase"] == "duty":
        return rancher.duty()
    return max(legal_actions, key=lambda action: (rancher.liking(*action.split()), random.random()))


class Rancher:
    def __init__(self, view: DungAndDragonsView) -> None:
        self.view, self.ranch, self.seat = view, ranch_in(view), view["seat"] or 0
        self.chips = sum(stable.chips for stable in self.ranch.stables)
        self.bar = WORTH_PLAYING if self.ranch.bank + self.chips > RESERVE else WORTH_THE_RESERVE

    def duty(self) -> str:
        ranch, hand, chips = self.ranch, self.view["hand"], self.chips
        sizes = [rancher["cards"] for rancher in self.view["ranchers"]]
        # Ties go round with the days, so that a chore isn't left for good to a partner who ignores it.
        by_hand = sorted(range(len(sizes)), key=lambda seat: (sizes[seat], (seat + self.view["day"]) % len(sizes)))
        if chips and self.seat in by_hand[: min(chips, 2)]:
            return "shovel"
        if self.seat == by_hand[-1] and any(stable.sick for stable in ranch.stables):
            return "feed"
        playable = [card for card in hand if ranch.cost(card, self.seat) <= ranch.bank + chips]
        best = max((card for card in playable if ranch.ways_to_play(card)), key=self.worth, default=None)
        if best and self.worth(best) >= self.bar:
            return "train" if CARDS[best].kind == "skill" else "build"
        if "kiln" in ranch.buildings and ranch.bank and self.seat == by_hand[-1]:
            return "build"
        has_room = [seat for seat in by_hand if sizes[seat] < ranch.hand_limit(seat)]
        short = ranch.bank + chips <= RESERVE + 1 or not has_room
        if hand and short and self.seat == by_hand[-1] and self._dragons_have_room():
            return "feed"
        if self.seat in has_room[:SHOPPERS] or not (has_room or self._dragons_have_room() or chips):
            return "shop"
        return "coordinate"

    def _dragons_have_room(self) -> bool:
        healthy = [stable for stable in self.ranch.stables if stable.healthy]
        return bool(healthy) and all(stable.chips < stable.capacity for stable in healthy)

    def liking(self, verb: str, *words: str) -> float:
        stables = self.ranch.stables
        match verb:
            case "shovel":
                return stables[int(words[0])].chips
            case "heal":
                return 1
            case "feed":
                stable = stables[int(words[1])]
                return -self.worth(words[0]) - stable.chips + stable.capacity / 10
            case "keep":
                return sum(1 + self.worth(card) for card in words if card in CARDS)
            case "discard":
                return -sum(map(self.worth, words))
            case "remove":
                return 1 if words[0] == "kiln" else -1
            case "build":
                return self.worth(words[0])
            case "train":
                return self.worth(words[0]) + len(self.ranch.skills[int(words[1])]) / 100
        return self.bar - 0.001

    def worth(self, card: str) -> float:
        """The grades that the card should bring, for each card that it uses up."""
        standing = self.view["standing"]
        modified = sum(
            steps
            for category, steps in CARDS[card].modifiers.items()
            if steps < 0 or standing[category] < BEST_GRADE or category == "sanitation"
        )
        return (modified + self._progress(card)) / (1 + self.ranch.cost(card, self.seat))

    def _progress(self, card: str) -> float:
        """The part of a step up a chart that the card makes."""
        ranch, standing = self.ranch, self.view["standing"]
        vacant = sum(stable.dragon is None for stable in ranch.stables)
        match CARDS[card].kind:
            case "dragon":
                return (standing["health"] < BEST_GRADE) * (1.0 if vacant else 0.5)
            case "stable":
                return (standing["health"] + vacant < BEST_GRADE) * (0.25 if vacant else 0.8)
            case "skill":
                pupils = [len(own) for own in ranch.skills if len(own) < SKILL_LIMIT and card not in own]
                return (standing["training"] < BEST_GRADE) * (0.25 + 0.1 * max(pupils)) if pupils else -1
        if CARDS[card].modifiers or standing["building"] == BEST_GRADE:
            return 0
        begun = ranch.buildings.count(card) % GROUP_SIZE
        return 0.25 + 0.1 * begun if len(ranch.buildings) + GROUP_SIZE - begun <= PLOTS else 0
