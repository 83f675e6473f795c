import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from examples.train_plant.train import train
from showring import games, learn
from showring.bots import Random
from showring.bots.loading import load_bot
from showring.local.arena import play_match
from showring.match import Clock

EXAMPLE = Path(__file__).parents[3] / "examples/train_plant"


def test_a_policy_sees_at_play_what_it_saw_in_training():
    seen = []

    class Lowest(learn.Policy):
        def scores(self, features):
            seen.append(features.tolist())
            return -np.arange(len(env.encoding.actions))

    env, in_training = learn.env("yugoslavia"), []
    env.reset(seed=1)
    seed = env._episode.match.seed
    while not (last := env.last())[2]:
        in_training.append(last[0]["observation"].tolist())
        env.step(last[0]["action_mask"].argmax())
    play_match(env.game, [Lowest] * env.game.seats, seed, Clock())
    assert seen == in_training != []


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = shutil.copytree(EXAMPLE / "bot", tmp_path_factory.mktemp("trained") / "bot")
    network = train(64, ["random"], seed=1)
    network.save(folder / "policy.onnx")
    return network, load_bot(str(folder))


def test_the_examples_bot_plays_as_its_network_would(trained):
    network, bot = trained
    view, _ = learn.gym_env("plant").reset(seed=1)
    odds = np.exp(bot().scores(view))
    assert odds / odds.sum() == pytest.approx(network.forward(view, True)[1], rel=1e-4)
    assert not play_match(games.load("plant"), [bot, Random], 1, Clock(60_000)).forfeits


def test_a_model_for_another_table_is_told_so(trained, capsys):
    play_match(games.load("plant", seats=3), [trained[1], Random, Random], 1, Clock(60_000))
    assert "policy.onnx takes 245 features" in capsys.readouterr().err


def test_importing_it_needs_no_extra():
    check = "import sys, showring.learn; sys.exit(any(m in sys.modules for m in ('numpy', 'pettingzoo', 'pyspiel')))"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
