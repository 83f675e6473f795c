"""The rule of thumb for Goody Two Shoos: spend a high card only where it is likely to win."""

from collections.abc import Sequence

from showring.games.fantaseeds import SHAPE, VALUE
from showring.games.goody_two_shoos.rules import STAR, TRICK_POINTS, Trick
from showring.games.goody_two_shoos.sampling import unseen_cards
from showring.games.goody_two_shoos.view import GoodyView

#: What a card that nothing can beat is worth, in points, if it is kept for later.
TOP_CARD_WORTH = 1.5
#: The winner leads next with a Shoo in front of it, which is worth about a point.
LEAD_WORTH = 1.0


def choose(view: GoodyView, legal_actions: Sequence[str]) -> str:
    (seat,) = view["to_move"]
    trick = Trick.from_view(view["trick"])
    if trick.winner is not None:
        return max(legal_actions, key=lambda action: view["scores"][int(action.split()[1])])
    unseen = unseen_cards(view)
    still_to_play = len(view["scores"]) - len(trick.cards) - 1
    held_by_them = still_to_play * len(view["hand"]) / max(len(unseen), 1)
    prize = TRICK_POINTS[2 if view["shoos"][seat] else 1] + LEAD_WORTH

    def gain(action: str) -> float:
        card = action.removeprefix("play ")
        played = Trick(trick.leader, (*trick.cards, card))
        higher = sum(SHAPE[other] == SHAPE[card] and VALUE[other] > VALUE[card] for other in unseen)
        chance = (1 - held_by_them) ** higher if played.best == card else 0
        stars = sum(SHAPE[other] == STAR for other in played.cards) + still_to_play * (played.shape == STAR)
        given_away = (1 - chance) * (SHAPE[card] == STAR) / 4
        return chance * (prize + stars) - given_away - TOP_CARD_WORTH * 0.7**higher - VALUE[card] / 100

    return max(legal_actions, key=gain)
