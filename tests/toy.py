"""A tiny backend for testing what stands above the real ones."""

import numpy as np

from orebound.backend import Backend, Ending, Outcome
from orebound.data_processing.run import OBTAIN
from orebound.macro import ATTACK, BACK, SNEAK
from orebound.tasks.files import load_task


class ToyBackend:
    """A lamp is on or off at random each tick. Attacking gains a log while it is on.

    Stepping back is death, and sneaking breaks the game before the tick is played.
    """

    name, advance = "sim", Backend.advance

    def __init__(self, num_worlds, max_ticks=50):
        self.task = load_task(
            "Sandbox",
            {
                "name": "Toy",
                "endings.ticks": max_ticks,
                "rewards": {"possess": {"log": 1}, "dense": True},
            },
        )
        self.episodes = [None] * num_worlds
        self.num_worlds = num_worlds
        self.lamps = np.zeros((num_worlds, max_ticks + 1), bool)
        self.clock = np.zeros(num_worlds, np.int64)
        self.logs = np.zeros(num_worlds, np.int64)
        self.ticks_played = self.frames_drawn = self.calls = 0

    def reset(self, worlds, seeds):
        for world, seed in zip(worlds, seeds):
            self.lamps[world] = np.random.default_rng([seed, 1]).random(self.lamps.shape[1]) < 0.5
        self.clock[worlds] = self.logs[worlds] = 0
        return self.run(worlds, [[]] * len(worlds))

    def run(self, worlds, macros):
        self.calls += 1
        logs, clock = self.logs[worlds], self.clock[worlds]
        endings = np.array([self._play(world, macro) for world, macro in zip(worlds, macros)])
        inventory = np.zeros((len(worlds), len(OBTAIN.items)), np.int64)
        inventory[:, OBTAIN.index["log"]] = self.logs[worlds]
        reward, ticks = (self.logs[worlds] - logs).astype(float), self.clock[worlds] - clock
        nothing = np.zeros(len(worlds), np.int64)
        return Outcome(reward, ticks, endings, nothing > 0, inventory, inventory, nothing)

    def _play(self, world, macro):
        for tick in macro:
            if tick[SNEAK]:
                return Ending.FAULTED
            self.logs[world] += bool(tick[ATTACK]) and self.lamp(world)
            self.clock[world] += 1
            self.ticks_played += 1
            if tick[BACK]:
                return Ending.TERMINATED
            if self.clock[world] == self.task.max_ticks:
                return Ending.TRUNCATED
        return Ending.RUNNING

    def lamp(self, worlds):
        return self.lamps[worlds, self.clock[worlds]]

    def frames(self, worlds):
        self.frames_drawn += len(worlds)
        frames = np.zeros((len(worlds), 64, 64, 3), np.uint8)
        frames[self.lamp(worlds), 16:48, 16:48] = 255
        return frames

    def close(self):
        pass
