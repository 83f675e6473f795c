"""Dung & Dragons as numbers."""

from functools import cache

from showring.games.dung_and_dragons.rules import DUTIES
from showring.games.dung_and_dragons.tables import BEST_GRADE, CARDS, CATEGORIES, FIRST_SHOPPER, MOST_STABLES, SUPPLIES
from showring.games.encoding import (
    FLAG,
    ByName,
    BySeat,
    Counts,
    Encoding,
    From,
    Number,
    OneOf,
    Record,
    Row,
    Seat,
    Seats,
    handfuls,
    phrases,
)

PHASES = ("duty", "shovel", "heal", "feed", "build", "shop", "train", "discard", "over")
#: No more can be kept from a day's shopping, so no more can be over the hand limit.
MOST_DRAWN = max(draws for draws, _ in FIRST_SHOPPER.values())


def _of_kind(kind: str) -> list[str]:
    return [name for name, card in CARDS.items() if card.kind == kind]


@cache
def at(seats: int) -> Encoding:
    stables, cards = range(MOST_STABLES), Counts(CARDS, 4)
    actions = [
        *DUTIES,
        *("serve", "done", "keep nothing"),
        *phrases(("shovel", "heal"), stables),
        *phrases("feed", CARDS, stables),
        *phrases("build", _of_kind("building") + _of_kind("stable")),
        *phrases("build", _of_kind("dragon"), stables),
        *phrases("remove", _of_kind("building")),
        *phrases("train", _of_kind("skill"), range(seats)),
        *phrases(("keep", "discard"), handfuls(CARDS, MOST_DRAWN)),
    ]
    rancher = Record(duty=OneOf(DUTIES), skills=Counts(_of_kind("skill")), cards=Number(4), put_away=Number(30))
    stable = Record(
        kind=OneOf(_of_kind("stable")), dragon=OneOf(_of_kind("dragon")), sick=FLAG, chips=Number(6), capacity=Number(6)
    )
    view = Record(
        to_move=Seats(seats),
        day=Number(100),
        days_left=From(lambda view: view["last_day"] - view["day"], Number(100)),
        phase=OneOf(PHASES),
        coordinator=Seat(seats),
        job=Record(
            queue=Row(seats, Seat(seats)), left=Number(3), portions=Row(MOST_STABLES, Number(3)), drawn=Number(4)
        ),
        ranchers=BySeat(seats, rancher),
        stables=Row(MOST_STABLES, stable),
        buildings=Counts(_of_kind("building"), 4),
        bank=Number(10),
        lost=cards,
        deck=Number(len(SUPPLIES)),
        hand=cards,
        drawn=cards,
        put_away=cards,
        grades=ByName(CATEGORIES, Counts(range(BEST_GRADE + 1), 2)),
        standing=Counts(CATEGORIES, BEST_GRADE),
        score=Number(BEST_GRADE),
    )
    return Encoding(seats, actions, view)
