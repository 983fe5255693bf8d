"""What an agent gains from its reward stages: `python -m benchmarks.reward_gain OUT`."""

import shutil
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np
import torch
import tyro

from orebound.agents import load_agent
from orebound.agents.agent import CARD, WEIGHTS
from orebound.agents.evaluation.scoring import EvaluationConfig, evaluate
from orebound.agents.training.loop import Session, Status, train
from orebound.agents.training.runs import RunConfig
from orebound.tasks.files import load_task
from orebound.utility.cli import as_program
from orebound.utility.variables import DEFAULT_STEPS
from orebound.wrappers.processes import usable_processes

FIRST_STAGE = {"untaught": "chop", "taught": "practice", "discover": "improve"}  # that uses reward


def main(
    out: tyro.conf.Positional[Path],
    recipe: Literal["untaught", "taught", "discover"] = "untaught",
    env: str = "diamond",
    seed: int = 0,
    steps: int = DEFAULT_STEPS,
    episodes: int = 500,
    data: Path = Path("data"),
) -> None:
    """Trains into OUT, and scores the agent before and after those stages on the same worlds."""
    task, processes = load_task(env), usable_processes(torch.get_num_threads())
    config = RunConfig.default(task, steps, "discover" if recipe == "discover" else "diamond")
    config = replace(config, seed=seed)
    if recipe == "untaught":
        config = replace(config, settings=replace(config.settings, ground_truth=False))
    first, before = FIRST_STAGE[recipe], out / "before"

    def keep(status: Status) -> None:
        """A stage's first round is too short for an update."""
        if status.stage == first and (out / CARD).exists() and not before.exists():
            before.mkdir()
            for name in (CARD, WEIGHTS):
                shutil.copy(out / name, before)

    began = time.monotonic()
    train(config, out, Session(data, on_round=keep, processes=processes))
    print(f"Trained in {(time.monotonic() - began) / 60:.1f} minutes.\n")
    print("|Reward stages|Mean return|Milestones|\n|-|-|-|")
    returns = []
    agents = {"Before": load_agent(before), "After": load_agent(out)}
    if recipe == "taught":  # the teachers train these two later, and reward never does
        agents["Before"].networks.update({n: agents["After"].networks[n] for n in ("meta", "mine")})
    for name, agent in agents.items():
        score = evaluate(agent, EvaluationConfig(task, episodes), processes=processes)
        rates = ", ".join(
            f"{item} {rate:.0%}" for item, rate in score["milestones"].items() if rate
        )
        print(f"|{name}|{score['mean_return']:.0f} ± {score['stderr']:.0f}|{rates}|", flush=True)
        returns.append(score["returns"])
    print_gain(*returns)


def print_gain(before: Sequence[float], after: Sequence[float]) -> None:
    """With its standard error. The two are paired by world."""
    gains = np.subtract(after, before)
    print(f"\nGain: {gains.mean():.0f} ± {gains.std(ddof=1) / len(gains) ** 0.5:.0f}")


if __name__ == "__main__":
    as_program(lambda: tyro.cli(main))
