"""What a second core gains, and what the commands cost."""

import os
import re
import resource
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.speed.timing import Rows, Settings, rates
from benchmarks.speed.workloads import BATCH, FOREST, batched, macro_ticks

TRAIN, EVALUATE = "train --steps 1000000", "evaluate --episodes 200"
RECORD = "data record --episodes 60 --out data"
WARM_UP = "train --steps 2000", "data record --episodes 1 --out data"  # these compile


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    frames: int  # that it recorded
    said: str


def cores(settings: Settings) -> Rows:
    yield "Threads", "One", "Two", "Ratio"
    for name, workload in {
        f"Steps/s in forest, `make_vec` of {4 * BATCH}": partial(batched, FOREST, 4 * BATCH),
        f"Ticks/s under the macros, {16 * BATCH} worlds": partial(macro_ticks, worlds=16 * BATCH),
        f"Ticks/s under the macros, {4 * BATCH} worlds": partial(macro_ticks, worlds=4 * BATCH),
        f"Ticks/s under the macros, {BATCH} worlds": macro_ticks,
    }.items():
        one, two = rates(settings.seconds, workload(threads=1), workload(threads=2))
        yield name, f"{one:,.0f}", f"{two:,.0f}", f"{two / one:.2f}x"


def commands(settings: Settings) -> Rows:
    """Whole commands, with their start-up, which no second core shortens."""
    yield "Seconds of `orebound`", "One core", "Two", "Ratio"
    first, second, *_ = sorted(os.sched_getaffinity(0))
    for command in WARM_UP:
        _cost(command, {first, second})
    alone = {}
    for command in TRAIN, EVALUATE, RECORD:
        one, two = alone[command], _ = _cost(command, {first}), _cost(command, {first, second})
        yield f"`{command}`", *_compared(one.seconds, two.seconds)
    with ThreadPoolExecutor() as pool:
        both = max(each.seconds for each in pool.map(partial(_cost, EVALUATE), [{first}, {second}]))
    name = "The machine's own limit: two separate evaluations, in turn and at once"
    yield name, *_compared(2 * alone[EVALUATE].seconds, both)
    minutes = alone[RECORD].cpu_seconds / 60 * 1e6 / alone[RECORD].frames
    yield "CPU-minutes to record 1M frames", f"{minutes:.1f}", "", ""


def training(settings: Settings) -> Rows:
    yield "`make train`, compile cache full", "Minutes", "CPU-minutes", "Closing score"
    two = set(sorted(os.sched_getaffinity(0))[:2])
    _cost(WARM_UP[0], two)
    cost = _cost("train", two)
    [score] = re.findall(r"Mean return (.*?) unseen", cost.said)
    yield "Two cores", f"{cost.seconds / 60:.1f}", f"{cost.cpu_seconds / 60:.1f}", score


def _compared(one: float, two: float) -> tuple[str, ...]:
    return f"{one:.1f}", f"{two:.1f}", f"{one / two:.2f}x"


def _cost(command: str, cores: set[int]) -> Cost:
    """Of a command that runs in an empty folder, on these cores and with its own defaults."""

    def cpu_seconds() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    pinned = ["taskset", "--cpu-list", ",".join(map(str, cores)), sys.executable]
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("MINERL", "OREBOUND", "OMP"))}
    with tempfile.TemporaryDirectory() as folder:
        start, before = time.perf_counter(), cpu_seconds()
        words = [*pinned, "-m", "orebound.utility.cli", *command.split()]
        done = subprocess.run(words, cwd=folder, env=kept, capture_output=True, text=True)
        if done.returncode:
            sys.exit(done.stderr)
        frames = sum(int(run.name.split("-")[-1]) + 1 for run in Path(folder).glob("data/*/*"))
        return Cost(time.perf_counter() - start, cpu_seconds() - before, frames, done.stdout)
