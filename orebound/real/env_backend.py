"""A backend over any envs with MineRL's API. It calls their reset() and step(), nothing else."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from orebound.backend import NO_CAP, Indices, Outcome
from orebound.errors import OreboundError
from orebound.game.vocabulary import INVENTORY_ITEMS
from orebound.macro import Macro
from orebound.real.episode import Episode, MineRLEnv
from orebound.task import Task


class EnvBackend:
    """The envs stay their owner's to seed and close, and what they raise reaches the caller.

    `env_task` is the task that the envs play, where that is not `task`: rewards and the goal are
    then worked out from the inventory.
    """

    name = "minerl"

    def __init__(self, task: Task, envs: Sequence[MineRLEnv], env_task: Task | None = None) -> None:
        self.task = task
        self.num_worlds = len(envs)
        self._envs = envs
        self._env_task = env_task or task
        self._episodes: dict[int, Episode] = {}
        self._threads = ThreadPoolExecutor(len(envs), "minerl")

    def reset(self, worlds: Indices, seeds: Indices) -> Outcome:
        def start(world: int) -> tuple[float, int]:
            self._episodes[world] = Episode(self._envs[world], self.task, self._env_task)
            return 0.0, 0

        return self._outcome(worlds, self._each(start, worlds))

    def run(
        self, worlds: Indices, macros: Sequence[Macro], max_ticks: int | Indices = NO_CAP
    ) -> Outcome:
        caps = np.broadcast_to(max_ticks, len(worlds))
        capped = [macro[: max(cap, 0)] for macro, cap in zip(macros, caps, strict=True)]
        return self._outcome(worlds, self._each(Episode.play, self._started(worlds), capped))

    def frames(self, worlds: Indices) -> NDArray[np.uint8]:
        frames = [episode.sight.frame for episode in self._started(worlds)]
        return np.stack(frames) if frames else np.empty((0, *self.task.frame_size, 3), np.uint8)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    def _each(self, work: Callable[..., Any], *columns: Any) -> list[Any]:
        # A lone env is called on its owner's thread.
        return list((map if self.num_worlds == 1 else self._threads.map)(work, *columns))

    def _started(self, worlds: Indices) -> list[Episode]:
        try:
            return [self._episodes[int(world)] for world in worlds]
        except KeyError as world:
            raise OreboundError(f"world {world} has not been reset") from None

    def _outcome(self, worlds: Indices, played: list[tuple[float, int]]) -> Outcome:
        episodes = self._started(worlds)
        by_item = (len(episodes), len(INVENTORY_ITEMS))
        return Outcome(
            reward=np.array([reward for reward, _ in played], np.float64),
            ticks=np.array([ticks for _, ticks in played], np.int64),
            ending=np.array([each.ending for each in episodes], np.int64),
            won=np.array([each.won for each in episodes], np.bool_),
            inventory=np.array([each.sight.inventory for each in episodes], int).reshape(by_item),
            peaks=np.array([each.peaks for each in episodes], np.int64).reshape(by_item),
            held=np.array([each.sight.held for each in episodes], np.int64),
        )
