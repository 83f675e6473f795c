"""The open parts of a match as they appear in a view, and back again."""

from showring.games.seeds_of_war.battle import Battle, Side
from showring.games.seeds_of_war.land import Farm, Land, Unit
from showring.games.seeds_of_war.tables import BARNS
from showring.games.seeds_of_war.view import BattleView, FarmView, SeedsOfWarView, SideView, UnitView


def board(land: Land) -> dict[str, list[UnitView]]:
    return {
        spot: [
            {"kind": u.kind, "owner": u.owner, "moves": u.moves, "came_from": u.came_from, "boosted": u.boosted}
            for u in land.board[spot]
        ]
        for spot in sorted(land.board)
    }


def farm(shown: Farm, hand: dict[str, list[str]]) -> FarmView:
    return {
        "barn": shown.barn,
        "major": shown.major or None,
        "bid": shown.bid,
        "outbid_on": shown.outbid_on or None,
        "minerals": dict(shown.minerals),
        "points": shown.points,
        "raided": list(shown.raided),
        "cards": {deck: len(cards) for deck, cards in hand.items()},
    }


def battle(land: Land, shown: Battle) -> BattleView:
    def side(fighting: Side) -> SideView:
        return {
            "seat": fighting.seat,
            "total": shown.total(land, fighting),
            "bonus": fighting.bonus,
            "powers": list(fighting.powers),
            "waiting": list(fighting.waiting),
        }

    return {
        "hex": shown.spot,
        "attacker": side(shown.attacker),
        "defender": side(shown.defender),
        "passes": shown.passes,
        "margin": shown.margin,
        "damage": shown.damage,
        "fallen": list(shown.fallen),
    }


def land_in(view: SeedsOfWarView) -> Land:
    farms = [
        Farm(
            field_number=BARNS.index(seen["barn"]),
            major=seen["major"] or "",
            bid=seen["bid"],
            outbid_on=seen["outbid_on"] or "",
            minerals=dict(seen["minerals"]),
            points=seen["points"],
            raided=list(seen["raided"]),
        )
        for seen in view["farms"]
    ]
    return Land(farms, {spot: [Unit(**unit) for unit in units] for spot, units in view["board"].items()})


def battle_in(seen: BattleView) -> Battle:
    attacker, defender = (
        Side(side["seat"], side["bonus"], list(side["powers"]), list(side["waiting"]))
        for side in (seen["attacker"], seen["defender"])
    )
    return Battle(seen["hex"], attacker, defender, seen["passes"], seen["margin"], seen["damage"], list(seen["fallen"]))
