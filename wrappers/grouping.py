"""Action grouping over a single Gymnasium env, for use with other learners."""

from collections.abc import Sequence
from typing import Any

import gymnasium as gym
from gymnasium.wrappers import OrderEnforcing, PassiveEnvChecker

from orebound.envs.single import OreboundEnv
from orebound.errors import OreboundError
from orebound.macro import Macro, to_action
from orebound.wrappers.craftrl import LOOK_DOWN, MACROS

Step = tuple[Any, float, bool, bool, dict[str, Any]]


class MacroActions(gym.Wrapper):
    """A step plays one of `macros`, and a reset plays `opening`. The defaults are CraftRL's.

    `info["ticks"]` is the number of ticks that the step took. Straight over `gymnasium.make`, only
    a macro's last frame is drawn; any other wrapper underneath still sees every tick.
    """

    def __init__(
        self, env: gym.Env, macros: Sequence[Macro] = MACROS, opening: Macro = LOOK_DOWN
    ) -> None:
        super().__init__(env)
        self.action_space = gym.spaces.Discrete(len(macros))
        self._macros, self._opening = macros, opening
        self._commands = "craft" in env.action_space.spaces  # type: ignore[attr-defined]
        while isinstance(env, OrderEnforcing | PassiveEnvChecker):
            env = env.env
        self._bare = env if isinstance(env, OreboundEnv) else None

    def reset(self, **arguments: Any) -> tuple[Any, dict[str, Any]]:
        observation, info = self.env.reset(**arguments)
        if len(self._opening):
            observation, _, _, _, info = self._play(self._opening)
        return observation, info

    def step(self, action: Any) -> Step:
        if not self.action_space.contains(action):
            raise OreboundError(f"action must be from 0 to {len(self._macros) - 1}, not {action!r}")
        return self._play(self._macros[action])

    def _play(self, macro: Macro) -> Step:
        if self._bare:
            return self._bare.play_macro(macro)
        rewards = []
        for tick in macro:
            action = to_action(tick, self._commands)
            observation, reward, terminated, truncated, info = self.env.step(action)
            rewards.append(float(reward))
            if terminated or truncated:
                break
        return observation, sum(rewards), terminated, truncated, info | {"ticks": len(rewards)}
