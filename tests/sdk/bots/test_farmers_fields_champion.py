"""The champion at Farmer's Fields: what it expects of the crowd, and what it picks."""

import json
from random import Random

from showring import Turn, games
from showring.bots import Greedy
from showring.bots.champion.games.farmers_fields import FarmersFieldsChampion
from showring.bots.champion.games.farmers_fields.crowd import Crowd
from showring.games.farmers_fields.fields import EMPTY, REGIONS, STONE
from showring.games.farmers_fields.goals import Haul

GAME = games.load("farmers-fields")


def turn_of(state, seat, random):
    return Turn(GAME, seat, json.dumps(state.view(seat)), state.legal_actions(seat), 600, random)


def land_with(letters_by_action):
    land = [EMPTY] * len(GAME.start(1).land)
    for action, letters in letters_by_action.items():
        for square, letter in zip(REGIONS[action].squares, letters, strict=True):
            land[square] = letter
    return "".join(land)


def test_a_crop_is_less_sure_for_a_larger_region_and_where_its_fans_are():
    land = land_with({"square large b2": "LLLL", "square large h6": "CCCC"})
    crowd = Crowd(land, {"L": 8, "C": 2, "R": 0}, tries=100)
    for _ in range(3):
        crowd.refine()
    leek, carrot = (land.index(crop) for crop in "LC")
    assert crowd.chances[5][leek] < crowd.chances[2][leek]
    assert crowd.chances[4][leek] < crowd.chances[4][carrot]


def test_it_reaches_for_the_crop_in_its_barn_and_not_over_a_stone():
    state = GAME.start(1)
    state.land = land_with({"line large b2": "LLL", "line large h6": "CCC", "line small b2": f"C{STONE}C"})
    state.guardians[0].hauls = (Haul(carrot=12),)
    picked = REGIONS[FarmersFieldsChampion().act(turn_of(state, 0, Random(0)))]
    letters = {state.land[square] for square in picked.squares}
    assert letters - {EMPTY} == {"C"}


def test_it_tells_careless_rivals_from_thorough_ones():
    def belief_in_carelessness(pick):
        state, random, champion = GAME.start(1), Random(1), FarmersFieldsChampion()
        while state.round < 4 and not state.reckoning:
            turns = {seat: turn_of(state, seat, random) for seat in state.to_move}
            state.apply({seat: pick(turn) if seat else champion.act(turn) for seat, turn in turns.items()})
        return champion.beliefs()[0]

    def any_clear_region(turn):
        land = "".join(turn.view["fields"]["large"] + turn.view["fields"]["small"])
        clear = [pick for pick in turn.legal_actions[:-1] if all(land[at] != STONE for at in REGIONS[pick].squares)]
        return turn.random.choice(clear)

    assert belief_in_carelessness(Greedy().act) < 1 / 3 < belief_in_carelessness(any_clear_region)
