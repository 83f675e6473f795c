"""Guesses what the rivals have gathered and picked."""

from operator import sub

from showring.games.farmers_fields.fields import CROPS, FIELDS, SIZE, STONE, Land, land_of
from showring.games.farmers_fields.goals import Haul
from showring.games.farmers_fields.reckoning import Reckoning
from showring.games.farmers_fields.rules import FieldsState, Guardian
from showring.games.farmers_fields.view import FieldsView, Own
from showring.games.rng import Rng

PICKS_MADE = {"second pick": 1, "rush": 2}
_PAIRS = [[shape for shape in SIZE if SIZE[shape] == size] for size in range(2, 6)]


def sample(view: FieldsView, rng: Rng) -> FieldsState:
    state = FieldsState(view["seats"], land_of(view["fields"]))
    state.last_land, state.light, state.dark = land_of(view["last_fields"]), view["light"], view["dark"]
    state.round, state.phase, state.to_move = view["round"], view["phase"], tuple(view["to_move"])
    rounds_played = view["round"] - 1
    rivals = [seat for seat in range(view["seats"]) if seat != view["seat"]]
    if view["reckoning"]:
        reckoning = Reckoning.from_view(view["reckoning"])
        hauls = [reckoning.hauls[seat] for seat in rivals]
    else:
        hauls = _share_out(_missing(state.land, view["own"]), len(rivals), rounds_played, rng)
    for seat, guess in zip(rivals, hauls, strict=True):
        resting = tuple(sorted(rng.choice(pair) for pair in rng.shuffled(_PAIRS)[: 2 * rounds_played]))
        rival = state.guardians[seat] = Guardian(resting=resting, hauls=guess)
        for _ in range(PICKS_MADE.get(view["phase"], 0)):
            rival.picks += (rng.choice(state.pick_actions(seat)),)
    state.has_rushed = state.dark is not None and rng.below(view["round"]) > 0
    if view["seat"] is not None and (own := view["own"]):
        known = tuple(Haul(**haul) for haul in own["hauls"])
        picks, last_picks, resting = tuple(own["picks"]), tuple(own["last_picks"]), tuple(own["resting"])
        state.guardians[view["seat"]] = Guardian(picks, last_picks, resting, known)
        if view["seat"] == state.dark:
            state.has_rushed = not own["may_rush"]
    if view["reckoning"]:
        state.reckon(reckoning)
    return state


def _missing(land: Land, own: Own | None) -> list[int]:
    """How much of each part of a haul has left the fields for somewhere other than this seat's barn."""
    gone = [sum(field.of_each_crop for field in FIELDS.values()) - land.count(crop) for crop in CROPS]
    gone.append(sum(field.stones for field in FIELDS.values()) - land.count(STONE))
    kept = Haul(**own["total"]) if own else Haul()
    return list(map(sub, gone, kept.counts))


def _share_out(missing: list[int], rivals: int, rounds: int, rng: Rng) -> list[tuple[Haul, ...]]:
    shares = [[0] * len(missing) for _ in range(rivals * rounds)]
    for part, count in enumerate(missing):
        for _ in range(count):
            rng.choice(shares)[part] += 1
    return [tuple(Haul(*share) for share in shares[rival::rivals]) for rival in range(rivals)]
