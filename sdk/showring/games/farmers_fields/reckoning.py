"""After the harvest: who earns a Token of Life, and who faces elimination."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from showring.games.farmers_fields import view as views
from showring.games.farmers_fields.goals import AVERAGE, GOALS, Haul, level_at, total

#: This many token holders, no more and no fewer, may vote for one more.
ELECTORS = 3


@dataclass(frozen=True, slots=True)
class Reckoning:
    """While a vote is open, `phase` names it and the token holders choose among the `nominees`."""

    ending: str
    hauls: tuple[tuple[Haul, ...], ...]
    winners: tuple[tuple[int, ...], ...]
    tokens: tuple[int, ...]
    phase: views.Phase = "token vote"
    candidates: tuple[int, ...] = ()
    votes: tuple[tuple[int, str, int | None], ...] = ()

    @classmethod
    def begin(cls, ending: str, hauls: Sequence[Sequence[Haul]]) -> Self:
        winners = tuple(tuple(goal.winners(hauls)) for goal in GOALS.values())
        tokens = tuple(sorted({seat for seats in winners for seat in seats}))
        reckoning = cls(ending, tuple(map(tuple, hauls)), winners, tokens)
        return reckoning if len(tokens) == ELECTORS else reckoning._name_candidates()

    @classmethod
    def from_view(cls, view: views.Reckoning) -> Self:
        reckoning = cls.begin(view["ending"], [[Haul(**haul) for haul in seat["hauls"]] for seat in view["results"]])
        for about in dict.fromkeys(vote["about"] for vote in view["votes"]):
            choices = {vote["seat"]: vote["choice"] for vote in view["votes"] if vote["about"] == about}
            reckoning = reckoning.after(choices)
        return reckoning

    def view(self) -> views.Reckoning:
        return {
            "ending": self.ending,
            "results": [_result(hauls) for hauls in self.hauls],
            "winners": {goal: list(seats) for goal, seats in zip(GOALS, self.winners, strict=True)},
            "tokens": list(self.tokens),
            "candidates": list(self.candidates),
            "votes": [{"seat": seat, "about": about, "choice": choice} for seat, about, choice in self.votes],
        }

    @property
    def nominees(self) -> Sequence[int]:
        return self.candidates or [seat for seat in range(len(self.hauls)) if seat not in self.tokens]

    def after(self, choices: Mapping[int, int | None]) -> Self:
        """The reckoning once the open vote is counted. None is an abstention."""
        cast = [(seat, self.phase.removesuffix(" vote"), choice) for seat, choice in sorted(choices.items())]
        counted = replace(self, votes=(*self.votes, *cast))
        tally = {seat: list(choices.values()).count(seat) for seat in self.nominees}
        if self.phase == "token vote":
            elected = [seat for seat, votes in tally.items() if votes > ELECTORS / 2]
            return replace(counted, tokens=tuple(sorted([*self.tokens, *elected])))._name_candidates()
        earlier = {seat: AVERAGE.earlier_scores(self.hauls[seat]) for seat in level_at(max, tally)}
        return replace(counted, candidates=tuple(level_at(min, earlier)), phase="over")

    def merits(self) -> list[tuple[float, ...]]:
        """Token holders first and the candidates last, and otherwise by the Average Goal."""
        return [
            (-1,) if seat in self.candidates else (seat in self.tokens, *AVERAGE.merit(hauls))
            for seat, hauls in enumerate(self.hauls)
        ]

    def summary(self) -> str:
        named = [
            *zip(GOALS, self.winners, strict=True),
            ("Tokens of Life", self.tokens),
            ("elimination candidate", self.candidates),
        ]
        return "; ".join([self.ending, *(f"{what}: {seats_named(seats)}" for what, seats in named)])

    def _name_candidates(self) -> Self:
        totals = {seat: total(self.hauls[seat]) for seat in self.nominees}
        lowest = level_at(min, {seat: (own.average, min(own.quality, own.quantity)) for seat, own in totals.items()})
        return replace(self, candidates=tuple(lowest), phase="elimination vote" if len(lowest) > 1 else "over")


def seats_named(seats: Sequence[int]) -> str:
    return f"seat{'s' * (len(seats) > 1)} {', '.join(map(str, seats))}" if seats else "nobody"


def _result(hauls: Sequence[Haul]) -> views.Result:
    own = total(hauls)
    return {
        "quality": own.quality,
        "quantity": own.quantity,
        "average": own.average,
        "hauls": [haul.view() for haul in hauls],
    }
