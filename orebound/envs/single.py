"""One world as a Gymnasium env. A step is one tick."""

from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np

from orebound.backend import Ending, Outcome
from orebound.envs import spaces
from orebound.envs.game import METADATA, Game, world_seed
from orebound.macro import Macro, from_action

_ONLY = np.zeros(1, np.int64)


class OreboundEnv(gymnasium.Env):
    metadata = METADATA

    def __init__(self, task: str, **settings: Any) -> None:
        self.game = Game(task, 1, **settings)
        self.render_mode = self.game.render_mode
        self.action_space = spaces.action_space(self.game.task)
        self.observation_space = spaces.observation_space(self.game.task, self.game.pov)

    def reset(self, *, seed: int | None = None, options: dict | None = None) -> tuple[dict, dict]:
        super().reset(seed=seed)
        outcome = self.game.reset(_ONLY, [world_seed(seed, self.np_random)], options)
        return self._observe(outcome), self.game.info(0)

    def step(self, action: Mapping[str, Any] | Macro) -> tuple[dict, float, bool, bool, dict]:
        if isinstance(action, np.ndarray):
            spaces.check_macros([action])
            return self.play_macro(action)
        spaces.check_keys(self.game.task, action)
        return self._step(from_action(action))[0]

    def play_macro(self, macro: Macro) -> tuple[dict, float, bool, bool, dict]:
        """A step of many ticks that draws only the last. `info["ticks"]` says how many ran."""
        result, outcome = self._step(macro)
        result[-1]["ticks"] = int(outcome.ticks[0])
        return result

    def render(self) -> Any:
        return self.game.backend.frames(_ONLY)[0] if self.render_mode else None

    def close(self) -> None:
        self.game.backend.close()

    def blocks(self, lo: Sequence[int], hi: Sequence[int]) -> np.ndarray:
        """Block names between inclusive corners, as [x, y, z]."""
        return self.game.simulator("blocks()").blocks(0, lo, hi)

    def save_state(self) -> bytes:
        return self.game.simulator("save_state()").save(0)

    def restore_state(self, state: bytes) -> tuple[dict, dict]:
        """Returns what `reset` does. The same actions then give the same steps again."""
        outcome = self.game.simulator("restore_state()").restore(0, state)
        return self._observe(outcome), self.game.info(0)

    def _step(self, macro: Macro) -> tuple[tuple[dict, float, bool, bool, dict], Outcome]:
        outcome = self.game.backend.run(_ONLY, [macro])
        ending, info = int(outcome.ending[0]), self.game.info(0)
        if ending == Ending.FAULTED:
            info["faulted"] = True
        terminated, truncated = ending == Ending.TERMINATED, ending >= Ending.TRUNCATED
        return (
            self._observe(outcome),
            float(outcome.reward[0]),
            terminated,
            truncated,
            info,
        ), outcome

    def _observe(self, outcome: Outcome) -> dict:
        return self.game.observe(_ONLY, outcome, 0)
