"""The memory that worlds take, and the time that a new process does."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
import psutil

from benchmarks.speed.timing import Rows, Settings
from benchmarks.speed.workloads import (
    BATCH,
    DIAMOND,
    FOREST,
    macro_runner,
    play,
)

WALK = 5000
FIRST_FRAME = f"import gymnasium, orebound; gymnasium.make({DIAMOND!r}).reset(seed=0)"
HELP = "from orebound.utility.cli import main; main()"


def memory(settings: Settings) -> Rows:
    def taken() -> np.ndarray:
        return np.array(psutil.Process().memory_info()[:2]) / 1e6

    def walk_to(x: float) -> None:
        while env.step({"forward": 1})[-1]["position"][0] < x:
            pass

    def rows(name: str, before: np.ndarray, worlds: int, advance: Callable[[int], Any]) -> Rows:
        growth = []
        for fifth in range(1, 6):
            advance(fifth)
            growth.append((taken() - before) / worlds)
        for what, figures in zip(("resident", "address space"), np.transpose(growth)):
            yield f"{name}: {what}", *(f"{figure:.1f}" for figure in figures)

    yield "MB a world, after each fifth of", "1", "2", "3", "4", "5"
    play(macro_runner(1, 1), 1000)  # the kernels and their scratch space belong to no world
    before = taken()
    runner = macro_runner(1, 4 * BATCH, repeats=8)  # few frames, to cover many ticks
    name = f"{settings.ticks:,} ticks in {4 * BATCH} worlds"
    yield from rows(name, before, 4 * BATCH, lambda _: play(runner, settings.ticks // 5))
    before = taken()
    env = gymnasium.make(FOREST, max_ticks=10**6, ground_truth=True)
    bridge = ("planks", 0, 150, 0, WALK + 10, 150, 0)
    env.reset(seed=0, options={"boxes": [bridge], "position": (0.5, 151, 0.5), "yaw": -90})
    yield from rows(f"A walk of {WALK:,} blocks", before, 1, lambda n: walk_to(WALK * n / 5))


def startup(settings: Settings) -> Rows:
    def seconds_of(*arguments: str) -> str:
        start = time.perf_counter()
        command, variables = [sys.executable, "-c", *arguments], {"NUMBA_CACHE_DIR": empty_cache}
        subprocess.run(command, env=os.environ | variables, check=True, stdout=subprocess.DEVNULL)
        return f"{time.perf_counter() - start:.2f}"

    yield "A new process", "Seconds"
    with tempfile.TemporaryDirectory() as empty_cache:
        yield "Import to first frame, compiling", seconds_of(FIRST_FRAME)
        yield "Import to first frame, later", seconds_of(FIRST_FRAME)
        yield "`orebound --help`", seconds_of(HELP, "--help")
