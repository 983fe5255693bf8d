"""One episode on an env with MineRL's API, played and scored as a task asks."""

from collections import deque
from collections.abc import Mapping
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from orebound.backend import Ending
from orebound.game.vocabulary import INVENTORY_INDEX, INVENTORY_ITEMS
from orebound.macro import Macro, to_action
from orebound.real.observation import read_observation
from orebound.task import Task

CLOCK_SLACK = 20  # the game's clock also runs in the ticks that it plays during a reset
QUIT_TICKS = 40  # a game that pays for its goal ends within this time
LARGEST_PICKUP = 4  # drops that lie together merge
_NEEDS = {"diamond": "iron_pickaxe", "iron_pickaxe": "iron_ingot"}


class MineRLEnv(Protocol):
    def reset(self) -> Any: ...

    def step(self, action: dict[str, Any]) -> tuple[Any, float, bool, Mapping[str, Any]]: ...


class Episode:
    """`env_task` is what the env itself plays. `task` may pay differently and end sooner."""

    def __init__(self, env: MineRLEnv, task: Task, env_task: Task) -> None:
        self._env, self._task, self._env_task = env, task, env_task
        self._prices = np.array([task.rewards.get(item, 0) for item in INVENTORY_ITEMS])
        self._env_pays = (task.rewards, task.dense) == (env_task.rewards, env_task.dense)
        self._env_total = 0.0
        self._env_recent: deque[float] = deque(maxlen=QUIT_TICKS)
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
        self._env_recent.append(reward)
        late = self.ticks >= self._env_task.max_ticks - CLOCK_SLACK
        out_of_time = done and (late or info.get("TimeLimit.truncated", False))
        env_won = done and self._env_paid_for_goal()
        if done and not (env_won or out_of_time) and self._survived(info):
            env_won, unpaid = self._unpaid_goal(earlier)
            reward += unpaid
        self._judge(done, out_of_time, env_won)
        if self._env_pays:
            return float(reward)
        gained = self.peaks - earlier if self._task.dense else (earlier == 0) & (self.peaks > 0)
        return float(gained @ self._prices) + self._unseen_reward(reward)

    def _unseen_reward(self, env_reward: float) -> int:
        """The inventory shows no diamonds, so only the env's own reward tells of one."""
        found = env_reward >= self._env_task.rewards.get("diamond", np.inf)
        return self._task.rewards.get("diamond", 0) if found else 0

    def _judge(self, done: bool, out_of_time: bool, env_won: bool) -> None:
        if self._task.goal == self._env_task.goal:
            self.won = env_won
        elif self._task.goal:
            item, count = self._task.goal
            self.won = bool(self.peaks[INVENTORY_INDEX[item]] >= count)
        if self.won:
            self.ending = Ending.TERMINATED
        elif self.ticks >= self._task.max_ticks or out_of_time:
            self.ending = Ending.TRUNCATED
        elif done:
            self.ending = Ending.TERMINATED

    def _env_paid_for_goal(self) -> bool:
        """MineRL does not say why an episode ended, and its inventory trails or lacks the goal."""
        if self._env_task.goal is None:
            return False
        item, count = self._env_task.goal
        paid = max(self._env_recent) if count == 1 else self._env_total
        return bool(paid >= count * self._env_task.rewards.get(item, np.inf))

    def _survived(self, info: Mapping[str, Any]) -> bool:
        """Only our own instances pass on `is_dead`. But the dead drop all that they carry."""
        dead = info.get("is_dead")
        return bool(self.sight.inventory.any()) if dead is None else not dead

    def _unpaid_goal(self, peaks: NDArray[np.int64]) -> tuple[bool, float]:
        """Whether the env's goal was within reach before this tick, and what it has yet to pay.

        Stock MineRL 0.4.4 quits at the goal before it pays for it. Short of death and the time
        limit, nothing else ends its episodes.
        """
        if self._env_task.goal is None:
            return False, 0
        item, count = self._env_task.goal
        price = self._env_task.rewards.get(item, 0)
        if item in _NEEDS and not peaks[INVENTORY_INDEX[_NEEDS[item]]]:
            return False, 0
        if count == 1:
            return True, price
        unpaid = count * price - self._env_total
        return (True, unpaid) if unpaid <= LARGEST_PICKUP * price else (False, 0)
