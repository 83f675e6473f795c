"""Goody Two Shoos: play the round out after each card, over guesses at the hidden hands and the deck."""

from collections.abc import Iterable

from showring.bot import Turn
from showring.bots.champion.playouts import best_by_playouts
from showring.bots.champion.strategy import Strategy
from showring.games.fantaseeds import SHAPE, SHAPES, SHOO_VALUE, VALUE
from showring.games.goody_two_shoos.rules import TRICK_POINTS, GoodyState

#: A set of cards, as an int with a bit for each. Within a shape, a higher card is a higher bit.
Cards = int
BIT = {card: 1 << SHAPES.index(shape) * SHOO_VALUE + VALUE[card] for card, shape in SHAPE.items()}
SUITS = STARS, *PLAIN = [((1 << SHOO_VALUE) - 1) << place * SHOO_VALUE for place in range(len(SHAPES))]
SUIT_OF = {bit: suit for bit in BIT.values() for suit in SUITS if bit & suit}
VALUE_OF = {BIT[card]: VALUE[card] for card in BIT}


class GoodyTwoShoosChampion(Strategy):
    #: In points: the head start of the rule of thumb's card, which keeps a lucky playout from overruling it.
    trust = 0.3

    def choose(self, turn: Turn) -> str:
        hunch = turn.game.rule_of_thumb(turn.view, turn.legal_actions, turn.random)
        if hunch.startswith("take"):
            return hunch
        gone, hand = _set_of(turn.view["played"]), _set_of(turn.view["hand"])
        options = {}
        for action in (*turn.legal_actions, hunch):  # cards with none in play between them are alike
            bit = BIT[action.removeprefix("play ")]
            options[SUIT_OF[bit], (SUIT_OF[bit] & ~gone & ~hand & bit - 1).bit_count()] = action

        def guess() -> _Deal:
            state = turn.sample_state()
            assert isinstance(state, GoodyState)
            return _Deal(state)

        def play_out(deal: _Deal, action: str) -> float:
            points = deal.play_out(BIT[action.removeprefix("play ")])
            lead = (points[turn.seat] * len(points) - sum(points)) / (len(points) - 1)
            return lead + self.trust * (action == hunch)

        return best_by_playouts(list(options.values()), guess, play_out, self.budget(turn, 250))


class _Deal:
    """A light model, in which a seat leads a card that can't be beaten if it has one, and otherwise plays low."""

    def __init__(self, state: GoodyState) -> None:
        self.hands, self.deck = [_set_of(hand) for hand in state.hands], [BIT[card] for card in state.deck.pile]
        self.leader, self.trick = state.trick.leader, [BIT[card] for card in state.trick.cards]
        self.shoos, self.stars_broken = state.shoos, state.stars_broken
        self.live = sum(BIT.values()) - _set_of(state.deck.discards)

    def play_out(self, card: Cards) -> list[int]:
        hands, deck, leader, live = self.hands[:], self.deck[:], self.leader, self.live
        seats, trick, stars_broken = len(hands), [*self.trick, card], self.stars_broken
        points, holders = [0] * seats, [seat for seat, held in enumerate(self.shoos) for _ in range(held)]
        hands[(leader + len(self.trick)) % seats] ^= card
        while True:
            suit, played = SUIT_OF[trick[0]], sum(trick)
            best = _highest(played & suit)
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
            return _highest(allowed & suit)
    return _lowest(allowed)


def _follow(hand: Cards, suit: Cards, best: Cards, live: Cards, still_to_play: int) -> Cards:
    own = hand & suit
    if not own:
        return _lowest(hand)
    if winners := own & -best:
        if not still_to_play:
            return winners & -winners
        top = _highest(winners)
        if (live & suit & ~own & -top).bit_count() * still_to_play <= 2:
            return top
    return own & -own


def _lowest(hand: Cards) -> Cards:
    """The card of least value, keeping stars where there is a choice."""
    return min([own & -own for suit in PLAIN if (own := hand & suit)] or [hand & -hand], key=VALUE_OF.__getitem__)


def _highest(cards: Cards) -> Cards:
    return 1 << cards.bit_length() - 1


def _set_of(cards: Iterable[str]) -> Cards:
    return sum(map(BIT.__getitem__, cards))
