"""Many worlds as one Gymnasium vector env, stepped in a single call to the backend."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from orebound.backend import Ending, Outcome
from orebound.envs import spaces
from orebound.envs.game import METADATA, Game, world_seed
from orebound.errors import OreboundError
from orebound.macro import from_actions


class OreboundVectorEnv(VectorEnv):
    """World n plays exactly as a single env with the seed `seed + n`."""

    metadata = {**METADATA, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(self, task: str, num_envs: int = 1, **settings: Any) -> None:
        self.game = Game(task, num_envs, **settings)
        self.num_envs, self.render_mode = num_envs, self.game.render_mode
        self.single_action_space = spaces.action_space(self.game.task)
        self.single_observation_space = spaces.observation_space(self.game.task, self.game.pov)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self._all = np.arange(num_envs)
        self._randoms = [seeding.np_random()[0] for _ in range(num_envs)]
        self._ended: np.ndarray | None = None

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict | None = None
    ) -> tuple[dict, dict]:
        if seed is None or isinstance(seed, int | np.integer):
            seed = [None if seed is None else int(seed) + n for n in range(self.num_envs)]
        if len(seed) != self.num_envs:
            raise OreboundError(f"{self.num_envs} envs need as many seeds, not {len(seed)}")
        for n, given in enumerate(seed):
            if given is not None:
                self._randoms[n] = seeding.np_random(given)[0]
        outcome = self.game.reset(self._all, list(map(world_seed, seed, self._randoms)), options)
        self._ended = np.zeros(self.num_envs, bool)
        return self._observe(outcome), self._infos(outcome)

    def step(self, actions: Mapping[str, Any]) -> tuple[dict, Any, Any, Any, dict]:
        if self._ended is None:
            raise OreboundError("call reset() before step()")
        self.game.check_keys(actions)
        macros = from_actions(actions, self.num_envs)
        if len(ended := np.flatnonzero(self._ended)):
            self.game.reset(ended, [world_seed(None, self._randoms[n]) for n in ended], None)
        # A world that has just been reset plays no tick in this step.
        outcome = self.game.backend.run(self._all, macros, 1 - self._ended)  # type: ignore[arg-type]
        self._ended = outcome.ending != Ending.RUNNING
        terminated, truncated = (
            outcome.ending == Ending.TERMINATED,
            outcome.ending >= Ending.TRUNCATED,
        )
        return (
            self._observe(outcome),
            outcome.reward.copy(),
            terminated,
            truncated,
            self._infos(outcome),
        )

    def render(self) -> Any:
        return tuple(self.game.backend.frames(self._all)) if self.render_mode else None

    def close_extras(self, **kwargs: Any) -> None:
        self.game.backend.close()

    def _observe(self, outcome: Outcome) -> dict:
        return spaces.observation(self.game.task, outcome, self.game.frames(self._all), slice(None))

    def _infos(self, outcome: Outcome) -> dict:
        infos: dict[str, Any] = {}
        for n in self._all if self.game.ground_truth else ():
            self._add_info(infos, self.game.info(n), n)
        for n in np.flatnonzero(outcome.ending == Ending.FAULTED):
            self._add_info(infos, {"faulted": True}, n)
        return infos
