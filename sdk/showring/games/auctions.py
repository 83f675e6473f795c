"""Bids, and the two ways to settle them: sealed, and once around the table."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

PASS = "pass"


@cache
def bid_actions(least: int, most: int) -> tuple[str, ...]:
    """`bid 2`, `bid 3` and so on, both ends included."""
    return tuple(f"bid {amount}" for amount in range(least, most + 1))


def amounts_bid(actions: Mapping[int, str]) -> dict[int, int]:
    """What each seat bid. Seats that passed are left out."""
    return {seat: int(action.removeprefix("bid ")) for seat, action in sorted(actions.items()) if action != PASS}


def best_bidders(bids: Mapping[int, int], *, lowest: bool = False) -> list[int]:
    """The seats with the best sealed bid, in rising order: several in a tie, which each game settles its own way."""
    best = (min if lowest else max)(bids.values(), default=None)
    return sorted(seat for seat, amount in bids.items() if amount == best)


def why_no_bid(action: str, least: int, most: int) -> str | None:
    """The reason to give for a refused action that looks like a bid."""
    if action.partition(" ")[0] != "bid":
        return None
    if least > most:
        return f"the least bid is {least}, and you can't go above {most}"
    return f"a bid is a whole number from {least} to {most}"


@dataclass(frozen=True, slots=True)
class OnceAround:
    """An open auction. From the opener clockwise, each seat speaks once: it beats the best bid, or passes."""

    seats: int
    opener: int
    #: What has been said, the opener's word first. None is a pass.
    bids: tuple[int | None, ...] = ()

    @property
    def bidder(self) -> int | None:
        """The seat to speak, or None once all have."""
        return (self.opener + len(self.bids)) % self.seats if len(self.bids) < self.seats else None

    @property
    def price(self) -> int:
        return max(filter(None, self.bids), default=0)

    @property
    def leader(self) -> int | None:
        """The best bidder so far, or None if all have passed."""
        return (self.opener + self.bids.index(self.price)) % self.seats if self.price else None

    def actions(self, purse: int) -> tuple[str, ...]:
        return (PASS, *bid_actions(self.price + 1, purse))

    def after(self, action: str) -> "OnceAround":
        bid = None if action == PASS else int(action.removeprefix("bid "))
        return OnceAround(self.seats, self.opener, (*self.bids, bid))
