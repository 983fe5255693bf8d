"""Tests the four claims of CraftRL's write-up, each over several training seeds.

    python -m benchmarks.ablations

Each finished arm and seed is kept in --out, so the same command resumes.
"""

import json
import math
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Literal

import torch
import tyro

from orebound.agents import Agent, load_agent
from orebound.agents.agent import Origin
from orebound.agents.algorithms.cluster import join_cluster
from orebound.agents.algorithms.policies import NetworkPolicy
from orebound.agents.algorithms.ppo import PPO
from orebound.agents.evaluation.intervals import student
from orebound.agents.evaluation.scoring import EvaluationConfig, evaluate
from orebound.agents.recipes.craftrl import Settings
from orebound.agents.recipes.treechop import CHOP_PPO
from orebound.agents.settings import Count, validated
from orebound.agents.storage import read_json, write_json
from orebound.agents.training.loop import ROUND_TICKS, Session, train
from orebound.agents.training.runs import RunConfig, RunFolder
from orebound.agents.worlds import open_worlds, rules_version
from orebound.data_processing.demonstrations import record_demonstrations
from orebound.errors import OreboundError
from orebound.macro import macro
from orebound.tasks.files import load_task, minerl_id
from orebound.utility.cli import as_program
from orebound.wrappers.craftrl import MACROS, PITCH
from orebound.wrappers.player import Player
from orebound.wrappers.programs import Ask, Policy, Steps
from orebound.wrappers.runner import Runner
from orebound.wrappers.seeds import evaluation_seeds, training_seeds

SETTINGS = Settings()
DIAMOND = load_task("ObtainDiamond")
LOGS = load_task("ObtainDiamondDense", {"rewards": False}).changed(
    {"rewards": {"possess": {"log": 1}, "dense": True}}
)
TICKS_PER_MACRO = 10  # about the mean of the four


@dataclass(frozen=True)
class Budget:
    chop_ticks: Count = 800_000
    raw_ticks: Count = 40_000
    """For both sides of the first claim: a raw tick costs as much time as a whole macro."""
    meta_ticks: Count = 400_000
    demonstrations: Count = 10
    chop_episodes: Count = 64
    """Each chopper is scored on so many unseen worlds..."""
    chop_episode_ticks: Count = 2000
    """...for this long."""
    meta_episodes: Count = 64


@dataclass(frozen=True)
class Flags:
    budget: tyro.conf.OmitArgPrefixes[Budget]
    seeds: tuple[int, ...] = (0, 1, 2)
    claims: tuple[Literal[1, 2, 3, 4], ...] = (1, 2, 3, 4)
    """Which to test."""
    choppers: str | None = None
    """Runs of `craftrl` whose choppers serve the last claim, as in runs/craftrl-{seed}. By default
    the ablations' own."""
    threads: int = 1
    out: Path = Path("runs/ablations")


def untrained(seed: int) -> Agent:
    torch.manual_seed(seed)
    return Agent(minerl_id(DIAMOND), "craftrl", SETTINGS, Origin("sim", seed=seed))


@dataclass(frozen=True)
class Chopper:
    """CraftRL's treechop policy, with one thing changed."""

    pitch: float = PITCH
    raw: bool = False  # the same four actions, each for one tick
    in_treechop: bool = False
    short: bool = False

    def program(self, policy: Policy, patience: float, player: Player) -> Steps:
        yield macro(camera=(self.pitch, 0))
        idle = 0
        while idle < patience * (TICKS_PER_MACRO if self.raw else 1):
            reward = player.reward
            yield MACROS[(yield Ask(policy))][: 1 if self.raw else None]
            idle = 0 if player.reward > reward else idle + 1

    def __call__(self, flags: Flags, seed: int, folder: Path) -> float:
        """Logs an episode."""
        agent = untrained(seed)
        budget, network = flags.budget, agent.networks["chop"]
        self._train(network, budget.raw_ticks if self.short else budget.chop_ticks, seed)
        folder.mkdir(exist_ok=True)
        agent.save(folder)
        task = LOGS.changed({"endings.ticks": budget.chop_episode_ticks})
        program = partial(self.program, NetworkPolicy(network), math.inf)
        with open_worlds(task, SETTINGS.chop_worlds, "sim") as backend:
            runner = Runner(backend, program, evaluation_seeds(0, budget.chop_episodes))
            return mean(episode.reward for episode in runner.play())

    def _train(self, network: torch.nn.Module, ticks: int, seed: int) -> None:
        """With the settings that the recipe of that task has."""
        task, settings, patience = LOGS, SETTINGS.chop, float(SETTINGS.chop_patience)
        if self.in_treechop:
            task, settings, patience = load_task("Treechop"), CHOP_PPO, math.inf
        learner = PPO(network, settings, join_cluster())
        per_round = ROUND_TICKS["sim"] // (TICKS_PER_MACRO if self.raw else 1)
        with open_worlds(task, SETTINGS.chop_worlds, "sim") as backend:
            runner = Runner(backend, partial(self.program, learner, patience), training_seeds(seed))
            while runner.ticks < ticks:
                list(runner.play(min(per_round, ticks - runner.ticks)))
                learner.learn(runner.ticks / ticks)


def hierarchy(cloned: bool, flags: Flags, seed: int, folder: Path) -> float:
    """The return of the whole agent, over this seed's chopper."""
    budget, data = flags.budget, flags.out / "demonstrations"
    cloning = SETTINGS.cloning if cloned else replace(SETTINGS.cloning, steps=0)
    settings = replace(SETTINGS, chop_share=0, cloning=cloning)
    if not RunFolder(folder).is_finished:
        source = (flags.choppers or str(flags.out / "unchanged-{seed}")).replace(
            "{seed}", str(seed)
        )
        start = untrained(seed)
        start.networks["chop"] = load_agent(source).networks["chop"]
        (chopper := flags.out / f"start-{seed}").mkdir(exist_ok=True)
        start.save(chopper)
        record_demonstrations(data, budget.demonstrations)
        config = RunConfig(
            minerl_id(DIAMOND), "craftrl", settings, budget.meta_ticks, seed, init=str(chopper)
        )
        train(config, folder, Session(data))
    return evaluate(load_agent(folder), EvaluationConfig(DIAMOND, budget.meta_episodes))[
        "mean_return"
    ]


ARMS: dict[str, Callable[[Flags, int, Path], float]] = {
    "unchanged": Chopper(),
    "level": Chopper(pitch=0),
    "treechop": Chopper(in_treechop=True),
    "macros": Chopper(short=True),
    "raw": Chopper(raw=True, short=True),
    "cloned": partial(hierarchy, True),
    "uncloned": partial(hierarchy, False),
}
CLAIMS = {
    "Macros beat raw actions (logs)": ("macros", "raw"),
    "Pitch 30 beats pitch 0 (logs)": ("unchanged", "level"),
    "Training in ObtainDiamondDense beats Treechop (logs)": ("unchanged", "treechop"),
    "Pretraining helps the meta-controller (return)": ("cloned", "uncloned"),
}


def table(claims: dict[str, tuple[str, str]], scores: dict[str, list[float]]) -> str:
    def cell(values: list[float]) -> str:
        return "{:.2f} ({:.2f} to {:.2f})".format(*student(values))

    rows = ["|Claim|With|Without|Difference|", "|-|-|-|-|"]
    for claim, (first, second) in claims.items():
        gaps = [a - b for a, b in zip(scores[first], scores[second])]
        rows.append(f"|{claim}|{cell(scores[first])}|{cell(scores[second])}|{cell(gaps)}|")
    return "\n".join(rows)


def main(flags: Flags) -> None:
    validated(flags.budget)
    if len(set(flags.seeds)) < max(2, len(flags.seeds)):
        raise OreboundError("an interval needs two or more different seeds")
    torch.set_num_threads(flags.threads)
    claims = dict(each for number, each in enumerate(CLAIMS.items(), 1) if number in flags.claims)
    needed = {name for pair in claims.values() for name in pair}
    if "cloned" in needed and not flags.choppers:
        needed.add("unchanged")
    arms = {name: arm for name, arm in ARMS.items() if name in needed}
    path = flags.out / "results.json"
    terms = asdict(flags.budget) | {
        "rules_version": rules_version("sim"),
        "choppers": flags.choppers,
    }
    with RunFolder(flags.out).locked():
        kept = read_json(path, "ablations") if path.exists() else {"terms": terms, "arms": {}}
        if kept["terms"] != terms:
            raise OreboundError(f"{path} was made with {kept['terms']}; pick another --out")
        write_json(path, "ablations", kept)
        for seed in flags.seeds:
            for name, arm in arms.items():
                if (key := f"{name}-{seed}") not in kept["arms"]:
                    began, score = time.process_time(), arm(flags, seed, flags.out / key)
                    seconds = round(time.process_time() - began)
                    kept["arms"][key] = {"score": score, "cpu_seconds": seconds}
                    write_json(path, "ablations", kept)
                print(key, json.dumps(kept["arms"][key]), flush=True)
    scores = {name: [kept["arms"][f"{name}-{n}"]["score"] for n in flags.seeds] for name in arms}
    print(table(claims, scores))


if __name__ == "__main__":
    as_program(lambda: main(tyro.cli(Flags, description=__doc__)))
