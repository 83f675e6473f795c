"""The playouts of `search`: a seat leads a card that can't be beaten if it has one, and otherwise plays low."""

from showring.bots.champion.games.goody_two_shoos.cards import (
    BIT,
    PLAIN,
    STARS,
    SUIT_OF,
    SUITS,
    VALUE_OF,
    Cards,
    highest,
    set_of,
)
from showring.games.goody_two_shoos.rules import TRICK_POINTS, GoodyState


class RoughDeal:
    def __init__(self, state: GoodyState) -> None:
        self.hands, self.deck = [set_of(hand) for hand in state.hands], [BIT[card] for card in state.deck.pile]
        self.leader, self.trick = state.trick.leader, [BIT[card] for card in state.trick.cards]
        self.shoos, self.stars_broken = state.shoos, state.stars_broken
        self.live = sum(BIT.values()) - set_of(state.deck.discards)

    def play_out(self, card: Cards) -> list[int]:
        hands, deck, leader, live = self.hands[:], self.deck[:], self.leader, self.live
        seats, trick, stars_broken = len(hands), [*self.trick, card], self.stars_broken
        points, holders = [0] * seats, [seat for seat, held in enumerate(self.shoos) for _ in range(held)]
        hands[(leader + len(self.trick)) % seats] ^= card
        while True:
            suit, played = SUIT_OF[trick[0]], sum(trick)
            best = highest(played & suit)
            winner = (leader + trick.index(best)) % seats
            for place in range(len(trick), seats):
                seat = (leader + place) % seats
                card = _follow(hands[seat], suit, best, live & ~played, seats - 1 - place)
                hands[seat] ^= card
                played |= card
                if card & suit and card > best:
                    best, winner = card, seat
            stars_broken = stars_broken or bool(played & STARS and suit != STARS)
            holders = [winner, winner] if winner in holders else [*holders[-1:], winner]
            points[winner] += TRICK_POINTS[holders.count(winner)] + (played & STARS).bit_count()
            live, leader = live ^ played, winner
            for step in range(seats if deck else 0):
                hands[(winner + step) % seats] |= deck.pop()
            if not hands[leader]:
                return points
            trick = [_lead(hands[leader], live, stars_broken)]
            hands[leader] ^= trick[0]


def _lead(hand: Cards, live: Cards, stars_broken: bool) -> Cards:
    allowed = hand if stars_broken else hand & ~STARS or hand
    for suit in SUITS:
        if allowed & suit > live & suit & ~hand:
            return highest(allowed & suit)
    return _lowest(allowed)


def _follow(hand: Cards, suit: Cards, best: Cards, live: Cards, still_to_play: int) -> Cards:
    own = hand & suit
    if not own:
        return _lowest(hand)
    if winners := own & -best:
        if not still_to_play:
            return winners & -winners
        top = highest(winners)
        if (live & suit & ~own & -top).bit_count() * still_to_play <= 2:
            return top
    return own & -own


def _lowest(hand: Cards) -> Cards:
    """The card of least value, keeping stars where there is a choice."""
    return min([own & -own for suit in PLAIN if (own := hand & suit)] or [hand & -hand], key=VALUE_OF.__getitem__)
