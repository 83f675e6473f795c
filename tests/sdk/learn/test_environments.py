import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

from showring import Bot, games, learn
from showring.games import Outcome
from showring.games.game import BadSetup
from showring.learn.rewards import rewards_of
from tests.system.authors import FOUR_LINES

every_game = pytest.mark.parametrize("slug", games.slugs())
# PettingZoo says these of any environment with masks, but for those of its own.
pytestmark = pytest.mark.filterwarnings("ignore:Observation (is not a NumPy|space for each agent probably)")


def play_out(env, seed):
    random, (_, info), is_over = np.random.default_rng(seed), env.reset(seed=seed), False
    while not is_over:
        assert np.array_equal(env.action_masks(), info["action_mask"])
        _, reward, is_over, _, info = env.step(random.choice(np.flatnonzero(env.action_masks())))
        assert "illegal" not in info
    return reward


@every_game
def test_pettingzoos_own_tests(slug):
    api_test(learn.env(slug), num_cycles=20)
    seed_test(lambda: learn.env(slug), num_cycles=20)


@every_game
def test_gymnasiums_own_check(slug):
    check_env(learn.gym_env(slug), skip_render_check=True)


@pytest.mark.parametrize(("slug", "seats"), [("plant", 3), ("sow-and-grow", 4), ("farmers-fields", 5)])
def test_a_whole_match_pays_out_once_and_sums_to_nothing(slug, seats):
    env, paid = learn.env(slug, seats=seats), {}
    env.reset(seed=1)
    for agent in env.agent_iter():
        seen, reward, is_over, _, _ = env.last()
        assert is_over or reward == 0
        paid[agent] = reward
        env.action_space(agent).seed(len(paid))
        env.step(None if is_over else env.action_space(agent).sample(seen["action_mask"]))
    assert (len(paid), sum(paid.values())) == (seats, pytest.approx(0))
    assert max(paid.values()) > 0


def test_a_choice_made_at_once_with_others_stays_unseen():
    def second_seat_sees(duty):
        env = learn.env("dung-and-dragons", seats=2)
        env.reset(seed=1)
        env.step(env.encoding.numbers[duty])
        return env.agent_selection, env.last()[0]["observation"].tolist()

    assert second_seat_sees("feed") == second_seat_sees("shop")


@pytest.mark.parametrize(
    ("slug", "ranks", "forfeited", "rewards"),
    [
        ("plant", [1, 3, 1], [], [0.5, -1, 0.5]),
        ("parched", [3, 1, 3, 1], [], [-1, 1, -1, 1]),
        ("dung-and-dragons", [1, 2], [1], [2.5, -1]),
    ],
)
def test_rewards(slug, ranks, forfeited, rewards):
    assert rewards_of(games.load(slug, len(ranks)), Outcome(ranks, [2.5] * len(ranks), ""), forfeited) == rewards


def test_an_illegal_action_loses_and_says_why():
    env = learn.gym_env("plant")
    env.reset(seed=1)
    _, reward, is_over, _, info = env.step(env.encoding.numbers["corn a1"])
    assert (reward, is_over, "corn a1 is not legal" in info["illegal"]) == (-1, True, True)


def test_a_game_that_forgives_an_illegal_action_goes_on():
    env = learn.gym_env("farmers-fields", seats=5, seat=4)
    env.reset(seed=1)
    _, _, is_over, _, info = env.step(env.encoding.numbers["vote 1"])
    assert (is_over, "illegal" in info) == (False, True)


def test_rivals_are_named_or_made_and_the_seat_is_drawn(tmp_path):
    asked = set()

    class Noted(Bot):
        def act(self, turn):
            asked.add(turn.seat)
            return turn.legal_actions[0]

    (tmp_path / "last.py").write_text(
        "from showring import Bot\nclass Last(Bot):\n    def act(self, turn): return turn.legal_actions[-1]\n"
    )
    env, seats = learn.gym_env("plant", [Noted, "greedy", str(tmp_path / "last.py")], seats=3), set()
    for seed in range(12):
        play_out(env, seed)
        seats.add(env.seat)
    assert asked == seats == {0, 1, 2}


def test_a_rival_may_be_a_program_and_a_match_may_be_left_midway(tmp_path, capfd):
    for name, text in FOUR_LINES.items():
        (tmp_path / name).write_text(text)
    with learn.gym_env("plant", str(tmp_path), seat=0) as env:
        env.reset(seed=1)
        env.step(env.action_masks().argmax())
        play_out(env, 2)
        assert (env._episode.match.forfeits, capfd.readouterr().err) == ({}, "")


def test_random_play_loses_to_greedy():
    env = learn.gym_env("plant", "greedy")
    assert np.mean([play_out(env, seed) for seed in range(20)]) < -0.5


def test_rendering():
    env = learn.env("plant", render_mode="ansi")
    env.reset()
    assert env.render() == env.game.text(env.game.start(0).view(None))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [({"game": "openspiel-go"}, "has no encoding"), ({"seat": 2}, "no seat 2"), ({"against": []}, "at least one bot")],
)
def test_a_bad_setup_is_named(arguments, message):
    with pytest.raises(BadSetup, match=message):
        learn.gym_env(**{"game": "plant"} | arguments)
