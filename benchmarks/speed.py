"""Times the simulator beside Crafter, through the interfaces that users call.

python -m benchmarks.speed [--sections steps scenes ...] [--world PATH] [--ticks N]
"""

import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, Literal

import crafter
import gymnasium
import llvmlite.binding
import numpy as np
import psutil
import tyro

from orebound.backends import open_backend
from orebound.game.vocabulary import KEYS
from orebound.task import TASKS
from orebound.wrappers import craftrl
from orebound.wrappers.player import Player
from orebound.wrappers.programs import Policy, Questions, Steps, choose_macros
from orebound.wrappers.runner import Runner

Section = Literal["steps", "cores", "scenes", "memory", "startup"]
Rows = Iterator[tuple[str, ...]]
Workload = Callable[[int], Callable[[], int]]  # from a seed, untimed, to a job that counts its work

FOREST, DIAMOND = "orebound/Treechop-v0", "orebound/ObtainDiamond-v0"
BOUT = 250  # steps between resets: too few to drown in
BATCH = 16
WARM_UP_SEED = 0  # its job compiles, and is not timed
WALK = 5000
FIRST_FRAME = f"import gymnasium, orebound; gymnasium.make({DIAMOND!r}).reset(seed=0)"
HELP = "from orebound.utility.cli import main; main()"
SCENES: dict[str, dict[str, Any]] = {
    "Any biome, by day": {},
    "Night with mobs": {"time": 18000},
    "Underground": {
        "position": (0.5, 20, 0.5),
        "boxes": [("air", -12, 20, -12, 12, 23, 12), ("torch", 2, 20, 2, 2, 20, 2)],
    },
    "Underwater": {
        "position": (0.5, 45, 0.5),
        "boxes": [("water", -80, 45, -80, 80, 62, 80), ("air", -80, 63, -80, 80, 130, 80)],
    },
}


@dataclass(frozen=True)
class Settings:
    sections: tuple[Section, ...] = ("steps", "cores", "scenes", "memory", "startup")
    seconds: float = 5.0
    """The least time spent on each rate."""
    world: Path | None = None
    """A Minecraft save to time too."""
    ticks: int = 500_000
    """The length of the long run in the memory section."""


def rates(seconds: float, *workloads: Workload) -> list[float]:
    """Work done per second. The workloads take turns, since a shared machine's pace drifts."""
    for workload in workloads:
        workload(WARM_UP_SEED)()
    done, spent, bouts = np.zeros((3, len(workloads)))
    while spent.min() < seconds:
        turn = spent.argmin()
        bouts[turn] += 1
        job = workloads[turn](1000 * int(bouts[turn]))
        start = time.perf_counter()
        done[turn] += job()
        spent[turn] += time.perf_counter() - start
    return (done / spent).tolist()


def wandering(worlds: int) -> list[dict[str, np.ndarray]]:
    """A bout of actions. Uniform ones would stare at the sky or the ground, which is cheap."""
    random = np.random.default_rng(0)
    chances = dict.fromkeys(KEYS, 0.05) | {"forward": 0.8, "jump": 0.3, "attack": 0.5}
    nods = np.diff(15 - 25 * np.cos(np.arange(BOUT + 1) / 8), prepend=0)
    return [
        {key: (random.random(worlds) < chance).astype(np.int64) for key, chance in chances.items()}
        | {"camera": np.float32([(nod, turn) for turn in random.normal(0, 5, worlds)])}
        for nod in nods[:BOUT]
    ]


def stepping(env: Any, actions: list[Any], worlds: int, options: dict | None = None) -> Workload:
    def bout(length: int) -> int:
        for action in actions[:length]:
            env.step(action)
        return length * worlds

    def prepare(seed: int) -> Callable[[], int]:
        env.reset(seed=seed, options=options)
        return partial(bout, 10 if seed == WARM_UP_SEED else BOUT)

    return prepare


def batched(
    name: str, worlds: int, options: dict | None = None, threads: int = 1, **more: Any
) -> Workload:
    env = gymnasium.make_vec(name, worlds, threads=threads, **more)
    return stepping(env, wandering(worlds), worlds, options)


def single() -> Workload:
    actions = [{key: batch[0] for key, batch in action.items()} for action in wandering(1)]
    return stepping(gymnasium.make(FOREST), actions, 1)


def resetting(reset: Callable[[int], Any]) -> Workload:
    def once(seed: int) -> int:
        reset(seed)
        return 1

    return lambda seed: partial(once, seed)


def crafter_steps() -> Workload:
    """Its resets are left out, as ours are."""
    env, random = crafter.Env(seed=0), np.random.default_rng(0)

    def episode() -> int:
        return next(n for n in count(1) if env.step(random.integers(env.action_space.n))[2])

    def prepare(_: int) -> Callable[[], int]:
        env.reset()
        return episode

    return prepare


class RandomChooser(Policy):
    sees = True

    def __init__(self) -> None:
        self._random = np.random.default_rng(0)

    def __call__(self, questions: Questions) -> list[int]:
        return self._random.integers(len(craftrl.MACROS), size=len(questions.players)).tolist()


def macro_runner(threads: int, worlds: int = BATCH, repeats: int = 1) -> Runner:
    """Episodes of 500 random macros, each played `repeats` times, with a frame for each choice."""
    backend = open_backend(TASKS["ObtainDiamondDense"], worlds, "sim", threads)
    macros = [np.tile(each, (repeats, 1)) for each in craftrl.MACROS]
    chooser = RandomChooser()

    def program(_: Player) -> Steps:
        yield craftrl.LOOK_DOWN
        yield from choose_macros(chooser, macros, 500)

    return Runner(backend, program, count())


def play(runner: Runner, ticks: int) -> int:
    for _ in runner.play(ticks):
        pass
    return ticks


def macro_ticks(threads: int, worlds: int = BATCH) -> Workload:
    """The warm-up lasts about an episode, so that the resets timed are no more than their share."""
    runner = macro_runner(threads, worlds)
    return lambda seed: partial(play, runner, 6250 * worlds if seed == WARM_UP_SEED else 25_000)


def steps(settings: Settings) -> Rows:
    workloads = {
        f"Steps/s with frames in forest, `make_vec` of {BATCH}": batched(FOREST, BATCH),
        "The same, one `make` env": single(),
        "Ticks/s under the `craftrl` macros, resets included": macro_ticks(1),
    }
    peer, *others = rates(settings.seconds, crafter_steps(), *workloads.values())
    yield "One core", "Orebound", "Crafter", "Ratio"
    for name, ours in zip(workloads, others):
        yield name, f"{ours:,.0f}", f"{peer:,.0f}", f"{ours / peer:.1f}x"
    env, other = gymnasium.make(DIAMOND), crafter.Env(seed=0)
    resets = resetting(lambda seed: env.reset(seed=seed)), resetting(lambda _: other.reset())
    ours, peer = rates(settings.seconds, *resets)
    yield (
        "Reset to first frame, ms",
        f"{1e3 / ours:.1f}",
        f"{1e3 / peer:.1f}",
        f"{ours / peer:.1f}x",
    )


def cores(settings: Settings) -> Rows:
    yield "Threads", "One", "Two", "Ratio"
    for name, workload in {
        f"Steps/s in forest, `make_vec` of {4 * BATCH}": partial(batched, FOREST, 4 * BATCH),
        f"Ticks/s under the macros, {4 * BATCH} worlds": partial(macro_ticks, worlds=4 * BATCH),
        f"Ticks/s under the macros, {BATCH} worlds": macro_ticks,
    }.items():
        one, two = rates(settings.seconds, workload(threads=1), workload(threads=2))
        yield name, f"{one:,.0f}", f"{two:,.0f}", f"{two / one:.2f}x"


def scenes(settings: Settings) -> Rows:
    in_diamond = partial(batched, DIAMOND, BATCH)
    workloads = {f"Forest, a batch of {n}": partial(batched, FOREST, n) for n in (1, 256)}
    workloads |= {name: partial(in_diamond, options) for name, options in SCENES.items()}
    if settings.world:
        workloads["A real save"] = partial(in_diamond, world=settings.world)
    workloads["Any biome, without frames"] = partial(in_diamond, pov=False)
    yield "`make_vec`, one core", "Steps/s", "Over Crafter"
    for name, workload in workloads.items():
        ours, peer = rates(settings.seconds, workload(), crafter_steps())
        yield name, f"{ours:,.0f}", f"{ours / peer:.1f}x"


def memory(settings: Settings) -> Rows:
    def resident() -> str:
        return f"{psutil.Process().memory_info().rss / 1e6:,.0f}"

    def walk_to(x: float) -> str:
        while env.step({"forward": 1})[-1]["position"][0] < x:
            pass
        return resident()

    def play_for(ticks: int) -> str:
        play(runner, ticks)
        return resident()

    yield "Resident MB, after each fifth", "1", "2", "3", "4", "5"
    env = gymnasium.make(FOREST, max_ticks=10**6, ground_truth=True)
    bridge = ("planks", 0, 150, 0, WALK + 10, 150, 0)
    env.reset(seed=0, options={"boxes": [bridge], "position": (0.5, 151, 0.5), "yaw": -90})
    yield f"A walk of {WALK:,} blocks", *(walk_to(WALK * n / 5) for n in range(1, 6))
    runner = macro_runner(2, repeats=8)  # few frames, to cover many ticks
    name = f"{settings.ticks:,} ticks in {BATCH} worlds"
    yield name, *(play_for(settings.ticks // 5) for _ in range(5))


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


def main(settings: Settings) -> None:
    processor = f"{platform.machine()} {llvmlite.binding.get_host_cpu_name()}"
    system = f"{platform.system()}, Python {platform.python_version()}"
    print(f"{processor}, {os.cpu_count()} cores, {system}")
    for section in (steps, cores, scenes, memory, startup):
        if section.__name__ in settings.sections:
            rows = section(settings)
            header = next(rows)
            print("\n|" + "|".join(header) + "|\n" + "|-" * len(header) + "|")
            for row in rows:
                print("|" + "|".join(row) + "|", flush=True)


if __name__ == "__main__":
    main(tyro.cli(Settings))
