"""A light model of one round, in which each seat plays the card whose traits weigh most."""

from collections.abc import Mapping
from copy import copy

from showring.bots.champion.games.goody_two_shoos.cards import BIT, STARS, SUIT_OF, SUITS, Cards, highest, set_of
from showring.games.goody_two_shoos.rules import TRICK_POINTS, GoodyState

#: The name of a table of weights, what the card would do, and the counts that pick the table's entry.
Trait = tuple[str | int, ...]
#: A card, and what it would do: lead its suit's "top" or "bottom", "win" for now, "duck" or "discard".
Option = tuple[Cards, str]


class Deal:
    def __init__(self, state: GoodyState, weights: Mapping[Trait, float]) -> None:
        (self.seat,) = state.to_move
        #: By seat, those won since the state.
        self.points = [0] * state.seats
        self._weights = weights
        self._hands, self._deck = [set_of(hand) for hand in state.hands], [BIT[card] for card in state.deck.pile]
        #: The seat behind each Shoo that has left the centre. The first is the next to be taken.
        self._holders = [seat for seat, held in enumerate(state.shoos) for _ in range(held)]
        self._stars_broken = state.stars_broken
        self._unplayed = sum(BIT.values()) - set_of([*state.deck.discards, *state.trick.cards])
        self._trick, self._to_follow = set_of(state.trick.cards), state.seats - 1 - len(state.trick.cards)
        self._best, self._winner = 0, self.seat
        if cards := state.trick.cards:
            self._best = BIT[state.trick.best]
            self._winner = (state.trick.leader + cards.index(state.trick.best)) % state.seats

    def play_out(self, card: Cards) -> list[int]:
        """Each seat's points from here to the end of the round. The deal itself is left as it is."""
        deal = copy(self)
        deal.points, deal._hands, deal._deck = self.points[:], self._hands[:], self._deck[:]
        deal.play(card)
        while options := deal.options():
            deal.play((max(options, key=deal.worth) if len(options) > 1 else options[0])[0])
        return deal.points

    def options(self) -> list[Option]:
        """The few legal cards that are worth weighing, and none once the round is over."""
        hand = self._hands[self.seat]
        if not self._best:
            allowed = hand if self._stars_broken else hand & ~STARS or hand
            suits = [own for suit in SUITS if (own := allowed & suit)]
            return [(highest(own), "top") for own in suits] + [(own & -own, "bottom") for own in suits if own & own - 1]
        if not (own := hand & SUIT_OF[self._best]):
            return [(own & -own, "discard") for suit in SUITS if (own := hand & suit)]
        winners = own & -self._best
        options = [(own & -own, "duck")] if own != winners else []
        if winners:
            options.append((winners & -winners, "win"))
        if winners & winners - 1 and self._to_follow:
            options.append((highest(winners), "win"))
        return options

    def worth(self, option: Option) -> float:
        weight, (first, second, third) = self._weights.get, self.traits(option)
        return weight(first, 0) + weight(second, 0) + weight(third, 0)

    def traits(self, option: Option) -> tuple[Trait, Trait, Trait]:
        """The card's chance in this trick, the stage of the round, and the suit that it leaves behind."""
        card, role = option
        hand, suit = self._hands[self.seat], SUIT_OF[card]
        unseen, kept, is_star = self._unplayed & suit & ~hand, hand & suit ^ card, suit == STARS
        above = (unseen & -card).bit_count()
        above_kept = min((unseen >> kept.bit_length()).bit_count(), 2) if kept else 3
        stage = 3 + (len(self._deck) > 12) if self._deck else hand.bit_count() // 3
        stars = self._trick & STARS > 0 if role in ("win", "duck") else self._stars_broken
        return (
            ("trick", role, is_star, min(above, 6), min(self._to_follow, 3), self.seat in self._holders),
            ("stage", role, is_star, min(above, 3), stage, stars),
            ("suit", role, is_star, min(kept.bit_count(), 3), above_kept, min(unseen.bit_count() // 3, 2)),
        )

    def play(self, card: Cards) -> None:
        self._hands[self.seat] ^= card
        self._unplayed ^= card
        self._trick |= card
        if not self._best or (card > self._best and card & SUIT_OF[self._best]):
            self._best, self._winner = card, self.seat
        elif card & STARS and not self._best & STARS:
            self._stars_broken = True
        if self._to_follow:
            self.seat, self._to_follow = (self.seat + 1) % len(self._hands), self._to_follow - 1
        else:
            self._award_trick()

    def _award_trick(self) -> None:
        winner, seats = self._winner, len(self._hands)
        self._holders = [winner, winner] if winner in self._holders else [*self._holders[-1:], winner]
        self.points[winner] += TRICK_POINTS[self._holders.count(winner)] + (self._trick & STARS).bit_count()
        for step in range(seats if self._deck else 0):
            self._hands[(winner + step) % seats] |= self._deck.pop()
        self.seat, self._trick, self._best, self._to_follow = winner, 0, 0, seats - 1


def lead_of(seat: int, points: list[int]) -> float:
    """Over the mean of its rivals."""
    return (points[seat] * len(points) - sum(points)) / (len(points) - 1)
