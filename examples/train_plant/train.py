"""Trains a small network to play Plant, with NumPy alone, and saves it beside the bot as ONNX.

It needs the SDK's extra `learn`, and the package onnx. docs/learning.md takes it from here to the ladder.
"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

import showring.learn

Floats = NDArray[np.float32]

HIDDEN = 256
MATCHES_A_BATCH = 16
RATE = 2e-3
FOR_A_POINT = 0.2  # of lead at the end, which says far more about a match than who won
CURIOSITY = 0.02  # the bonus for keeping its choices open


class Network:
    """One hidden layer, trained by Adam. Its outputs are a score for each action, and last the reward it expects."""

    def __init__(self, features: int, actions: int, random: np.random.Generator) -> None:
        first, second = random.normal(0, 0.1, (features, HIDDEN)), random.normal(0, 0.01, (HIDDEN, actions + 1))
        self.weights = [w.astype(np.float32) for w in (first, np.zeros(HIDDEN), second, np.zeros(actions + 1))]
        self._means, self._squares = ([np.zeros_like(w) for w in self.weights] for _ in range(2))

    def forward(self, views: Floats, masks: Any) -> tuple[Floats, Floats, Floats]:
        """The hidden layer, the chance of each action, and the expected reward."""
        first, first_bias, second, second_bias = self.weights
        hidden = np.maximum(0, views @ first + first_bias)
        outputs = hidden @ second + second_bias
        scores = np.where(masks, outputs[..., :-1], -np.inf)
        odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
        return hidden, odds / odds.sum(axis=-1, keepdims=True), outputs[..., -1]

    def learn(self, views: Floats, masks: Any, actions: Any, rewards: Floats, rate: float) -> None:
        """One step of REINFORCE: what did better than expected becomes likelier."""
        hidden, chances, expected = self.forward(views, masks)
        surprise = (rewards - expected)[:, None]
        logs = np.log(chances + 1e-9)
        towards_choice = np.eye(chances.shape[1], dtype=np.float32)[actions] - chances
        towards_variety = -chances * (logs - (chances * logs).sum(axis=1, keepdims=True))
        at_output = np.hstack([surprise * towards_choice + CURIOSITY * towards_variety, surprise / 2])
        at_hidden = at_output @ self.weights[2].T * (hidden > 0)
        slopes = views.T @ at_hidden, at_hidden.sum(axis=0), hidden.T @ at_output, at_output.sum(axis=0)
        for weights, mean, square, slope in zip(self.weights, self._means, self._squares, slopes, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            weights += rate * mean / (np.sqrt(square) + 1e-4)

    def save(self, path: Path) -> None:
        first, first_bias, second, second_bias = self.weights
        kept = {"w1": first, "b1": first_bias, "w2": second[:, :-1], "b2": second_bias[:-1]}
        graph = helper.make_graph(
            [
                helper.make_node("Gemm", ["view", "w1", "b1"], ["sums"]),
                helper.make_node("Relu", ["sums"], ["hidden"]),
                helper.make_node("Gemm", ["hidden", "w2", "b2"], ["scores"]),
            ],
            "policy",
            [helper.make_tensor_value_info("view", onnx.TensorProto.FLOAT, ["batch", len(first)])],
            [helper.make_tensor_value_info("scores", onnx.TensorProto.FLOAT, ["batch", len(second_bias) - 1])],
            [numpy_helper.from_array(weights, name) for name, weights in kept.items()],
        )
        onnx.save(helper.make_model_gen_version(graph, opset_imports=[helper.make_opsetid("", 17)]), path)


def train(matches: int, against: list[str], seed: int) -> Network:
    env, random = showring.learn.gym_env("plant", against), np.random.default_rng(seed)
    network = Network(env.encoding.size, len(env.encoding.actions), random)
    own_score, rivals_score = map(env.encoding.names.index, ("scores.+0", "scores.+1"))  # in tens of points
    env.reset(seed=seed)
    batch, wins = [], 0
    for match in range(1, matches + 1):
        (view, _), is_over, steps = env.reset(), False, []
        while not is_over:
            mask = env.action_masks()
            _, chances, _ = network.forward(view, mask)
            action = int(random.choice(len(chances), p=chances))
            steps.append((view, mask, action))
            view, reward, is_over, _, _ = env.step(action)
        worth = reward + FOR_A_POINT * 10 * (view[own_score] - view[rivals_score])
        batch += [(*step, np.float32(worth)) for step in steps]
        wins += reward > 0
        if match % MATCHES_A_BATCH == 0:
            views, masks, actions, rewards = map(np.array, zip(*batch, strict=True))
            network.learn(views, masks, actions, rewards, RATE * (1 - match / matches))
            batch = []
        if match % 5_000 == 0:
            print(f"{match:,} matches: won {wins / 5_000:.0%} of the last 5,000", flush=True)
            wins = 0
    env.close()
    return network


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Train a policy for Plant.")
    parser.add_argument("--matches", type=int, default=30_000)
    parser.add_argument("--against", nargs="+", default=["random"], metavar="BOT")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", type=Path, default=Path(__file__).parent / "bot" / "policy.onnx")
    given = parser.parse_args()
    train(given.matches, given.against, given.seed).save(given.out)
    print(f"Saved {given.out}")
