"""Golem Globe as a backend. Its rules run in Python, and a 3D world only shows them."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from orebound.backend import NO_CAP, SEEDS, Backend, Ending, Frames, Indices, Macros, Outcome
from orebound.backends import golem_scenery as scenery
from orebound.backends.golem_match import GolemMatch, GolemMatches
from orebound.game.constants import FULL_AIR, FULL_HEALTH
from orebound.golem.maps import Map
from orebound.golem.rules import SWING, WAYS
from orebound.macro import ATTACK, COLUMNS, macro
from orebound.tasks.keyboard import Keyboard
from orebound.tasks.task import Task

_WAYS = [COLUMNS[way] for way in WAYS]


class GolemBackend(Backend):
    """A tick is a turn: the key of a direction moves, or swings if attack is down too."""

    def __init__(self, task: Task, num_worlds: int, open_stage: Callable[..., Any]) -> None:
        super().__init__(task, num_worlds)
        assert task.golem
        self.golem, self._keyboard, self._open_stage = task.golem, Keyboard(task), open_stage
        self.map_for: Callable[[int], Map] = task.golem.map_for  # a curriculum may set its own
        shape = self.map_for(0).grid.shape
        self.episodes = self.matches = GolemMatches(shape, task.endings.steps)
        self._seeds: dict[int, int] = {}
        self._shown: dict[int, tuple[GolemMatch, set[int]]] = {}  # with the monsters on the stage
        self._faulted: set[int] = set()

    def reset(self, worlds: Indices, seeds: Indices) -> Outcome:
        numbers = self.checked(worlds, started=False)
        for world, seed in zip(numbers, map(int, seeds), strict=True):
            self._seeds[world] = seed
            self.matches[world] = GolemMatch(self.task, self.golem, self.map_for(seed % SEEDS))
        self._faulted.difference_update(numbers)
        self._played(numbers)
        return self._outcome(numbers, [0] * len(numbers), [0] * len(numbers))

    def run(self, worlds: Indices, macros: Macros, max_ticks: int | Indices = NO_CAP) -> Outcome:
        numbers, (ticks, lengths) = self.checked(worlds), self._keyboard.joined(macros)
        keys = ticks[:, _WAYS]
        turns = np.where(keys.any(1), keys.argmax(1) + SWING * ticks[:, ATTACK], -1)
        turns, rewards, counts = turns.astype(int).tolist(), [], []
        caps, first = np.minimum(lengths, max_ticks).tolist(), 0
        for world, length, cap in zip(numbers, lengths, caps, strict=True):
            match, reward, count = self.matches[world], 0, 0
            while count < cap and not self._ending(world):
                reward += match.play(turn) if (turn := turns[first + count]) >= 0 else 0
                count += 1
            rewards.append(reward)
            counts.append(count)
            first += length
        self._played([world for world, count in zip(numbers, counts) if count])
        return self._outcome(numbers, rewards, counts)

    def frames(self, worlds: Indices) -> Frames:
        return self._up_to_date(self.checked(worlds)).frames(worlds)

    def close(self) -> None:
        if "scenery_backend" in vars(self):
            self.scenery_backend.close()

    @cached_property
    def scenery_backend(self) -> Any:
        """The backend of the 3D world."""
        return self._open_stage(scenery.stage_task(self.task), self.num_worlds)

    @abstractmethod
    def _played(self, worlds: list[int]) -> None: ...

    def _up_to_date(self, worlds: list[int]) -> Any:
        matches = {world: self.matches[world] for world in worlds}
        new = [n for n, match in matches.items() if self._shown.get(n, [None])[0] is not match]
        if new:
            scenes = [scenery.scene(matches[world].map) for world in new]
            self.scenery_backend.stage(new, [self._seeds[world] for world in new], scenes)
        for world, match in matches.items():
            standing = set() if world in new else self._shown[world][1]
            self.scenery_backend.command(world, scenery.commands(match, standing))
            self._shown[world] = match, set(match.attempt.monsters)
        return self.scenery_backend

    def _ending(self, world: int) -> Ending:
        if self.matches[world].attempt.result:
            return Ending.TERMINATED
        return Ending.FAULTED if world in self._faulted else Ending.RUNNING

    def _outcome(self, worlds: list[int], rewards: list[int], ticks: list[int]) -> Outcome:
        no_items = np.zeros((len(worlds), 0), np.int64)
        return Outcome(
            np.array(rewards, np.float64),
            np.array(ticks, np.int64),
            np.array(list(map(self._ending, worlds)), np.int64),
            np.array([self.matches[world].attempt.result == "gold" for world in worlds], bool),
            no_items,
            no_items,
            np.zeros(len(worlds), np.int64),
        )


class SimulatedGolem(GolemBackend):
    """Builds no 3D world until someone looks."""

    name = "sim"

    def truth(self, world: int) -> dict[str, Any]:
        x, y, z, yaw, pitch = scenery.pose(self.matches[world])
        pose = {"position": np.array([x, y, z]), "yaw": float(yaw), "pitch": float(pitch)}
        return pose | {"health": float(FULL_HEALTH), "air": FULL_AIR}

    def blocks(self, world: int, low: Sequence[int], high: Sequence[int]) -> NDArray[np.str_]:
        return self._up_to_date([world]).blocks(world, low, high)

    def picture(self, world: int, height: int, width: int) -> Frames:
        return self._up_to_date([world]).picture(world, height, width)

    def _played(self, worlds: list[int]) -> None:
        pass


class RealGolem(GolemBackend):
    """The game shows a turn only after a tick of its own."""

    name = "minerl"

    def frames(self, worlds: Indices) -> Frames:
        return self.scenery_backend.frames(worlds)

    def _played(self, worlds: list[int]) -> None:
        outcome = self._up_to_date(worlds).run(worlds, [macro()] * len(worlds))
        self._faulted.update(np.compress(outcome.ending, worlds).tolist())
