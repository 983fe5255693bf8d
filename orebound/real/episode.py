"""One episode on an env with MineRL's API, played and scored as a task asks."""

from collections.abc import Mapping
from typing import Any, Protocol

import numpy as np

from orebound.backend import Ending
from orebound.game.vocabulary import INVENTORY_INDEX, INVENTORY_ITEMS
from orebound.macro import Macro, to_action
from orebound.real.observation import read_observation
from orebound.task import Task


class MineRLEnv(Protocol):
    def reset(self) -> Any: ...

    def step(self, action: dict[str, Any]) -> tuple[Any, float, bool, Mapping[str, Any]]: ...


class Episode:
    """`env_task` is what the env itself plays. `task` may pay differently and end sooner."""

    def __init__(self, env: MineRLEnv, task: Task, env_task: Task) -> None:
        self._env, self._task, self._env_task = env, task, env_task
        self._prices = np.array([task.rewards.get(item, 0) for item in INVENTORY_ITEMS])
        self._env_pays = (task.rewards, task.dense) == (env_task.rewards, env_task.dense)
        self._env_total = self._env_latest = 0.0
        self.sight = read_observation(env.reset())
        self.peaks = self.sight.inventory
        self.ticks = 0
        self.ending = Ending.RUNNING
        self.won = False

    def play(self, macro: Macro) -> tuple[float, int]:
        """The reward and the ticks played. A tick that faulted counts for neither."""
        reward, start = 0.0, self.ticks
        for tick in macro:
            if self.ending != Ending.RUNNING:
                break
            reward += self._step(to_action(tick, self._task.obtain))
        return reward, self.ticks - start

    def _step(self, action: dict[str, Any]) -> float:
        observation, reward, done, info = self._env.step(action)
        if "error" in info:  # minerl made this observation up at random
            self.ending = Ending.FAULTED
            return 0.0
        self.ticks += 1
        self.sight = read_observation(observation)
        earlier, self.peaks = self.peaks, np.maximum(self.peaks, self.sight.inventory)
        self._env_total += reward
        self._env_latest = reward or self._env_latest
        self._judge(done, info.get("TimeLimit.truncated", False))
        if self._env_pays:
            return float(reward)
        gained = self.peaks - earlier if self._task.dense else (earlier == 0) & (self.peaks > 0)
        return float(gained @ self._prices) + self._unseen_reward(reward)

    def _unseen_reward(self, env_reward: float) -> int:
        """The inventory shows no diamonds, so only the env's own reward tells of one."""
        found = env_reward >= self._env_task.rewards.get("diamond", np.inf)
        return self._task.rewards.get("diamond", 0) if found else 0

    def _judge(self, done: bool, out_of_time: bool) -> None:
        self.won = self._reached_goal(done)
        if self.won:
            self.ending = Ending.TERMINATED
        elif self.ticks >= self._task.max_ticks or (done and out_of_time):
            self.ending = Ending.TRUNCATED
        elif done:
            self.ending = Ending.TERMINATED

    def _reached_goal(self, done: bool) -> bool:
        if self._task.goal is None:
            return False
        item, count = self._task.goal
        if self._task.goal != self._env_task.goal:
            return bool(self.peaks[INVENTORY_INDEX[item]] >= count)
        # MineRL does not say why an episode ended, and its inventory trails, but the reward tells.
        paid = self._env_latest if count == 1 else self._env_total
        return bool(done and paid >= count * self._env_task.rewards.get(item, np.inf))
