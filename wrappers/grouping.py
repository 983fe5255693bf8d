"""Action grouping over a single Gymnasium env, for use with other learners."""

from collections.abc import Sequence
from typing import Any

import gymnasium as gym

from orebound.envs.single import OreboundEnv
from orebound.game.vocabulary import COMMANDS
from orebound.macro import Macro, to_action
from orebound.wrappers.craftrl import LOOK_DOWN, MACROS
from orebound.wrappers.flat import Flat, Step


class MacroActions(Flat):
    """A step plays one of `macros`, and a reset plays `opening`. The defaults are CraftRL's.

    The observation stays as it is. Straight over `gymnasium.make`, only a macro's last frame is
    drawn; any other wrapper underneath still sees every tick.
    """

    def __init__(
        self, env: gym.Env, macros: Sequence[Macro] = MACROS, opening: Macro = LOOK_DOWN
    ) -> None:
        gym.utils.RecordConstructorArgs.__init__(self, macros=macros, opening=opening)
        super().__init__(env, macros, "dict")
        self._opening = opening
        self._commands = [verb for verb in COMMANDS if verb in vars(env.action_space)["spaces"]]

    def reset(self, *, seed: int | None = None, options: dict | None = None) -> tuple[Any, dict]:
        seen, info = super().reset(seed=seed, options=options)
        if len(self._opening):
            seen, _, _, _, info = self._play(self._opening)
        return seen, info

    def _play(self, action: Any) -> Step:
        if isinstance(self.env, OreboundEnv):
            return super()._play(action)
        rewards = []
        for tick in action:
            seen, reward, terminated, truncated, info = self.env.step(
                to_action(tick, self._commands)
            )
            rewards.append(float(reward))
            if terminated or truncated:
                break
        return seen, sum(rewards), terminated, truncated, info | {"ticks": len(rewards)}
