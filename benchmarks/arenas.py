"""The tables of docs/arenas.md: `python -m benchmarks.arenas SECTION`."""

import tempfile
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
import tyro

from orebound.agents import load_agent
from orebound.agents.agent import PRETRAINED
from orebound.agents.evaluation.intervals import student
from orebound.agents.training.loop import Session, train
from orebound.agents.training.runs import RunConfig
from orebound.backends import open_backend
from orebound.tasks.files import load_task, shipped_files
from orebound.tasks.task import Task
from orebound.utility.variables import DEFAULT_STEPS
from orebound.wrappers.arenas import act_at_random
from orebound.wrappers.diving import dive_by_script
from orebound.wrappers.programs import Program
from orebound.wrappers.runner import Runner
from orebound.wrappers.seeds import evaluation_seeds
from orebound.wrappers.zombies import fight_by_script, spin

FIGHT = ("kills", "steps")
DIVE = ("drowned", "deaths", "breaths", "diamond", "coal", "poisonous_potato")


def with_error(values: Sequence[float]) -> str:
    return f"{np.mean(values):.2f} +/- {np.std(values, ddof=1) / len(values) ** 0.5:.2f}"


def score(
    label: str, task: Task, program: Program, episodes: int, measures: Sequence[str]
) -> float:
    with closing(open_backend(task, min(episodes, 100), "sim", threads=1)) as backend:
        played = list(Runner(backend, program, evaluation_seeds(0, episodes)).play())
    columns = {"return": [each.reward for each in played]}
    columns |= {name: [each.measures.get(name, 0) for each in played] for name in measures}
    cells = [
        f"{name} {with_error(values)}"
        for name, values in columns.items()
        if any(values) or name == "return"
    ]
    print(f"{task.name}, {label}, {episodes} episodes: {'; '.join(cells)}", flush=True)
    return float(np.mean(columns["return"]))


def trained(task: Task, recipe: str, seed: int) -> Program:
    config, began = RunConfig.default(task, DEFAULT_STEPS, recipe), time.process_time()
    with tempfile.TemporaryDirectory() as folder:
        agent = train(replace(config, seed=seed, backend="sim"), Path(folder), Session()).agent
    print(f"{recipe}: {agent.origin.samples:,} ticks in {time.process_time() - began:.0f} s of CPU")
    return agent.program()


def zombies(episodes: int = 30, agent: Path = PRETRAINED / "zombies") -> None:
    """The shipped fighter and its yardsticks."""
    players = {"random": act_at_random, "spinning": spin, "scripted": fight_by_script}
    for label, program in (players | {"ours": load_agent(agent).program()}).items():
        score(label, load_task("zombies"), program, episodes, FIGHT)


def learners(
    name: str = "zombies",
    recipes: tuple[str, ...] = ("dqn", "autoencoder", "resnet50"),
    delay: int = 0,
    seeds: tuple[int, ...] = (0, 1, 2),
    episodes: int = 100,
) -> None:
    """Recipes with their defaults, each trained once for each seed, beside random play."""
    task = load_task(name, {"actions.delay": delay})
    measures = FIGHT if task.game == "zombies" else DIVE
    score(f"random, delay {delay}", task, act_at_random, episodes, measures)
    for recipe in recipes:
        means = [
            score(f"{recipe}, seed {seed}", task, trained(task, recipe, seed), episodes, measures)
            for seed in seeds
        ]
        if len(means) > 1:
            interval = "{1:.2f} to {2:.2f}".format(*student(means))
            print(f"{recipe}, over seeds: {with_error(means)}; 95% interval {interval}", flush=True)


def levels(
    names: tuple[str, ...] = (), episodes: int = 30, agent: Path = PRETRAINED / "diving"
) -> None:
    """The shipped diver and its yardsticks, by default on every level."""
    players = {"random": act_at_random, "scripted": dive_by_script}
    players["ours"] = load_agent(agent).program()
    for name in names or [each for each in shipped_files() if each.startswith("diving")]:
        for label, program in players.items():
            score(label, load_task(name), program, episodes, DIVE)


def thresholds(episodes: int = 50, agent: Path = PRETRAINED / "diving") -> None:
    """The first version under other air thresholds. Nothing is trained anew."""
    for threshold in (0.05, 0.15, 0.3, 0.6, 1):
        task = load_task("diving", {"actions.air_threshold": threshold})
        for label, program in (("random", act_at_random), ("ours", load_agent(agent).program())):
            score(f"{label}, threshold {threshold}", task, program, episodes, DIVE)


def resets(count: int = 100) -> None:
    """CPU time for a world's first reset, and for each later one."""
    for name in ("zombies", "diving", "diving-final"):
        with closing(open_backend(load_task(name), 2, "sim", threads=1)) as backend:
            backend.reset([0], [0])  # loads the compiled code
            times = []
            for seed in range(count + 1):
                began = time.process_time()
                backend.reset([1], [seed])
                times.append(1000 * (time.process_time() - began))
        print(f"{name}: first {times[0]:.1f} ms, then {np.mean(times[1:]):.2f} ms")


if __name__ == "__main__":
    torch.set_num_threads(1)
    sections = (zombies, learners, levels, thresholds, resets)
    tyro.extras.subcommand_cli_from_dict({section.__name__: section for section in sections})
