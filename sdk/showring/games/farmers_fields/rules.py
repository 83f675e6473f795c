"""The rules of Farmer's Fields."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from showring.games.farmers_fields import view as views
from showring.games.farmers_fields.fields import (
    CROPS,
    FIELDS,
    REGIONS,
    SHAPES,
    SIZE,
    Land,
    both_have_every_crop,
    picks,
    rows_of,
)
from showring.games.farmers_fields.goals import Haul, total
from showring.games.farmers_fields.harvest import Harvest, Pick
from showring.games.farmers_fields.reckoning import Reckoning, seats_named
from showring.games.outcome import TURN_CAP_REACHED
from showring.games.state import State

FAILURES_TO_END = 3
MOST_ROUNDS = 30
SKIP = "skip"


@dataclass(slots=True)
class Guardian:
    """One seat's secrets."""

    picks: tuple[str, ...] = ()
    last_picks: tuple[str, ...] = ()
    #: The shapes that can't be used until the other of their size has been.
    resting: tuple[str, ...] = ()
    hauls: tuple[Haul, ...] = ()

    def note_round(self, haul: Haul) -> None:
        used = [REGIONS[pick].shape for pick in self.picks if pick != SKIP]
        kept = [shape for shape in self.resting if SIZE[shape] not in map(SIZE.get, used)]
        self.resting = tuple(sorted(shape for shape in kept + used if shape != "single"))
        self.last_picks, self.picks = self.picks, ()
        self.hauls += (haul,)


class FieldsState(State):
    useful_lead = 6.0

    def __init__(self, seats: int, land: Land) -> None:
        self.land = self.last_land = land
        self.guardians = [Guardian() for _ in range(seats)]
        self.light: int | None = None
        self.dark: int | None = None
        self.has_rushed = False
        self.round = 1
        self.phase: views.Phase = "first pick"
        self.reckoning: Reckoning | None = None
        self.to_move = tuple(range(seats))

    def view(self, seat: int | None) -> views.FieldsView:
        return {
            "seat": seat,
            "to_move": list(self.to_move),
            "seats": len(self.guardians),
            "round": self.round,
            "phase": self.phase,
            "fields": rows_of(self.land),
            "last_fields": rows_of(self.last_land),
            "light": self.light,
            "dark": self.dark,
            "own": None if seat is None else self._own_view(seat),
            "reckoning": self.reckoning.view() if self.reckoning else None,
        }

    def _own_view(self, seat: int) -> views.Own:
        own = self.guardians[seat]
        return {
            "picks": list(own.picks),
            "last_picks": list(own.last_picks),
            "resting": list(own.resting),
            "hauls": [haul.view() for haul in own.hauls],
            "total": total(own.hauls).view(),
            "may_rush": seat == self.dark and not self.has_rushed,
        }

    def scores(self) -> list[float]:
        return [total(guardian.hauls).average for guardian in self.guardians]

    def prospects(self) -> list[float]:
        # Rivals' barns are a blind guess, so measuring against the best of them would only add noise.
        scores = self.scores()
        mean = sum(scores) / len(scores)
        return [self._chances([score, mean])[0] for score in scores]

    def hidden_from(self, seat: int) -> dict[str, object]:
        rivals = self.guardians[:seat] + self.guardians[seat + 1 :]
        return {
            "rivals' picks": [rival.picks for rival in rivals],
            "rivals' resting shapes": [rival.resting for rival in rivals],
            "rivals' hauls": [rival.hauls for rival in rivals],
            "whether a rival has rushed": self.has_rushed and seat != self.dark,
        }

    def missed_action(self, seat: int) -> str:
        return SKIP

    def pick_actions(self, seat: int) -> Sequence[str]:
        """The choices for this seat's next pick."""
        own = self.guardians[seat]
        size_taken = REGIONS[own.picks[0]].size if own.picks and own.picks[0] != SKIP else None
        return _open_picks(own.resting, size_taken, seat == self.light, self._open_fields(seat))

    def _open_fields(self, seat: int) -> tuple[str, ...]:
        names = tuple(FIELDS)
        return (names[len(self.guardians[seat].picks)],) if both_have_every_crop(self.land) else names

    def _actions(self, seat: int) -> Sequence[str]:
        if self.reckoning:
            return [*(f"vote {nominee}" for nominee in self.reckoning.nominees), SKIP]
        if self.phase != "rush":
            return self.pick_actions(seat)
        if self.has_rushed:
            return [SKIP]
        ways = Harvest(self.land, len(self.guardians)).ways_to_discard(self._picks_of(seat))
        return [*(" ".join(["rush", *crops]) for crops in ways), SKIP]

    def _shown_of(self, actions: Mapping[int, str]) -> Mapping[int, str]:
        return actions if self.reckoning else {}

    def _play(self, actions: Mapping[int, str]) -> None:
        if self.reckoning:
            choices = {seat: None if action == SKIP else int(action.split()[1]) for seat, action in actions.items()}
            self.reckon(self.reckoning.after(choices))
        elif self.phase == "rush":
            verb, *discards = actions[self.to_move[0]].split()
            self.has_rushed |= verb == "rush"
            self._resolve_round(self.dark if verb == "rush" else None, discards)
        else:
            for seat, action in actions.items():
                self.guardians[seat].picks += (action,)
            self._after_picks()

    def _after_picks(self) -> None:
        if self.phase == "first pick":
            self.phase = "second pick"
        elif self.dark is not None:  # asked every round, or the others would learn when the power is spent
            self.phase, self.to_move = "rush", (self.dark,)
        else:
            self._resolve_round(None, ())

    def _picks_of(self, seat: int) -> list[Pick]:
        return [(seat, REGIONS[pick]) for pick in self.guardians[seat].picks if pick != SKIP]

    def _resolve_round(self, rusher: int | None, discards: Sequence[str]) -> None:
        seats = range(len(self.guardians))
        all_picks = [pick for seat in seats for pick in self._picks_of(seat)]
        self.last_land = self.land
        self.land, hauls = Harvest(self.land, len(seats)).resolve(all_picks, rusher, discards)
        for guardian, haul in zip(self.guardians, hauls, strict=True):
            guardian.note_round(haul)
        if ending := self._ending():
            self.reckon(Reckoning.begin(ending, [guardian.hauls for guardian in self.guardians]))
        else:
            self.round += 1
            self.phase, self.to_move = "first pick", tuple(seats)

    def _ending(self) -> str | None:
        failures = sum(SKIP not in each.last_picks and not each.hauls[-1].quantity for each in self.guardians)
        if failures >= FAILURES_TO_END:
            return "three seats harvested nothing"
        if not any(crop in self.land for crop in CROPS):
            return "no crop was left"
        return TURN_CAP_REACHED if self.round == MOST_ROUNDS else None

    def reckon(self, reckoning: Reckoning) -> None:
        self.reckoning, self.phase, self.to_move = reckoning, reckoning.phase, reckoning.tokens
        if self.phase == "over":
            self._finish(reckoning.merits(), reckoning.summary())

    def _why_illegal(self, seat: int, action: str) -> str | None:
        if self.reckoning:
            return f"the vote is on {seats_named(self.reckoning.nominees)}"
        verb = action.partition(" ")[0]
        if verb == "vote":
            return "votes come after the last harvest"
        if verb == "rush":
            return self._why_no_rush(seat)
        if self.phase == "rush":
            return "the picks are made, so skip" if self.has_rushed else "the picks are made, so rush or skip"
        return self._why_no_pick(seat, verb, action) if verb in SHAPES else None

    def _why_no_rush(self, seat: int) -> str:
        if seat != self.dark:
            return "that takes the Power of Dark"
        if self.has_rushed:
            return "the Power of Dark is spent"
        if self.phase != "rush":
            return "you are asked whether to rush once both picks are made"
        rule = "name the discards in alphabetical order, two from each region but never its last crop"
        return f"{rule}, as in {self._legal(seat)[0]}"

    def _why_no_pick(self, seat: int, shape: str, action: str) -> str:
        if action not in REGIONS:
            return "name a shape, a field and the bottom left corner of a box that lies wholly in that field"
        if shape == "single" and seat != self.light:
            return "that takes the Power of Light"
        if shape in self.guardians[seat].resting:
            return f"use the other shape of size {SIZE[shape]} before {shape} again"
        if REGIONS[action].field not in self._open_fields(seat):
            return "while both fields have all three crops, pick first in the large one and then in the small"
        return "your two regions must differ in size"


@lru_cache(maxsize=1024)
def _open_picks(
    resting: tuple[str, ...], size_taken: int | None, has_light: bool, fields: tuple[str, ...]
) -> tuple[str, ...]:
    shapes = (
        shape for shape, size in SIZE.items() if shape not in resting and size != size_taken and (size > 1 or has_light)
    )
    return (*(pick for shape in shapes for field in fields for pick in picks(shape, field)), SKIP)
