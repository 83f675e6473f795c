from random import Random

import pytest

from showring import games
from showring.games.dung_and_dragons.ranch import Ranch, Stable
from showring.games.dung_and_dragons.rules import DUTIES
from showring.games.dung_and_dragons.tables import CARDS, CATEGORIES, INSPECTORS, LETTERS, SUPPLIES
from showring.testing.play import random_play
from tests.sdk.games.tables import play, refusal, who_can_tell

THREE_SKILLS = ["mucking", "packing", "haggling"]


def drakes(*chips, sick=False):
    return [Stable("paddock", "drake", sick, count) for count in chips]


def table(hand=(), top=(), seats=6, skills=(), **ranch):
    """Every seat holds `hand`, and seat 0 has `skills`. The deck is `top`, in order, over a heap of windmills."""
    state = games.load("dung-and-dragons", seats=seats).start(0)
    state.hands = [sorted(hand) for _ in range(seats)]
    state.deck = ["windmill"] * 200 + list(reversed(top))
    state.ranch = Ranch([list(skills), *([] for _ in range(seats - 1))], **ranch)
    return state


def reveal(state, *duties):
    """The first seats take these duties, and the rest coordinate."""
    state.apply({seat: duties[seat] if seat < len(duties) else "coordinate" for seat in state.to_move})
    return state


def chips(state):
    return [stable.chips for stable in state.ranch.stables]


def test_setup_deals_three_cards_each_and_no_inspector():
    for seed in range(20):
        state = games.load("dung-and-dragons", seats=6).start(seed)
        assert [len(hand) for hand in state.hands] == [3] * 6
        assert sorted(state.deck + [card for hand in state.hands for card in hand]) == sorted([*SUPPLIES, *INSPECTORS])
        assert set(INSPECTORS) <= set(state.deck)
    assert (state.ranch.stables, state.ranch.bank, state.to_move) == (drakes(0), 0, (0, 1, 2, 3, 4, 5))


def test_duties_are_worked_in_the_written_order():
    state = table(["silo"], stables=drakes(2, 1), bank=5)
    reveal(state, "coordinate", "train", "shop", "build", "feed", "shovel")
    asked = []
    while state.day == 1:
        asked.append((state.to_move[0], state.phase))
        play(state, state.legal_actions(state.to_move[0])[0])
    assert asked == [(5, "shovel"), (4, "feed"), (3, "build"), (2, "shop"), (1, "train")]


def test_a_crew_works_clockwise_from_the_marker():
    state = table(bank=1, seats=4)
    state.coordinator = 2
    assert reveal(state, *["build"] * 4).queue == [2, 3, 0, 1]


@pytest.mark.parametrize(("takers", "holder"), [((), 2), ((3,), 3), ((2, 3), 3), ((0, 1, 3), 1)])
def test_the_marker_goes_to_the_coordinator_farthest_from_it(takers, holder):
    state = table(seats=4)
    state.coordinator = 2
    assert reveal(state, *("coordinate" if seat in takers else "build" for seat in range(4))).coordinator == holder


@pytest.mark.parametrize(("crew", "moved"), [(2, 4), (3, 6), (4, 12), (5, 15), (6, 18)])
def test_a_crew_of_shovelers_cleans_every_dragon(crew, moved):
    state = reveal(table(stables=drakes(20, 1)), *["shovel"] * crew)
    assert (chips(state), state.ranch.bank) == ([20 - moved, 0], moved + 1)


@pytest.mark.parametrize(
    ("extras", "left", "bank"),
    [({}, 2, 1), ({"skills": ["mucking"]}, 1, 2), ({"buildings": ["kiln"]}, 2, 2)],
)
def test_a_lone_shoveler_cleans_one_dragon(extras, left, bank):
    state = play(reveal(table(stables=drakes(3, 3), **extras), "shovel"), "shovel 1")
    assert (chips(state), state.ranch.bank) == ([3, left], bank)


def test_a_kiln_makes_nothing_of_nothing():
    assert reveal(table(buildings=["kiln"]), "shovel").ranch.bank == 0


@pytest.mark.parametrize(("crew", "each"), [(1, 1), (2, 1), (3, 2), (4, 2), (5, 3), (6, 3)])
class TestTeamwork:
    def test_feeders_give_every_healthy_dragon_its_portion(self, crew, each):
        state = table(["silo"] * 6, stables=[*drakes(0, 0), Stable("shed")])
        reveal(state, *["feed"] * crew)
        while state.phase == "feed":
            play(state, state.legal_actions(state.to_move[0])[0])
        assert chips(state) == [crew * each, crew * each, 0]
        assert len(state.hands[0]) == 6 - 2 * each

    def test_feeders_heal_as_a_team_instead_of_feeding(self, crew, each):
        state = reveal(table(["silo"], stables=drakes(0, 0, 0, 0, sick=True) + drakes(0)), *["feed"] * crew)
        play(state, *(f"heal {number}" for number in range(each)))
        assert (state.day, sum(stable.sick for stable in state.ranch.stables), sum(chips(state))) == (2, 4 - each, 0)

    def test_builders(self, crew, each):
        state = reveal(table(["silo"] * 3, bank=20), *["build"] * crew)
        play(state, *["build silo"] * each)
        assert state.to_move != (0,)
        assert (state.ranch.buildings, state.ranch.bank) == (["silo"] * each, 20 - each)

    def test_trainers_may_train_any_seats(self, crew, each):
        state = reveal(table(["mucking"] * 3, bank=9), *["train"] * crew)
        play(state, *(f"train mucking {5 - pupil}" for pupil in range(each)))
        assert state.to_move != (0,)
        assert (state.ranch.skills.count(["mucking"]), state.ranch.bank) == (each, 9 - each)


def test_a_sick_dragon_refuses_to_eat():
    state = reveal(table(["silo"], stables=drakes(0, sick=True) + drakes(0)), "feed", "feed")
    assert state.legal_actions(0) == ["heal 0", "serve"]
    assert play(state, "serve", "feed silo 1").legal_actions(1) == ["feed silo 1"]


@pytest.mark.parametrize(
    ("crew", "drawn", "hands"),
    [
        (1, 2, [1, 0, 0, 0, 0, 0]),
        (2, 2, [1, 1, 0, 0, 0, 0]),
        (3, 3, [2, 2, 2, 0, 0, 0]),
        (4, 3, [2, 2, 2, 2, 0, 0]),
        (5, 4, [3, 0, 0, 0, 0, 0]),
        (6, 4, [3, 0, 0, 0, 0, 0]),
    ],
)
def test_shopping(crew, drawn, hands):
    state = reveal(table(), *["shop"] * crew)
    assert len(state.view(0)["drawn"]) == drawn
    assert state.legal_actions(0)[-1] == "keep nothing"
    assert [len(hand) for hand in play(state, state.legal_actions(0)[0]).hands] == hands


def test_the_first_shopper_is_the_nearest_to_the_marker():
    state = table(seats=4)
    state.coordinator = 1
    assert reveal(state, "shop", "build", "build", "shop").to_move == (3,)


def test_a_haggler_may_keep_everything():
    assert "keep kiln silo" in reveal(table(top=["silo", "kiln"], skills=["haggling"]), "shop").legal_actions(0)


@pytest.mark.parametrize(
    ("card", "ranch", "actions"),
    [
        ("drake", {"bank": 2}, []),
        ("drake", {"bank": 2, "stables": [*drakes(0), Stable("shed")]}, ["build drake 1"]),
        ("cavern", {"bank": 2}, []),
        ("cavern", {"bank": 2, "skills": ["carpentry"]}, ["build cavern"]),
        ("shed", {"bank": 1, "stables": drakes(*[0] * 6)}, []),
        ("silo", {"bank": 1, "buildings": ["silo"] * 14 + ["library"]}, ["remove silo"]),
        ("mucking", {"bank": 9}, []),
    ],
)
def test_building_needs_the_chips_and_the_room(card, ranch, actions):
    assert reveal(table([card], **ranch), "build").legal_actions(0) == [*actions, "done"]


def test_removing_a_building_costs_its_price():
    state = play(reveal(table(bank=4, buildings=["library"]), "build"), "remove library")
    assert (state.ranch.buildings, state.ranch.bank, state.lost) == ([], 1, ["library"])


@pytest.mark.parametrize(
    ("card", "skills", "pupils"),
    [
        ("mucking", ["mucking"], "1"),
        ("teaching", THREE_SKILLS, "1"),
        ("doctoring", [], ""),
        ("doctoring", ["teaching"], "01"),
    ],
)
def test_a_seat_learns_three_different_skills_at_their_cost(card, skills, pupils):
    state = reveal(table([card], seats=2, skills=skills, bank=2), "train")
    assert state.legal_actions(0) == [*(f"train {card} {pupil}" for pupil in pupils), "done"]


def test_hands_are_cut_to_three_or_with_packing_to_four():
    state = reveal(table(["drake", "kiln", "silo", "silo"], seats=3, skills=["packing"]))
    assert state.to_move == (1, 2)
    state.apply({1: "discard kiln", 2: "discard silo"})
    assert [len(hand) for hand in state.hands] == [4, 3, 3]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (Stable("paddock", "drake", False, 3), Stable("paddock", "drake", False, 3)),
        (Stable("paddock", "drake", False, 4), Stable("paddock", "drake", True, 4)),
        (Stable("paddock", "drake", True, 3), Stable("paddock", "drake", True, 3)),
        (Stable("paddock", "drake", True, 4), Stable("paddock", None, False, 4)),
        (Stable("shed", "serpent", False, 2), Stable("shed", "serpent", True, 2)),
        (Stable("cavern", "coatl", False, 6), Stable("cavern", "coatl", False, 6)),
    ],
)
def test_healthcare(before, after):
    assert reveal(table(stables=[before])).ranch.stables == [after]


@pytest.mark.parametrize(("count", "letter"), list(enumerate("FFDCBAA")))
def test_the_four_charts(count, letter):
    ranch = Ranch(
        skills=[THREE_SKILLS] * count + [THREE_SKILLS[:2]],
        stables=drakes(*[0] * count) + drakes(max(0, 5 - count), sick=True),
        buildings=["silo"] * 3 * count + ["hayloft", "hayloft", "windmill"],
    )
    assert ranch.grades() == dict.fromkeys(CATEGORIES, LETTERS.index(letter))


@pytest.mark.parametrize(
    ("buildings", "skills", "letters"),
    [
        (["bathhouse"], ["doctoring"], "DFBF"),
        (["kiln", "library", "library"], ["surveying"], "FDDC"),
        (["kiln"] * 3, [], "FFFF"),
    ],
)
def test_grade_modifiers(buildings, skills, letters):
    assert "".join(LETTERS[grade] for grade in Ranch([skills], drakes(2), buildings).grades().values()) == letters


def test_an_inspector_grades_at_once_and_goes_back_into_the_deck():
    state = reveal(table(["silo"], top=["kiln", "sanitation-inspector", "shed"]), "shop", "feed")
    play(state, "feed silo 0")
    assert (state.grades["sanitation"], state.drawn) == ([3], ["kiln", "shed"])
    assert "sanitation-inspector" in state.deck


def test_the_game_ends_at_the_last_second_grade_with_the_mean_of_the_means():
    state = table(top=["health-inspector"], stables=drakes(0, 0, 0), seats=2)
    state.grades = {"health": [1], "building": [0, 1], "sanitation": [4, 4, 3, 1], "training": [1, 1]}
    outcome = reveal(state, "shop", "shop").outcome
    assert (outcome.ranks, outcome.scores, len(state.deck)) == ([1, 1], [1.5, 1.5], 201)
    assert state.prospects() == [1.5 / 4] * 2


def test_at_the_turn_cap_owed_inspections_count_as_the_ranch_stands():
    state = table()
    state.grades["sanitation"] = [0]
    for _ in range(80):
        reveal(state)
    assert (state.outcome.reason, state.outcome.scores[0]) == ("the turn cap was reached", 0.5)


@pytest.mark.parametrize(
    ("duties", "change"),
    [
        (["shop"], lambda state: state.deck.reverse()),
        (["shop"], lambda state: state.hands[0].__setitem__(0, "coatl")),
        (["shop"], lambda state: state.drawn.__setitem__(0, "coatl")),
        (["feed", "feed"], lambda state: play(state, "feed kiln 0")),
    ],
    ids=["deck", "hand", "cards drawn", "card fed"],
)
def test_a_secret_shows_in_no_other_view(duties, change):
    state = reveal(table(["kiln", "silo"], top=["shed"] * 3), *duties)
    twin = state.clone()
    change(twin)
    if "feed" in duties:
        play(state, "feed silo 0")
    assert twin.hidden_from(1) != state.hidden_from(1)
    assert who_can_tell(state, twin) <= {0}


def test_self_play_meets_every_action_card_and_ending():
    verbs, played, reasons, news = set(), set(), set(), set()
    for seed in range(40):
        state = games.load("dung-and-dragons", seats=2 + seed % 2 * 3).start(seed)
        for actions in random_play(state, seed):
            for verb, *words in map(str.split, actions.values()):
                verbs.add((verb, bool(words)))
                played.update(words[:1] if verb in ("build", "train") else ())
            news.update(line[-8:] for line in state.news)
        reasons.add(state.outcome.reason)
    never_shopping, random = games.load("dung-and-dragons").start(0), Random(0)
    while not never_shopping.outcome:
        choices = {seat: set(never_shopping.legal_actions(seat)) - {"shop"} for seat in never_shopping.to_move}
        never_shopping.apply({seat: random.choice(sorted(legal)) for seat, legal in choices.items()})
    reasons.add(never_shopping.outcome.reason)
    with_words = ("shovel", "heal", "feed", "build", "remove", "keep", "train", "discard")
    assert verbs == {(verb, False) for verb in (*DUTIES, "serve", "done")} | {(verb, True) for verb in with_words}
    assert played == set(CARDS)
    assert reasons == {"every category was graded twice", "the turn cap was reached"}
    assert "ran away" in news


def test_good_teamwork_reaches_a_b():
    game, random, scores = games.load("dung-and-dragons"), Random(0), []
    for seed in range(5):
        state = game.start(seed)
        while not state.outcome:
            state.apply({s: game.rule_of_thumb(state.view(s), state.legal_actions(s), random) for s in state.to_move})
        scores.append(state.outcome.scores[0])
    assert min(scores) >= LETTERS.index("C")
    assert max(scores) >= LETTERS.index("B")


def test_the_page_lists_every_card_as_it_is():
    rows = [line.strip("| ").split(" | ") for line in games.load("dung-and-dragons").rulebook().splitlines()]
    for name, card in CARDS.items():
        _, kind, count, cost, _ = next(row for row in rows if f"`{name}`" in row[0])
        assert (kind, int(count.split()[0]), int(cost)) == (card.kind, card.count, card.cost)


@pytest.mark.parametrize(
    ("action", "why"),
    [
        ("build silo", "you hold no silo"),
        ("build cavern", "it costs 3, and the bank holds 2"),
        ("build drake 0", "a dragon is built into an empty stable, named by its number"),
    ],
)
def test_a_refusal_names_the_rule(action, why):
    assert refusal(reveal(table(["cavern", "drake"], bank=2), "build"), action) == why


@pytest.mark.parametrize(
    ("duty", "action", "why"),
    [
        ("shovel", "shovel 2", "shovel a stable that has chips, named by its number"),
        ("feed", "heal 0", "heal a sick dragon, named by its stable's number; a crew that has healed one can't serve"),
        ("build", "remove kiln", "the ranch has no kiln among its buildings"),
        ("build", "remove library", "it costs 3, and the bank holds 2"),
        ("shop", "keep windmill windmill", "keep up to 1 of the cards that you drew, in alphabetical order"),
    ],
)
def test_a_refusal_of_other_work_names_the_rule(duty, action, why):
    state = table(stables=drakes(1, 1) + drakes(0, sick=True), buildings=["library"], bank=2)
    assert refusal(reveal(state, duty), action) == why
