"""What a rating is: a place on the Elo scale, and how sure it is."""

from dataclasses import dataclass, field
from math import hypot, log
from typing import Any

CENTRE = 1500.0
#: 400 points are odds of ten to one.
POINTS_PER_LOGIT = 400 / log(10)
#: Standard deviations in half of a 95% interval.
INTERVAL_DEVIATIONS = 1.96
#: The standard deviation of bots' strengths, in points, until results say otherwise.
USUAL_SPREAD = 300.0
#: The standard deviation of the change from one version of a bot to the next, in points.
VERSION_STEP = 150.0
#: The standard deviation of seats' advantages, in points, until results say otherwise.
USUAL_SEAT_SPREAD = 50.0
#: A rating with a narrower interval has begun to settle.
SETTLING_INTERVAL = 100.0
#: A bot that always wins keeps a wide interval however long it plays, but it isn't new for ever.
SEASONED_MATCHES = 100


@dataclass(frozen=True)
class Rating:
    """The true strength lies within `interval` of `rating` 95 times in 100."""

    rating: float
    interval: float
    matches: int

    @property
    def provisional(self) -> bool:
        return self.interval > SETTLING_INTERVAL and self.matches < SEASONED_MATCHES


@dataclass(frozen=True)
class Advantage:
    """The points that a seat adds to whoever holds it, beyond the table's average seat, with their 95% interval."""

    points: float
    interval: float


@dataclass(frozen=True)
class Fit:
    """The ratings that best explain some results."""

    #: By player, best first.
    ratings: dict[Any, Rating]
    #: The estimated standard deviation of the players' strengths, in points. None if no prior was used.
    prior_width: float | None
    #: The players that results link to one another, largest group first. Ratings compare only within a group.
    groups: list[list[Any]]
    #: By the number of seats at a table, and then by seat. Empty unless asked for.
    seat_advantages: dict[int, list[Advantage]] = field(default_factory=dict)


NEWCOMER = Rating(CENTRE, INTERVAL_DEVIATIONS * USUAL_SPREAD, 0)


def successor_of(rating: Rating) -> Rating:
    """The rating of a bot's next version, before it has played."""
    return Rating(rating.rating, hypot(rating.interval, INTERVAL_DEVIATIONS * VERSION_STEP), 0)
