"""The simulator as a backend."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from orebound.backend import NO_CAP, Indices, Outcome
from orebound.errors import OreboundError
from orebound.game import things
from orebound.macro import Macro, macro
from orebound.sim import snapshot
from orebound.sim.land import make_worlds
from orebound.sim.opening import set_up
from orebound.sim.render.camera import Camera
from orebound.sim.rules.tick import JOB, play
from orebound.sim.scene import Scene
from orebound.sim.terrain.choice import open_terrain
from orebound.task import Task

_NO_TICKS = macro(0)
_TICKS_WORTH_A_THREAD = 32


class Simulator:
    name = "sim"

    def __init__(self, task: Task, num_worlds: int = 1, threads: int | None = None) -> None:
        if num_worlds < 1:
            raise OreboundError(f"the number of worlds must be above 0, not {num_worlds}")
        self.task, self.num_worlds = task, num_worlds
        self._terrain = open_terrain(task.terrain, task.world)
        self.worlds, self.lands = make_worlds(num_worlds, self._terrain)  # the ground truth
        self._threads = min(threads or os.cpu_count() or 1, num_worlds)
        self._pool = ThreadPoolExecutor(self._threads)  # starts no thread until it has work
        self._cameras = [Camera(*task.frame_size) for _ in range(self._threads)]

    def reset(self, worlds: Indices, seeds: Indices, scene: Scene | None = None) -> Outcome:
        starts = [
            (int(index), int(seed) % 2**63) for index, seed in zip(worlds, seeds, strict=True)
        ]

        def start(_: int, part: slice) -> None:
            for index, seed in starts[part]:
                land = self.lands[index]
                set_up(self.worlds, index, land, self._terrain, self.task, seed, scene or Scene())

        self._share(start, len(starts))
        return self.run(worlds, [_NO_TICKS] * len(starts))

    def run(
        self,
        worlds: Indices,
        macros: Sequence[Macro],
        max_ticks: int | Indices = NO_CAP,
        frames: NDArray[np.uint8] | None = None,
    ) -> Outcome:
        """Given `frames`, it fills them too. Threads then wait for each other once, not twice."""
        jobs = np.zeros(len(macros), JOB)
        indices, lengths = self._checked(worlds), list(map(len, macros))
        jobs["world"], jobs["first"] = indices, [0, *accumulate(lengths)][:-1]
        jobs["length"] = lengths if max_ticks is NO_CAP else np.minimum(lengths, max_ticks)
        ticks = np.concatenate([_NO_TICKS, *macros], dtype=np.float32)

        def work(thread: int, part: slice) -> None:
            share, done = jobs[part], 0
            while (done := play(self.worlds, share, ticks, done)) < len(share):
                self.lands[share["world"][done]].load_missing()
            if frames is not None:
                self._cameras[thread].draw(self.worlds, indices[part], frames[part])

        self._share(work, len(jobs), frames is not None or len(ticks) >= _TICKS_WORTH_A_THREAD)
        return Outcome(*[jobs[name] for name in Outcome._fields])

    def frames(self, worlds: Indices) -> NDArray[np.uint8]:
        indices = self._checked(worlds)
        frames = np.empty((len(indices), *self.task.frame_size, 3), np.uint8)

        def draw(thread: int, part: slice) -> None:
            self._cameras[thread].draw(self.worlds, indices[part], frames[part])

        self._share(draw, len(indices))
        return frames

    def truth(self, world: int) -> dict[str, Any]:
        player = self.worlds["player"][world]
        return {
            "position": np.array([player["x"], player["y"], player["z"]]),
            "yaw": float(player["yaw"]),
            "pitch": float(player["pitch"]),
            "health": max(float(player["health"]), 0.0),
            "air": int(player["air"]),
        }

    def blocks(self, world: int, low: Sequence[int], high: Sequence[int]) -> NDArray[np.str_]:
        """Block names between inclusive corners, as [x, y, z]."""
        return things.NAMES[self.lands[world].blocks(low, high)]

    def save(self, world: int) -> bytes:
        return snapshot.take(self.worlds, world, self.lands[world], self._setting())

    def restore(self, world: int, state: bytes) -> Outcome:
        snapshot.restore(self.worlds, world, self.lands[world], self._setting(), state)
        return self.run([world], [_NO_TICKS])

    def close(self) -> None:
        self._pool.shutdown()

    def _setting(self) -> str:
        return f"{self.task.name} on {'a save' if self.task.world else 'generated terrain'}"

    def _checked(self, worlds: Indices) -> NDArray[np.int64]:
        """Compiled code checks no bounds."""
        indices = np.array(worlds, np.int64)
        numbers = indices.tolist()  # for the few that are usual, quicker than NumPy
        if numbers and not 0 <= min(numbers) <= max(numbers) < self.num_worlds:
            raise OreboundError(f"worlds are numbered 0 to {self.num_worlds - 1}, not {worlds}")
        return indices

    def _share(self, work: Callable[[int, slice], None], count: int, worth: bool = True) -> None:
        """Calls `work(thread, part)` on parts of range(count), on this thread and the pool's."""
        threads = min(self._threads, count) if worth else 1
        if threads <= 1:
            work(0, slice(None))
            return
        parts = iter(_shrinking_parts(count, threads))

        def take_parts(thread: int) -> None:
            for part in parts:
                work(thread, part)

        others = [self._pool.submit(take_parts, thread) for thread in range(1, threads)]
        try:
            take_parts(0)
        finally:
            for other in others:
                if not other.cancel():  # one that has yet to wake is not waited for
                    other.result()


def _shrinking_parts(count: int, threads: int) -> list[slice]:
    """Worlds differ in cost. Ending on small parts lets the threads finish together."""
    parts, start = [], 0
    while start < count:
        end = start + max((count - start) // (2 * threads), 1)
        parts.append(slice(start, end))
        start = end
    return parts
