"""Many worlds as one Gymnasium vector env, stepped in a single call to the backend."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import Space
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from orebound.backend import Ending, Outcome
from orebound.envs import spaces
from orebound.envs.game import METADATA, Game, world_seed
from orebound.errors import OreboundError
from orebound.macro import from_actions


class SeededVectorEnv(VectorEnv):
    """World n plays exactly as a single env with the seed `seed + n`."""

    metadata = {**METADATA, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012
    game: Any

    def __init__(self, num_envs: int, action_space: Space, observation_space: Space) -> None:
        self.num_envs, self.render_mode = num_envs, self.game.render_mode
        self.single_action_space, self.single_observation_space = action_space, observation_space
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self._all = np.arange(num_envs)
        self._randoms = [seeding.np_random()[0] for _ in range(num_envs)]
        self._ended: np.ndarray | None = None

    def render(self) -> Any:
        return tuple(self.game.backend.frames(self._all)) if self.render_mode else None

    def close_extras(self, **kwargs: Any) -> None:
        self.game.backend.close()

    def _reset_all(self, seed: int | Sequence[int | None] | None, options: dict | None) -> Any:
        if seed is None or isinstance(seed, int | np.integer):
            seed = [None if seed is None else int(seed) + n for n in range(self.num_envs)]
        if len(seed) != self.num_envs:
            raise OreboundError(f"{self.num_envs} envs need as many seeds, not {len(seed)}")
        for n, given in enumerate(seed):
            if given is not None:
                self._randoms[n] = seeding.np_random(given)[0]
        outcome = self.game.reset(self._all, list(map(world_seed, seed, self._randoms)), options)
        self._ended = np.zeros(self.num_envs, bool)
        return outcome

    def _restart_ended(self) -> np.ndarray:
        """Resets the worlds whose episodes ended in the last step, and flags them."""
        if self._ended is None:
            raise OreboundError("call reset() before step()")
        if len(ended := np.flatnonzero(self._ended)):
            self.game.reset(ended, [world_seed(None, self._randoms[n]) for n in ended], None)
        return self._ended


class OreboundVectorEnv(SeededVectorEnv):
    def __init__(self, task: str, num_envs: int = 1, **settings: Any) -> None:
        self.game = game = Game(task, num_envs, **settings)
        super().__init__(
            num_envs, spaces.action_space(game.task), spaces.observation_space(game.task, game.pov)
        )

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict | None = None
    ) -> tuple[dict, dict]:
        outcome = self._reset_all(seed, options)
        return self._observe(outcome), self._infos(outcome)

    def step(self, actions: Mapping[str, Any]) -> tuple[dict, Any, Any, Any, dict]:
        self.game.check_keys(actions)
        macros = from_actions(actions, self.num_envs)
        restarted = self._restart_ended()
        # A world that has just been reset plays no tick in this step.
        outcome = self.game.backend.run(self._all, macros, 1 - restarted)  # type: ignore[arg-type]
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

    def _observe(self, outcome: Outcome) -> dict:
        return spaces.observation(self.game.task, outcome, self.game.frames(self._all), slice(None))

    def _infos(self, outcome: Outcome) -> dict:
        infos: dict[str, Any] = {}
        for n in self._all if self.game.ground_truth else ():
            self._add_info(infos, self.game.info(n), n)
        for n in np.flatnonzero(outcome.ending == Ending.FAULTED):
            self._add_info(infos, {"faulted": True}, n)
        return infos
