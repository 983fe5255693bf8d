"""Measures the figures in docs/golem.md.

python -m benchmarks.golem agents [--agent DIR]
python -m benchmarks.golem tables [--variants]
"""

import time
from contextlib import closing
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
import tyro

from orebound.agents import load_agent
from orebound.agents.agent import PRETRAINED
from orebound.agents.algorithms.tables import SampleTable, ValueTable
from orebound.agents.algorithms.two_tables import LastMap, TableLearner, TwoTables
from orebound.agents.recipes.qtable import FIRST_MAP, Settings
from orebound.backends import open_backend
from orebound.golem.generator import DIFFICULTIES, random_map
from orebound.golem.inference import needs_guess
from orebound.golem.maps import Map
from orebound.tasks.files import load_task
from orebound.tasks.task import Task
from orebound.wrappers.golem.reference import Reference
from orebound.wrappers.golem.targets import explore
from orebound.wrappers.player import EpisodeResult
from orebound.wrappers.programs import Program
from orebound.wrappers.runner import Runner
from orebound.wrappers.seeds import evaluation_seeds, training_seeds

PRETRAINING_MAPS = 20
CHECKS = 10  # attempts with learning off, after the last lesson


def play(task: Task, program: Program, seeds: range) -> list[EpisodeResult]:
    with closing(open_backend(task, min(64, len(seeds)), "sim")) as backend:
        return sorted(Runner(backend, program, seeds).play(), key=lambda each: each.seed)


def mean(values: object, digits: int = 1) -> str:
    array = np.array(values, float)
    return f"{array.mean():.{digits}f} ± {array.std(ddof=1) / len(array) ** 0.5:.{digits}f}"


def agents(
    agent: Path = PRETRAINED / "golem",
    maps: int = 1000,
    seed: int = 0,
    difficulties: tuple[str, ...] = ("normal", "clustered", "hard"),
) -> None:
    """The reference and a trained agent, with one attempt at each unseen map."""
    players = {"reference": partial(explore, Reference()), "agent": load_agent(agent).program()}
    seeds = evaluation_seeds(seed, maps)
    print("|Maps|Player|Wins, %|Wins with no guess needed|Fell|Mauled|Out of steps|Return|")
    for difficulty in difficulties:
        task = load_task("golem", {"golem.difficulty": difficulty})
        fair = np.array([not needs_guess(task.golem.map_for(each)) for each in seeds])
        for name, program in players.items():
            episodes = play(task, program, seeds)
            wins = np.array([each.won for each in episodes])
            deaths = [
                sum(end in each.measures for each in episodes)
                for end in ("fell", "mauled", "timeout")
            ]
            returns = mean([each.reward for each in episodes], 0)
            cells = [mean(100 * wins), f"{wins[fair].sum()} of {fair.sum()}", *deaths, returns]
            print("", difficulty, name, *cells, "", sep="|", flush=True)


class Lesson(NamedTuple):
    first_win: int  # one more than `attempts` if there was none
    attempts: int
    mastered: bool
    success: float  # afterwards


def teach(task: Task, chart: Map, previous: SampleTable, settings: Settings, seed: int) -> Lesson:
    """As `orebound train golem --recipe qtable` does on each map."""
    task, last_map = task.changed({"golem.map": str(chart)}), LastMap()
    learner = TableLearner(previous, last_map, settings)
    seeds = islice(training_seeds(seed), settings.patience)
    with closing(open_backend(task, 1, "sim")) as backend:
        for _ in Runner(backend, learner.program, seeds).play():
            if learner.mastered:
                break
    checks = play(task, TwoTables(previous, last_map, settings).program, range(CHECKS))
    success = float(np.mean([each.won for each in checks]))
    return Lesson(
        [*learner.wins, True].index(True) + 1, len(learner.wins), learner.mastered, success
    )


def row(
    name: str,
    seeds: range,
    pretrained: bool = False,
    difficulty: str = "normal",
    rewards: str = "writeup",
    **changes: object,
) -> None:
    task, settings = load_task("golem", {"golem.rewards": rewards}), replace(Settings(), **changes)
    start = pretrained_table() if pretrained else ValueTable()
    lessons = [
        teach(task, random_map(each, DIFFICULTIES[difficulty]), twin(start), settings, each)
        for each in seeds
    ]
    first_wins, attempts, mastered, success = np.array(lessons).T
    kept = int((mastered * (success >= 0.9)).sum())
    cells = [
        mean(first_wins),
        int((first_wins > attempts).sum()),
        mean(attempts),
        int(mastered.sum()),
    ]
    print("", name, *cells, kept, "", sep="|", flush=True)


@cache
def pretrained_table() -> ValueTable:
    memory, others = SampleTable(), map(random_map, islice(training_seeds(0), PRETRAINING_MAPS - 1))
    for number, chart in enumerate([FIRST_MAP, *others]):
        teach(load_task("golem"), chart, memory, Settings(), number)
    return memory.table


def twin(table: ValueTable) -> SampleTable:
    """With the values alone: no file is written here."""
    memory = SampleTable()
    memory.table = table.copy()
    return memory


def tables(maps: int = 20, seed: int = 0, variants: bool = False) -> None:
    """The two-table learner on each of some unseen maps, until 90% success or 200 attempts."""
    measure = partial(row, seeds=evaluation_seeds(seed, maps))
    print("|Tables|Attempts to the first win|Never won|Attempts in all|Reached 90%|Kept 90%|")
    measure("fresh")
    measure("pretrained", pretrained=True)
    for si_factor in (0, 0.5, 1):
        measure(f"pretrained, siFactor {si_factor}", pretrained=True, si_factor=si_factor)
    for si_factor in (0.2, 1):
        name = f"pretrained, `--keep-current`, siFactor {si_factor}"
        measure(name, pretrained=True, keep_current=True, si_factor=si_factor)
    measure("fresh, clustered pits", difficulty="clustered")
    measure("pretrained, clustered pits", pretrained=True, difficulty="clustered")
    if not variants:  # these take minutes, as many maps are never mastered
        return
    measure("fresh, the code's rewards", rewards="code")
    measure("fresh, `--heed-warnings`", heed_warnings=True)
    measure("fresh, `--always-explore`", always_explore=True)
    measure("pretrained, `--keep-map`", pretrained=True, keep_map=True)
    measure("fresh, `--no-bonuses`", bonuses=False)


if __name__ == "__main__":
    torch.set_num_threads(1)
    tyro.extras.subcommand_cli_from_dict({"agents": agents, "tables": tables})
    print(f"{time.process_time():.0f} CPU s")
