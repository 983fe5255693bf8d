"""Action grouping over a single Gymnasium env, for use with other learners."""

from collections.abc import Sequence
from typing import Any

import gymnasium as gym

from orebound.errors import OreboundError
from orebound.macro import Macro, to_action
from wrappers.craftrl import LOOK_DOWN, MACROS


class MacroActions(gym.Wrapper):
    """A step plays one of `macros`, and a reset plays `opening`. The defaults are CraftRL's.

    `info["ticks"]` is the number of ticks that the step took.
    """

    def __init__(
        self, env: gym.Env, macros: Sequence[Macro] = MACROS, opening: Macro = LOOK_DOWN
    ) -> None:
        super().__init__(env)
        self.action_space = gym.spaces.Discrete(len(macros))
        commands = "craft" in env.action_space.keys()  # type: ignore[attr-defined] # noqa: SIM118
        self._opening, *self._macros = (
            [to_action(tick, commands) for tick in macro] for macro in (opening, *macros)
        )

    def reset(self, **arguments: Any) -> tuple[Any, dict[str, Any]]:
        observation, info = self.env.reset(**arguments)
        if self._opening:
            observation, _, _, _, info = self._play(self._opening)
        return observation, info

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if not self.action_space.contains(action):
            raise OreboundError(f"action must be from 0 to {len(self._macros) - 1}, not {action!r}")
        return self._play(self._macros[action])

    def _play(self, actions: list[dict[str, Any]]) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        rewards = []
        for action in actions:
            observation, reward, terminated, truncated, info = self.env.step(action)
            rewards.append(float(reward))
            if terminated or truncated:
                break
        return observation, sum(rewards), terminated, truncated, info | {"ticks": len(rewards)}
