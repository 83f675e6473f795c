"""The examples, with the real Stockfish and the real onnxruntime in the real sandbox."""

import json
import shutil
from pathlib import Path

from examples.train_plant.train import train
from rig.processes import find_program
from rig.showring import run

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_stockfish_mates_random_with_either_colour(tmp_path):
    engine = find_program("stockfish", "stockfish", Path("/usr/games"))
    flags = "--matches", 2, "--seed", 1, "--move-seconds", 60, "--json"
    done = run("play", "openspiel-chess", EXAMPLES / "stockfish", "random", *flags, folder=tmp_path, ENGINE=engine)
    outcomes = [match["outcome"] for match in json.loads(done.stdout)["matches"]]
    assert [(each["ranks"], each["reason"]) for each in outcomes] == [
        ([1, 2], "the game was won"),
        ([2, 1], "the game was won"),
    ]


def test_a_trained_policy_is_hosted(start_server, tmp_path):
    find_program("bwrap", "bubblewrap")
    server, bot = (
        start_server("--no-house", "--move-seconds", 60),
        shutil.copytree(EXAMPLES / "train_plant/bot", tmp_path / "bot"),
    )
    train(16, ["random"], seed=1).save(bot / "policy.onnx")
    done = server.run("submit", bot, "--game", "plant", "--name", "trained", token=server.sign_up("ada"))
    assert "passed its trial" in done.stdout, done.stderr
