from dataclasses import replace

import pytest

from showring import games
from showring.games import Rng
from showring.games.hickonomics.components import COUNTS, CROPS, DECK, FINES, MESSIN
from showring.games.hickonomics.land import GRID, Planting
from showring.games.hickonomics.rules import PLANTING_TURNS, Market
from showring.testing.play import random_actions, random_play
from tests.sdk.games.tables import play, refusal, who_can_tell

GAME = games.load("hickonomics", seats=3)
CARDS = {card[:3]: card for card in COUNTS}


def position(*hands, seats=3, jugs=()):
    state = games.load("hickonomics", seats=seats).start(0)
    for farm in state.farms:
        farm.busted = []
    for farm, hand in zip(state.farms, hands, strict=False):
        farm.hand = sorted(hand.split())
    for farm, count in zip(state.farms, jugs, strict=False):
        farm.jugs = count
    state.deck.pile = ["peppergrass"] * 20
    return state


def harvested(picture="", season="spring", busted=(), jugs=()):
    """Seat 0's land is rows such as "chi stu1 .", top row first. A digit is the seat that sneaked the card in."""
    state = position("", "", "", jugs=jugs)
    state.season, state.turn, state.to_move = season, PLANTING_TURNS[season] * 3 - 1, (2,)
    state.farms[0].busted = list(busted)
    for row, cells in enumerate(reversed(picture.split("/"))):
        for column, cell in enumerate(cells.split()):
            if cell != ".":
                state.farms[0].land[3 * row + column] = Planting(CARDS[cell[:3]], int(cell[3:] or 0), column)
    return play(state, "pass")


def points(state):
    return [farm["batch"]["points"] for farm in state.view(None)["farms"]]


def jugs_of(state):
    return [farm["jugs"] for farm in state.view(None)["farms"]]


def auction(state, town, *bids):
    return play(state, f"market {town}", [f"bid {bid}" for bid in bids])


def without_bids(state):
    while state.phase in ("market", "bid"):
        state.apply({seat: state.legal_actions(seat)[0] for seat in state.to_move})
    return state


def swap_meet():
    state = without_bids(harvested(jugs=(2, 1, 0)))
    state.farms[0].hand, state.farms[1].hand = ["chicory", "rain", "stump"], ["mulberry", "mulberry"]
    return state


@pytest.mark.parametrize("seats", [3, 4, 5])
def test_five_cards_each_and_two_more_markets_than_seats(seats):
    view = games.load("hickonomics", seats=seats).start(1).view(0)
    assert [farm["hand_size"] for farm in view["farms"]] == [5] * seats
    assert (len(view["markets"]), view["to_move"], len(DECK)) == (seats + 2, [0], 100)


@pytest.mark.parametrize(
    ("moves", "planted"),
    [
        (["plant chicory a1", "done"], [1, 0, 0]),
        (["plant chicory a1", "plant chicory b1", "plant rain c1"], [3, 0, 0]),
        (["sneak stump 2 a1"], [0, 0, 1]),
        (["sneak chicory 1 a1"], [0, 1, 0]),
    ],
)
def test_a_turn_is_up_to_three_cards_at_home_or_one_next_door_and_then_a_refill(moves, planted):
    state = play(position("chicory chicory rain rhubarb stump"), *moves)
    assert ([len(farm.land) for farm in state.farms], len(state.farms[0].hand), state.to_move) == (planted, 5, (1,))


@pytest.mark.parametrize(
    ("moves", "action", "why"),
    [
        ([], "done", "you must plant a card if you can"),
        ([], "plant stump a1", "Messin' cards go in a neighbour's land"),
        ([], "plant mulberry a1", "that card is not in your hand"),
        ([], "plant chicory d1", "the plots are a1 to c4"),
        ([], "sneak stump 2 a1", "your neighbours are seats 1 and 3"),
        (["plant chicory a1"], "plant rhubarb c1", "you have another crop in that row"),
        (["plant chicory a1"], "plant rhubarb a1", "that plot is taken"),
        (["plant chicory a1"], "sneak stump 1 a1", "you have planted in your own land this turn"),
    ],
)
def test_a_refusal_names_the_rule(moves, action, why):
    assert refusal(play(position("chicory rhubarb stump", seats=4), *moves), action) == why


@pytest.mark.parametrize(("seats", "neighbours"), [(3, "12"), (4, "13"), (5, "14")])
def test_only_bordering_lands_can_be_sneaked_into(seats, neighbours):
    assert {action.split()[2] for action in position("stump", seats=seats).legal_actions(0)} == set(neighbours)


def test_a_seat_with_nowhere_to_plant_passes():
    state = position("stump")
    for farm in state.farms[1:]:
        farm.land = dict.fromkeys(GRID.squares, Planting("rain", 1, 0))
    assert state.legal_actions(0) == ["pass"]


def test_a_busted_card_goes_face_up_and_is_replaced():
    state = position("chicory")
    state.deck.pile.append("busted 2")
    farm = play(state, "plant chicory a1", "done").view(None)["farms"][0]
    assert (farm["busted"], farm["hand_size"]) == (["busted 2"], 5)


@pytest.mark.parametrize(
    ("crop", "values"),
    {"pep": [1, 1], "chi": [2, 1], "rhu": [2, 0], "sas": [2, 1], "per": [1, 2], "mul": [0, 3], "eld": [0, 2]}.items(),
)
def test_crop_values(crop, values):
    assert [points(harvested(crop, season))[0] for season in ("spring", "summer")] == values


@pytest.mark.parametrize(
    ("picture", "discards", "harvests"),
    [
        ("chi . . / mul mul fer", [], [4, 0, 0]),
        ("chi chi . / pep rai .", [], [7, 0, 0]),  # rain doesn't reach corners
        ("rai . . / pep fer fer", [], [4, 0, 0]),
        ("chi chi gra1", [], [2, 0, 0]),
        ("pep gra1", [], [0, 0, 0]),
        ("chi chi . / pep fre1 .", ["a1"], [4, 0, 0]),
        ("chi chi . / pep fre1 .", ["b2"], [3, 0, 0]),
        ("chi . . / var1 pep . / pep . .", ["a1"], [3, 0, 0]),
        ("chi . . / var1 pep .", [], [1, 0, 0]),  # no choice, so no question
        ("rai . . / var1 pep .", [], [1, 0, 0]),
        ("pep . . / chi fer . / stu2 sas . / pep . .", [], [3, 0, 4]),
        ("gra1 . . / stu2 . . / chi chi .", [], [2, 0, 0]),
        ("stu1 . . / chi . . / stu2 . .", [], [0, 0, 2]),
        ("stu1 . . / chi var2 . / var2 . .", [], [0, 0, 0]),  # pests come before stumps
        ("sas1 pep pep2", [], [2, 0, 0]),  # a row bears its owner's crop
        ("sas1 pep2 .", [], [2, 0, 0]),  # or else the first
    ],
)
def test_a_harvest(picture, discards, harvests):
    assert points(play(harvested(picture), *(f"discard {plot}" for plot in discards))) == harvests


@pytest.mark.parametrize(("busted", "jugs"), [([], 2), (["busted 1"], 1), (["busted 1", "busted 3"], 0)])
def test_three_points_make_a_jug_and_the_authorities_take_what_they_can_once(busted, jugs):
    state = harvested("chi . . / chi chi chi", busted=busted)
    assert (state.farms[0].jugs, state.farms[0].busted, state.deck.discards) == (jugs, [], busted)


@pytest.mark.parametrize(
    ("owner", "bids", "winner", "chooser", "jugs"),
    [
        (None, (1, 3, 2), 1, 1, [4, 1, 4]),
        (None, (1, 3, 3), None, 0, [4, 4, 4]),
        (None, (0, 0, 0), None, 0, [4, 4, 4]),
        (2, (0, 2, 1), 2, 2, [4, 4, 3]),
        (2, (0, 3, 1), 2, 0, [4, 4, 4]),
        (2, (0, 4, 1), 1, 1, [4, 0, 4]),
    ],
)
def test_an_auction(owner, bids, winner, chooser, jugs):
    state = harvested(season="summer", jugs=(4, 4, 4))
    state.markets["dogwood"] = Market(owner)
    auction(state, "dogwood", *bids)
    assert (state.markets["dogwood"].owner, state.to_move, jugs_of(state)) == (winner, (chooser,), jugs)
    assert refusal(state, "market dogwood") == "that market has been auctioned this season"
    assert refusal(play(state, "market possum"), "bid 5") == "a bid is a whole number from 0 to 4"


@pytest.mark.parametrize(("jugs", "ranks"), [((3, 1, 9), [1, 2, 3]), ((3, 3, 9), [2, 1, 3])])
def test_most_market_points_win_and_then_most_jugs(jugs, ranks):
    state = harvested(season="summer", jugs=jugs)
    auction(auction(auction(state, "possum", 1, 0, 0), "dogwood", 1, 0, 0), "ridgetop", 0, 1, 0)
    assert (without_bids(state).outcome.scores, state.outcome.ranks) == ([6, 6, 0], ranks)


def test_a_trade_is_made_in_sight_of_all():
    state = play(swap_meet(), "offer 1 chicory jug rain", "ask mulberry mulberry", "accept")
    assert [farm.hand for farm in state.farms[:2]] == [["mulberry", "mulberry", "stump"], ["chicory", "rain"]]
    assert (jugs_of(state), state.to_move) == ([1, 2, 0], (1,))
    assert [farm["shown"] for farm in state.view(2)["farms"]] == [["mulberry", "mulberry"], ["chicory", "rain"], []]


def test_messin_cards_are_not_traded_and_a_seat_is_asked_even_for_what_it_lacks():
    state = swap_meet()
    assert refusal(state, "offer 1 stump") == "Messin' and Busted cards can't be traded"
    assert "ask jug jug" not in play(state, "offer 1 chicory").legal_actions(0)
    assert refusal(play(state, "ask rhubarb"), "accept") == "you don't hold what is asked for"
    assert play(state, "decline").farms[0].hand == ["chicory", "rain", "stump"]


@pytest.mark.parametrize(
    "moves",
    [
        ["pass"] * 3,
        ["pass", "offer 0 jug", "ask rain", "decline", "pass", "pass", "pass"],
        ["offer 1 jug", "ask rain", "decline", "pass", "pass"] * 3,
    ],
)
def test_the_swap_meet_closes_after_a_circle_of_passes_or_three_circles(moves):
    state = play(swap_meet(), *moves[:-1])
    assert state.season == "spring"
    view = play(state, moves[-1]).view(None)
    assert (view["season"], view["to_move"], [farm["hand_size"] for farm in view["farms"]]) == ("summer", [0], [5] * 3)


def test_each_seat_plants_four_times_in_spring_and_six_in_summer_and_only_spring_has_a_swap_meet():
    state, turns, phases = GAME.start(2), set(), set()
    for _ in random_play(state, 2):
        phases.add((state.season, state.phase))
        if state.phase == "plant":
            turns.add((state.season, state.turn))
    assert turns | {("spring", 0)} == {("spring", n) for n in range(12)} | {("summer", n) for n in range(18)}
    assert [(season, "offer") in phases for season in ("spring", "summer")] == [True, False]


def test_self_play_meets_every_action_and_card_and_its_samples_keep_to_the_rules():
    game, verbs, cards, rng = games.load("hickonomics", seats=5), set(), set(), Rng(1)
    for seed in range(4):
        state = game.start(seed)
        while state.outcome is None:
            actions = random_actions(state, rng)
            state.apply(actions)
            verbs.update(action.split()[0] for action in actions.values())
            cards.update(state.deck.discards, (each.card for farm in state.farms for each in farm.land.values()))
            assert_is_possible(game.sample_state(state.view(0), seed))
        assert state.outcome.reason == "the last market was auctioned"
    assert verbs == {"plant", "done", "sneak", "discard", "market", "bid", "offer", "ask", "accept", "decline", "pass"}
    assert cards == set(COUNTS)


def assert_is_possible(state):
    plantings = [each for farm in state.farms for each in farm.land.values()]
    held = [card for farm in state.farms for card in farm.hand + farm.busted]
    assert sorted([each.card for each in plantings] + held + state.deck.pile + state.deck.discards) == sorted(DECK)
    for seat, farm in enumerate(state.farms):
        at_home = [(plot // 3, each.card) for plot, each in farm.land.items() if each.by == seat]
        rows = [row for row, card in set(at_home) if card in CROPS]
        assert len(rows) == len(set(rows))
        assert not {card for _, card in at_home} & set(MESSIN)
        assert not set(farm.hand) & set(FINES)
        assert set(farm.shown) <= {*farm.hand, *(each.card for each in plantings if each.by == seat)}


@pytest.mark.parametrize(("secret", "known_to"), [("hand", {1}), ("at home", {0}), ("next door", {1}), ("deck", set())])
def test_secrets_are_kept(secret, known_to):
    state = play(position("chicory", "stump"), "plant chicory a1", "done", "sneak stump 2 a1")
    other = state.clone()
    if secret in ("hand", "deck"):
        (other.farms[1].hand if secret == "hand" else other.deck.pile)[-1] = "rhubarb"
    else:
        land = other.farms[0 if secret == "at home" else 2].land
        land[0] = replace(land[0], card="rhubarb")
    assert who_can_tell(state, other) == known_to


@pytest.mark.parametrize(
    ("moves", "action", "why"),
    [
        ([], "offer 0 chicory", "name another seat first, and then the goods"),
        ([], "offer 1 chicory chicory", "you don't hold chicory chicory"),
        ([], "offer 1 rain chicory", "name 1 to 3 cards or jugs, in alphabetical order"),
        (["offer 1 rain"], "ask jug jug", "seat 1 doesn't hold jug jug"),
        (["offer 1 rain"], "ask rhubarb chicory", "name 1 to 3 cards or jugs, in alphabetical order"),
    ],
)
def test_a_refused_trade_names_the_cause(moves, action, why):
    assert refusal(play(swap_meet(), *moves), action) == why


@pytest.mark.parametrize(("pest", "reach"), [("fre1", "next to"), ("var1", "just above or below")])
def test_a_refused_discard_names_the_pests_reach(pest, reach):
    state = harvested(f"chi chi . / {pest} . . / pep . .")
    assert refusal(state, "discard b3") == f"discard a crop that is still growing {reach} a2"
