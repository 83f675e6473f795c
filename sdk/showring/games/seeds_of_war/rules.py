"""Seeds of War: the order of play."""

from collections.abc import Callable, Mapping

from showring.games.cards import Deck, copies
from showring.games.outcome import TURN_CAP_REACHED
from showring.games.rng import Rng
from showring.games.seeds_of_war import almanac, opening, refusals, showing
from showring.games.seeds_of_war.battle import Battle, Side
from showring.games.seeds_of_war.land import Farm, Land, Unit
from showring.games.seeds_of_war.tables import (
    ACTION_CARDS,
    BARN_POINTS,
    FIELDS_IN_PLAY,
    HAND_SIZE,
    HEXES_PER_MINERAL,
    KINDS,
    LAST_ROUND,
    MINERAL_OF,
    PREDICTIONS,
    WINNING_POINTS,
)
from showring.games.seeds_of_war.view import SeedsOfWarView
from showring.games.state import State

CARDS = {
    "actions": tuple(copies({name: card.count for name, card in ACTION_CARDS.items()})),
    "predictions": tuple(copies({name: card.count for name, card in PREDICTIONS.items()})),
}
DONE = ["done"]
NEWS_KEPT = 8
#: What `prospects` takes a point of a unit's health to be worth, in victory points.
POINTS_PER_HP = 0.15


class SeedsOfWarState(State):
    """`turn` is the seat whose turn it is. In a battle, the other side is asked too."""

    useful_lead = 6.0
    actions_are_open = True

    def __init__(self, land: Land, rng: Rng) -> None:
        self.land, self.rng = land, rng
        self.decks: dict[str, Deck[str]] = {deck: Deck([]) for deck in CARDS}
        self.hands: list[dict[str, list[str]]] = [{deck: [] for deck in CARDS} for _ in land.farms]
        self.round = self.turn = self.planted = 0
        #: The hexes on which a garlicgoyle has used its power this turn.
        self.boosted: list[str] = []
        self.battle: Battle | None = None
        self.news: list[str] = []
        self.phase, self.to_move = "bid", (0,)

    @classmethod
    def dealt(cls, seats: int, rng: Rng) -> "SeedsOfWarState":
        fields, lot = FIELDS_IN_PLAY[seats], rng.below(seats)
        state = cls(Land([Farm(number) for number in fields[lot:] + fields[:lot]]), rng)
        state.decks = {deck: Deck(rng.shuffled(cards)) for deck, cards in CARDS.items()}
        for seat in range(seats):
            state._draw(seat)
        return state

    def view(self, seat: int | None) -> SeedsOfWarView:
        return {
            "seat": seat,
            "to_move": list(self.to_move),
            "round": self.round,
            "turn": self.turn,
            "phase": self.phase,
            "planted": self.planted,
            "boosted": list(self.boosted),
            "board": showing.board(self.land),
            "farms": list(map(showing.farm, self.land.farms, self.hands)),
            "battle": showing.battle(self.land, self.battle) if self.battle else None,
            "hand": {deck: [] if seat is None else list(self.hands[seat][deck]) for deck in CARDS},
            "decks": {name: len(deck.pile) for name, deck in self.decks.items()},
            "discards": {name: list(deck.discards) for name, deck in self.decks.items()},
            "news": list(self.news),
        }

    def hidden_from(self, seat: int) -> dict[str, object]:
        others = self.hands[:seat] + self.hands[seat + 1 :]
        piles = {f"the deck of {name}": deck.pile for name, deck in self.decks.items()}
        return {**piles, **{f"the others' {deck}": [hand[deck] for hand in others] for deck in CARDS}}

    def scores(self) -> list[int]:
        return [farm.points for farm in self.land.farms]

    def prospects(self) -> list[float]:
        might = [float(points) for points in self.scores()]
        for units in self.land.board.values():
            for unit in units:
                might[unit.owner] += POINTS_PER_HP * KINDS[unit.kind].hp
        return self._chances(might)

    def _actions(self, seat: int) -> list[str]:
        land, hand = self.land, self.hands[seat]
        if self.battle:
            return self._battle_actions(self.battle, seat)
        match self.phase:
            case "bid":
                return opening.bids(land, seat)
            case "place":
                return opening.placements(land, seat)
            case "plant":
                return land.plantings(seat) + ["play mineral-deposits"] * ("mineral-deposits" in hand["actions"]) + DONE
            case "move":
                spots, minerals = sorted(land.spent_garlicgoyles(seat).keys() - self.boosted), land.in_stock(seat)
                return land.steps(seat) + [f"boost {spot} {mineral}" for spot in spots for mineral in minerals] + DONE
            case "attack":
                return [f"attack {spot}" for spot in land.contested()]
        return [f"discard {card}" for card in dict.fromkeys(hand["actions"] + hand["predictions"])] + DONE

    def _battle_actions(self, battle: Battle, seat: int) -> list[str]:
        land, side = self.land, battle.side_of(seat)
        if self.phase == "damage":
            return [f"hit {kind}" for kind in battle.targets(land)]
        held = dict.fromkeys(self.hands[seat]["actions"])
        cards = [f"play {card}" for card in held if battle.allows(land, side, card)]
        powers = [f"power {crop} {kind}" for crop in battle.usable_powers(land, side) for kind in land.in_stock(seat)]
        return [*cards, *powers, "pass"]

    def _play(self, actions: Mapping[int, str]) -> None:
        (seat,) = self.to_move
        words = actions[seat].split()
        if words[0] not in ("done", "pass"):
            self._report(f"seat {seat}: {actions[seat]}")
        if self.battle:
            self._fight(self.battle, seat, *words)
        else:
            self._stage()(seat, *words)
        if max(self.scores()) >= WINNING_POINTS or self.round > LAST_ROUND:
            self.close()

    def _stage(self) -> Callable[..., None]:
        """What carries out an action in this phase, given the seat and the action's words."""
        stages: dict[str, Callable[..., None]] = {
            "bid": self._bid,
            "place": self._place,
            "plant": self._plant,
            "move": self._move,
            "attack": self._attack,
            "draw": self._end_turn,
        }
        return stages[self.phase]

    def _bid(self, seat: int, _: str, crop: str, amount: str) -> None:
        farms = self.land.farms
        opening.place_bid(self.land, seat, crop, int(amount))
        if waiting := [other for other in range(len(farms)) if not farms[other].major]:
            self.to_move = (min(waiting, key=lambda other: (other - seat) % len(farms)),)
        else:
            opening.deal_minerals(self.land)
            self.phase, self.to_move = "place", (min(range(len(farms)), key=lambda other: farms[other].bid),)

    def _place(self, seat: int, _: str, kind: str, spot: str) -> None:
        self.land.put(Unit(kind, seat), spot)
        if opening.unplaced(self.land, self._left_of(seat)):
            self.to_move = (self._left_of(seat),)
        else:
            self._begin_turn(0)

    def _begin_turn(self, seat: int) -> None:
        self.round += seat == 0
        self.turn, self.planted, self.boosted = seat, 0, []
        self.phase, self.to_move = "plant", (seat,)
        self.land.sprout(seat)
        if not self.land.lieutenants(seat):
            self._begin_moving(seat)

    def _plant(self, seat: int, verb: str, *words: str) -> None:
        if verb == "play":
            self._play_card(seat, words[0])
        elif verb == "plant":
            self.land.plant(seat, words[0], words[1], wild=int(words[3]) if "nitrogen" in words else 0)
            self.planted += 1
        if verb == "done" or self.planted == len(self.land.lieutenants(seat)):
            self._begin_moving(seat)

    def _begin_moving(self, seat: int) -> None:
        self.phase = "move"
        for _, unit in self.land.units(seat):
            unit.moves = KINDS[unit.kind].movement

    def _move(self, seat: int, verb: str, *words: str) -> None:
        if verb == "done":
            for _, unit in self.land.units(seat):
                unit.moves, unit.boosted = 0, False
            self._next_battle()
        elif verb == "boost":
            spot, mineral = words
            garlicgoyle = self.land.spent_garlicgoyles(seat)[spot]
            garlicgoyle.moves, garlicgoyle.boosted = 1, True
            self.boosted.append(spot)
            self.land.spend(seat, [mineral], payer=seat)
        else:
            start, end = words[-2:]
            for unit in self.land.movers(start, words[0] if verb == "move" else None):
                self.land.step(unit, start, end)
            self._raid(seat, end)

    def _raid(self, seat: int, spot: str) -> None:
        raider = self.land.farms[seat]
        for owner, farm in enumerate(self.land.farms):
            if farm.barn == spot and owner not in (seat, *raider.raided) and spot in self.land.controlled(seat):
                raider.raided.append(owner)
                raider.points += BARN_POINTS
                self._announce(f"seat {seat} entered seat {owner}'s barn: +{BARN_POINTS}")
                self._consult_almanac(seat, {})

    def _next_battle(self) -> None:
        self.battle, self.phase, self.to_move = None, "attack", (self.turn,)
        contested = self.land.contested()
        if len(contested) == 1:
            self._attack(self.turn, "attack", contested[0])
        elif not contested and max(self.scores()) < WINNING_POINTS:
            self._gather_resources(self.turn)

    def _attack(self, seat: int, _: str, spot: str) -> None:
        defender = self.land.board[spot][0].owner
        self.battle = Battle(spot, Side(seat), Side(defender))
        self.phase, self.to_move = "respond", (defender,)

    def _fight(self, battle: Battle, seat: int, verb: str, *words: str) -> None:
        if verb == "hit":
            battle.hit(self.land, words[0])
            self._deal_damage(battle)
            return
        side = battle.side_of(seat)
        if verb == "play":
            self._play_card(seat, words[0])
            battle.play_card(self.land, side, words[0])
        elif verb == "power":
            self.land.spend(seat, [words[1]], payer=seat)
            battle.use_power(side, words[0])
        battle.passes = battle.passes + 1 if verb == "pass" else 0
        self.to_move = (battle.against(side).seat,)
        if battle.passes == 2:
            battle.compare_totals(self.land)
            self._deal_damage(battle)

    def _deal_damage(self, battle: Battle) -> None:
        battle.take_forced_hits(self.land)
        if battle.damage:
            self.phase, self.to_move = "damage", (battle.loser.seat,)
            return
        if battle.margin:
            winner = battle.against(battle.loser).seat
            self._announce(f"seat {winner} won {battle.spot} by {abs(battle.margin)}, killing {len(battle.fallen)}")
            self._consult_almanac(winner, almanac.of_a_victory(self.land, battle))
        else:
            self._announce(f"the battle on {battle.spot} was drawn")
        battle.disengage(self.land)
        self._raid(battle.attacker.seat, battle.spot)
        self._next_battle()

    def _gather_resources(self, seat: int) -> None:
        mineral = MINERAL_OF[self.land.farms[seat].major]
        self.land.gain(seat, mineral, len(self.land.controlled(seat)) // HEXES_PER_MINERAL)
        self._consult_almanac(seat, almanac.of_a_farm(self.land, seat))
        self.phase = "draw"

    def _end_turn(self, seat: int, verb: str, card: str = "") -> None:
        if verb == "discard":
            self._discard(seat, card)
        self._draw(seat)
        self._begin_turn(self._left_of(seat))

    def _consult_almanac(self, seat: int, measures: almanac.Measures) -> None:
        self._reveal_predictions(seat, measures)
        self._reveal_predictions(seat, almanac.of_the_final_point(self.land, seat))

    def _reveal_predictions(self, seat: int, measures: almanac.Measures) -> None:
        for name in dict.fromkeys(self.hands[seat]["predictions"]):
            prediction = PREDICTIONS[name]
            if measures.get(prediction.measure, 0) >= prediction.at_least:
                self._discard(seat, name)
                self.land.farms[seat].points += prediction.points
                self._announce(f"seat {seat} foretold {name}: +{prediction.points}")

    def _play_card(self, seat: int, card: str) -> None:
        self._discard(seat, card)
        self.land.gain(seat, "nitrogen", ACTION_CARDS[card].nitrogen)

    def _discard(self, seat: int, card: str) -> None:
        deck = "actions" if card in ACTION_CARDS else "predictions"
        self.hands[seat][deck].remove(card)
        self.decks[deck].discards.append(card)

    def _draw(self, seat: int) -> None:
        for deck, hand in self.hands[seat].items():
            hand += self.decks[deck].draw(HAND_SIZE - len(hand), self.rng)
            hand.sort()

    def _left_of(self, seat: int) -> int:
        return (seat + 1) % len(self.hands)

    def _announce(self, line: str) -> None:
        self._report(line)
        self._announce_to_all(line)

    def _report(self, line: str) -> None:
        self.news = [*self.news[1 - NEWS_KEPT :], line]

    def close(self) -> None:
        self.phase, self.battle, self.round = "over", None, min(self.round, LAST_ROUND)
        won = max(self.scores()) >= WINNING_POINTS
        self._finish(self.scores(), f"a seat reached {WINNING_POINTS} points" if won else TURN_CAP_REACHED)

    def _why_illegal(self, seat: int, action: str) -> str | None:
        return refusals.why(self.land, self.phase, seat, self.hands[seat], action)
