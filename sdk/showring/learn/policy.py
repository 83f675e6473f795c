"""A trained policy as a bot. It sees just what it saw in training."""

from __future__ import annotations

import inspect
from abc import abstractmethod
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from showring.bot import Bot, Turn
from showring.errors import ShowringError
from showring.games import Game
from showring.games.encoding import Encoding
from showring.games.game import BadSetup

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


def encoding_of(game: Game) -> Encoding:
    if (encoding := game.encoding()) is None:
        raise BadSetup(f"{game.slug} has no encoding, which learning needs")
    return encoding


class Policy(Bot):
    """Takes the legal action that `scores` rates highest."""

    @abstractmethod
    def scores(self, features: NDArray[np.float32]) -> Any:
        """For one view's array, a number for each of the game's actions, legal or not."""

    def act(self, turn: Turn) -> str:
        import numpy as np

        encoding = encoding_of(turn.game)
        scores = self.scores(np.frombuffer(encoding.features(turn.view, turn.seat), np.float32))
        if len(scores) != len(encoding.actions):
            raise ShowringError(
                f"the policy scores {len(scores)} actions, and {turn.game!r} has {len(encoding.actions)}"
            )
        return max(turn.legal_actions, key=lambda action: scores[encoding.numbers[action]])


class OnnxPolicy(Policy):
    """Runs an ONNX model whose input is a batch of arrays, and whose first output is a batch of scores."""

    #: The model's file, beside the bot's own.
    model: ClassVar[str]

    def scores(self, features: NDArray[np.float32]) -> Any:
        session = _session(Path(inspect.getfile(type(self))).parent / self.model)
        taken = session.get_inputs()[0]
        if isinstance(taken.shape[-1], int) and taken.shape[-1] != len(features):
            raise ShowringError(
                f"{self.model} takes {taken.shape[-1]} features, and this view has {len(features)};"
                " was it trained for another game, or another number of seats?"
            )
        return session.run(None, {taken.name: features[None]})[0][0]


@cache
def _session(path: Path) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # more would only spin, on a core that the bot shares
    return onnxruntime.InferenceSession(path.read_bytes(), options, providers=["CPUExecutionProvider"])
