"""The PettingZoo environment."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from showring.games import Game
from showring.learn.episode import RENDER_MODES, Episode, check_render_mode, view_space
from showring.learn.policy import encoding_of


class AllSeats(AECEnv):  # type: ignore[misc]
    """Seats that choose at once are asked in turn, and none sees another's choice until all have chosen."""

    def __init__(self, game: Game, render_mode: str | None) -> None:
        super().__init__()
        check_render_mode(render_mode)
        self.game, self.encoding, self.render_mode = game, encoding_of(game), render_mode
        self.metadata = {"name": game.slug, "render_modes": RENDER_MODES, "is_parallelizable": False}
        self.possible_agents = [f"player_{seat}" for seat in range(game.seats)]
        count = len(self.encoding.actions)
        self.action_spaces = {agent: spaces.Discrete(count) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(observation=view_space(game), action_mask=spaces.Box(0, 1, (count,), np.int8))
            for agent in self.possible_agents
        }
        self._random = np.random.default_rng()

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._random = np.random.default_rng(seed)
        self._episode = Episode(self.game, self._random)
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, str]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[self._episode.match.waiting[0]]

    def observe(self, agent: str) -> dict[str, Any]:
        seat = self.possible_agents.index(agent)
        return {"observation": self._episode.features(seat), "action_mask": self._episode.mask(seat)}

    def step(self, action: Any) -> None:
        agent, match = self.agent_selection, self._episode.match
        if self.terminations[agent]:
            self._was_dead_step(action)
            return
        self.infos[agent] = self._episode.choose(self.possible_agents.index(agent), action)
        if match.outcome:
            self.rewards = dict(zip(self.agents, self._episode.rewards(), strict=True))
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        else:
            self.agent_selection = self.agents[match.waiting[0]]
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        return self._episode.render(None, self.render_mode)

    def close(self) -> None:
        """There is nothing to let go of."""
