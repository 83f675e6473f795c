"""The Wheat and the Weeds: turns, cards and rounds. What happens on the board is in `land`."""

from collections.abc import Mapping
from typing import Self

from showring.games.cards import copies, deal_unseen, without
from showring.games.rng import Rng
from showring.games.state import State
from showring.games.wheat_and_weeds.board import BY_NAME, CORNER_NAMES, TRIANGLES, Hexes, named, names
from showring.games.wheat_and_weeds.land import ALL_CORNERS, Land
from showring.games.wheat_and_weeds.pieces import CROPS, DECK, SEATS
from showring.games.wheat_and_weeds.view import Farmer, Phase, WheatAndWeedsView


class WheatAndWeedsState(State):
    useful_lead = 80.0
    actions_are_open = True

    phase: Phase
    growth_left: int
    ended_by: int | None

    def __init__(self, rounds: int, rng: Rng) -> None:
        self.rounds, self.rng = rounds, rng
        self.crops: list[str] = []
        self.harvests: list[tuple[int, ...]] = []
        self.last_move: tuple[int, str, Hexes] | None = None
        self.deck: list[str] = []
        self._clear_the_table()
        self._ask(0, "choose")

    @classmethod
    def from_view(cls, view: WheatAndWeedsView, rng: Rng) -> Self:
        state, farmers = cls(view["rounds"], rng), view["farmers"]
        state.crops = [farmer["crop"] for farmer in farmers if farmer["crop"]]
        state.land = land_in(view)
        state.harvests = [tuple(harvest) for harvest in view["harvests"]]
        state.weedproof = [farmer["weedproof"] for farmer in farmers]
        state.resting = [farmer["resting"] for farmer in farmers]
        state.phase, state.to_move = view["phase"], tuple(view["to_move"])
        state.growth_left, state.ended_by, state.played = view["growth_left"], view["ended_by"], list(view["played"])
        if move := view["last_move"]:
            state.last_move = move["seat"], move["action"], named(move["overgrown"])
        if state.phase != "choose":
            sizes = [0 if seat == view["seat"] else farmer["cards"] for seat, farmer in enumerate(farmers)]
            state.hands, state.deck = deal_unseen(without(copies(DECK), view["hand"], view["played"]), sizes, rng)
        if view["seat"] is not None:
            state.hands[view["seat"]] = list(view["hand"])
        if state.phase == "over":
            state._end_game()
        return state

    def view(self, seat: int | None) -> WheatAndWeedsView:
        land, move = self.land, self.last_move
        points = self._round_points()
        return {
            "seat": seat,
            "to_move": list(self.to_move),
            "round": min(len(self.harvests) + 1, self.rounds),
            "rounds": self.rounds,
            "phase": self.phase,
            "growth_left": self.growth_left,
            "ended_by": self.ended_by,
            "farmers": [self._farmer(other, points[other]) for other in range(SEATS)],
            "weeds": {"owner": land.weed_owner, "patch": names(land.patch), "tiles": names(land.weed_tiles)},
            "hand": [] if seat is None else list(self.hands[seat]),
            "deck": len(self.deck),
            "played": list(self.played),
            "last_move": {"seat": move[0], "action": move[1], "overgrown": names(move[2])} if move else None,
            "harvests": [list(harvest) for harvest in self.harvests],
            "scores": self._totals(points),
        }

    def _farmer(self, seat: int, points: int) -> Farmer:
        land = self.land
        return {
            "crop": self.crops[seat] if seat < len(self.crops) else None,
            "corner": CORNER_NAMES[seat],
            "tiles": names(land.tiles[seat]),
            "seeds": names(land.tiles[seat] & land.seeds),
            "covered": names(land.covered[seat]),
            "supply": land.supply[seat],
            "cards": len(self.hands[seat]),
            "weedproof": self.weedproof[seat],
            "resting": self.resting[seat],
            "points": points,
        }

    def hidden_from(self, seat: int) -> dict[str, object]:
        return {"the deck": self.deck, "the other hands": self.hands[:seat] + self.hands[seat + 1 :]}

    def scores(self) -> list[int]:
        return self._totals(self._round_points())

    def _round_points(self) -> tuple[int, ...]:
        return tuple(self.land.points(seat, weedproof=self.weedproof[seat]) for seat in range(SEATS))

    def _totals(self, this_round: tuple[int, ...]) -> list[int]:
        rounds = self.harvests if self.phase == "over" else [*self.harvests, this_round]
        return [sum(points) for points in zip(*rounds, strict=True)]

    def _actions(self, seat: int) -> list[str]:
        if self.phase == "choose":
            return [f"choose {crop}" for crop in CROPS if crop not in self.crops]
        if self.phase == "last-card":
            return [*self._card_actions(seat), "pass"]
        if self.phase == "grow":
            return [*self._tile_actions(seat), "done"]
        tiles = self._tile_actions(seat)
        weeds = [] if self.resting[seat] else ["weed " + name for name in names(self.land.weed_sites(seat))]
        return tiles + weeds + ["draw"] * bool(self.deck) + self._card_actions(seat) + ["pass"] * (not tiles)

    def _tile_actions(self, seat: int) -> list[str]:
        if self.resting[seat]:
            return []
        for_seed = self._seed_is_due(seat)
        verb = "seed " if for_seed else "grow "
        return [verb + name for name in names(self.land.sites(seat, for_seed=for_seed))]

    def _seed_is_due(self, seat: int) -> bool:
        nothing_placed = self.phase != "grow" or self.growth_left > self.land.crops[seat].growth
        return nothing_placed and self.land.seeds_left(seat) > 0

    def _card_actions(self, seat: int) -> list[str]:
        hand, land, actions = self.hands[seat], self.land, []
        if "place-patch" in hand:
            actions += ["place-patch " + triangle for triangle in land.patch_sites(seat)]
        if "remove-patch" in hand and land.patch:
            actions.append("remove-patch")
        if "dope-dealer" in hand and not self.weedproof[seat]:
            actions.append("dope-dealer")
        if "fertilizer" in hand and not self.resting[seat] and land.opening_sites(seat):
            actions.append("fertilizer")
        if "sabotage" in hand:
            actions += ["sabotage " + name for name in names(land.rival_tiles(seat))]
        return actions

    def _play(self, actions: Mapping[int, str]) -> None:
        (seat,) = self.to_move
        verb, _, target = actions[seat].partition(" ")
        self.last_move = seat, actions[seat], 0
        if verb == "choose":
            self._choose(seat, target)
            return
        if verb in ("seed", "grow"):
            self.last_move = seat, actions[seat], self.land.place(seat, BY_NAME[target], is_seed=verb == "seed")
            self.growth_left = (self.growth_left or self.land.crops[seat].growth) - 1
        elif verb == "weed":
            self.land.weed_tiles |= BY_NAME[target]
        elif verb == "draw":
            self.hands[seat] = sorted([*self.hands[seat], self.deck.pop()])
        elif verb in DECK:
            self._play_card(seat, verb, target)
        if verb != "done" and self._can_grow_on(seat):
            self.phase = "grow"
        else:
            self.growth_left, self.resting[seat] = 0, verb == "sabotage"
            self._end_turn(seat)

    def _choose(self, seat: int, crop: str) -> None:
        self.crops.append(crop)
        if len(self.crops) < SEATS:
            self._ask(seat + 1, "choose")
        else:
            self._begin_round(0)

    def _play_card(self, seat: int, card: str, target: str) -> None:
        self.hands[seat].remove(card)
        self.played.append(card)
        match card:
            case "place-patch":
                self.land.put_patch(seat, TRIANGLES[target])
            case "remove-patch":
                self.land.lift_weeds()
            case "dope-dealer":
                self.weedproof[seat] = True
            case "fertilizer":
                self.growth_left = self.land.crops[seat].growth + 1
            case "sabotage":
                self.land.remove(BY_NAME[target])

    def _can_grow_on(self, seat: int) -> bool:
        just_fertilized = self.growth_left > self.land.crops[seat].growth
        return just_fertilized or bool(self.growth_left and self.land.sites(seat, for_seed=False))

    def _end_turn(self, seat: int) -> None:
        if self.ended_by == seat:
            self._harvest(seat)
            return
        if self.ended_by is None and not any(self.land.opening_sites(other) for other in range(SEATS)):
            self.ended_by = seat
        self._ask((seat + 1) % SEATS, "turn" if self.ended_by is None else "last-card")

    def _harvest(self, ended_by: int) -> None:
        self.harvests.append(self._round_points())
        if len(self.harvests) == self.rounds:
            self._end_game()
        else:
            self.crops.insert(0, self.crops.pop())  # each crop passes to the left
            self._clear_the_table()
            self._begin_round(ended_by)

    def _clear_the_table(self) -> None:
        self.land = Land()
        self.hands: list[list[str]] = [[] for _ in range(SEATS)]
        self.played: list[str] = []
        self.weedproof, self.resting = [False] * SEATS, [False] * SEATS
        self.growth_left, self.ended_by = 0, None

    def _begin_round(self, first: int) -> None:
        self.land.crops = [CROPS[crop] for crop in self.crops]
        self.deck = self.rng.shuffled(copies(DECK))
        self._ask(first, "turn")

    def _ask(self, seat: int, phase: Phase) -> None:
        self.to_move, self.phase = (seat,), phase

    def _end_game(self) -> None:
        self.phase = "over"
        self._finish(self.scores(), "the last round was scored")

    def _why_illegal(self, seat: int, action: str) -> str | None:
        verb, _, target = action.partition(" ")
        if self.phase == "choose":
            return "that crop is taken" if target in self.crops else None
        if verb in ("seed", "grow", "weed", "fertilizer") and self.resting[seat]:
            return "you can't grow on the turn after a sabotage"
        if verb in ("seed", "grow") and self.phase != "last-card":
            return self._why_not_there(seat, verb == "seed", target)
        if self.phase == "grow":
            return "you are placing tiles: place another, or say done"
        if verb in DECK:
            return _CARD_RULES[verb] if verb in self.hands[seat] else f"you hold no {verb}"
        if self.phase == "last-card":
            return "the round is ending: play a card, or pass"
        return _TURN_RULES.get(verb)

    def _why_not_there(self, seat: int, is_seed: bool, name: str) -> str:
        if name not in BY_NAME:
            return "the hexes are a1 to o12"
        if not self.land.tiles[seat]:
            return f"you begin with seed {CORNER_NAMES[seat]}, in your own corner"
        if is_seed != self._seed_is_due(seat):
            return "the first tile of a turn, and no other, is a seed for as long as you have one"
        if not self.land.supply[seat]:
            return "you have no tiles left"
        if not BY_NAME[name] & self.land.empty & ~ALL_CORNERS:
            return "that hex is taken, or is another seat's corner"
        if BY_NAME[name] & self.land.exposed(seat):
            return "it would be overgrown at once"
        return "it doesn't touch your field"


_CARD_RULES = {
    "place-patch": "name three hexes that meet, in order, free of corners, seeds and your own tiles, beside a gap",
    "remove-patch": "the weed patch is not on the board",
    "dope-dealer": "you are weedproof already",
    "fertilizer": "you have nowhere to grow",
    "sabotage": "name another seat's tile that is not a seed",
}
_TURN_RULES = {
    "weed": "the seat that placed the patch may grow weeds beside it, but may not fill their last gap",
    "draw": "the deck is empty",
    "pass": "you may pass only when you can't place a tile",
}


def land_in(view: WheatAndWeedsView) -> Land:
    farmers, weeds = view["farmers"], view["weeds"]
    return Land(
        crops=[CROPS[farmer["crop"] or "wheat"] for farmer in farmers],  # any crop will do until the seat has chosen
        tiles=[named(farmer["tiles"]) for farmer in farmers],
        covered=[named(farmer["covered"]) for farmer in farmers],
        supply=[farmer["supply"] for farmer in farmers],
        seeds=sum(named(farmer["seeds"]) for farmer in farmers),
        patch=named(weeds["patch"]),
        weed_tiles=named(weeds["tiles"]),
        weed_owner=weeds["owner"],
    )
