"""What fine-tuning wins back in a shifted simulator: `python -m benchmarks.tuning OUT`."""

import logging
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import torch
import tyro

from benchmarks.reward_gain import print_gain
from benchmarks.robustness import play
from orebound.agents import load_agent
from orebound.agents.agent import PRETRAINED
from orebound.agents.evaluation.scoring import summarise
from orebound.agents.training.loop import Session, Training, train
from orebound.agents.training.runs import RunConfig
from orebound.agents.training.starting import with_start
from orebound.tasks.files import load_task
from orebound.utility.cli import as_program
from orebound.utility.variables import DEFAULT_STEPS
from orebound.wrappers.disturbances.settings import Disturbances
from orebound.wrappers.processes import usable_processes
from orebound.wrappers.seeds import evaluation_seeds

# All beyond what the shipped agent was trained with.
LOOKS = {"world.texture_seed": 1000, "world.gamma": 0.5}
FAULTS = Disturbances(noise=8, compression=0.5, old_frames=1, late_commands=0.5)


def main(out: tyro.conf.Positional[Path], steps: int = DEFAULT_STEPS, episodes: int = 500) -> None:
    """Tunes the shipped agent into OUT as on the real game, and scores both on the same worlds."""
    logging.getLogger("orebound").setLevel(logging.INFO)
    task, processes = load_task("diamond", LOOKS), usable_processes(torch.get_num_threads())
    config = replace(RunConfig.default(task, steps), init=str(PRETRAINED / "diamond"))
    config = with_start(replace(config, settings=replace(config.settings, ground_truth=False)))
    worlds = Training.worlds
    with patch.object(Training, "worlds", lambda *usual: worlds(*usual[:3], lambda rng: FAULTS)):
        train(config, out, Session(processes=processes))
    print("|Agent|Mean return|Iron pickaxe|Diamond|\n|-|-|-|-|")
    returns, seeds = [], evaluation_seeds(0, episodes)
    for name, agent in (("Shipped", load_agent()), ("Tuned", load_agent(out))):
        score = summarise(sorted(play(agent, task, FAULTS, seeds, processes), key=lambda e: e.seed))
        rates = "|".join(f"{score['milestones'][item]:.0%}" for item in ("iron_pickaxe", "diamond"))
        print(f"|{name}|{score['mean_return']:.0f} ± {score['stderr']:.0f}|{rates}|", flush=True)
        returns.append(score["returns"])
    print_gain(*returns)


if __name__ == "__main__":
    as_program(lambda: tyro.cli(main))
