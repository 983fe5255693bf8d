"""Why a `diamond` agent's episodes end short, and how much of its score is learned.

python -m benchmarks.diamond [--agent DIR] [--episodes 500] [--players agent random-meta ...]
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np
import torch
import tyro

from orebound.agents import Agent, load_agent
from orebound.agents.evaluation.scoring import summarise
from orebound.agents.recipes import diamond
from orebound.backend import Ending
from orebound.data_processing.teachers.policies import teachers
from orebound.game import creatures, things
from orebound.sim.backend import Simulator
from orebound.wrappers.diamond.crafting import owned
from orebound.wrappers.diamond.hierarchy import hierarchy
from orebound.wrappers.diamond.memory import Memory
from orebound.wrappers.drawing import draw
from orebound.wrappers.player import Player
from orebound.wrappers.programs import ObservationBatch, Policy
from orebound.wrappers.runner import Runner
from orebound.wrappers.seeds import evaluation_seeds

LineUp = Literal["agent", "random-meta", "untrained-frames", "teachers"]
MILESTONES = ("wooden_pickaxe", "stone_pickaxe", "iron_ore", "iron_pickaxe", "diamond")


class RandomChoice(Policy):
    def __call__(self, observations: ObservationBatch) -> Sequence[int]:
        assert observations.masks is not None
        return draw(observations.masks, observations).tolist()


class Coroner(Policy):
    """Stands in front of the meta-controller, and reads the world when an episode ends."""

    def __init__(self, meta: Policy, simulator: Simulator) -> None:
        self.meta, self.worlds = meta, simulator.worlds
        self.causes: Counter[str] = Counter()

    def __call__(self, observations: ObservationBatch) -> Sequence[Any]:
        return self.meta(observations)

    def episode_ended(self, player: Player, ending: Ending, look: Callable[[], Any]) -> None:
        self.causes[cause(player, self.worlds[player.world])] += 1


def cause(player: Player, world: np.void) -> str:
    body, others = world["player"], world["entities"][: world["entity_count"]]
    if player.won:
        return "diamond"
    if body["health"] <= 0:
        distances = np.sqrt(sum((others[axis] - body[axis]) ** 2 for axis in "xyz"))
        # A creeper is gone by now, but its blast throws the player and leaves loose blocks.
        blasted = ((others["kind"] == creatures.ITEM) & (others["age"] < 2)).sum() > 2
        mobbed = blasted or (creatures.IS_HOSTILE[others["kind"]] & (distances < 12)).any()
        if body["burning"] or body["air"] <= 0:
            return "lava" if body["burning"] else "drowned"
        return "mob" if mobbed else "fall or other death"
    failures = {
        "no tree": not player.peak("wooden_pickaxe"),
        "tool broke": not player.count("stone_pickaxe") + player.count("iron_pickaxe"),
        "lost table": not player.count("iron_pickaxe") and not owned(player, "crafting_table"),
        "stuck": player.memory[Memory].stalled(player) > 1000,
        "diamond left behind": (others["thing"] == things.DIAMOND).any(),
        "time, too high": body["y"] > 14,
        "time, no iron pickaxe": not player.count("iron_pickaxe"),
    }
    return next((name for name, holds in failures.items() if holds), "time, no diamond met")


def line_up(name: LineUp, agent: Agent, simulator: Simulator) -> dict[str, Any]:
    policies: dict[str, Any] = diamond.policies(agent.networks, agent.settings)
    if name == "random-meta":
        return policies | {"meta": RandomChoice()}
    if name == "untrained-frames":
        torch.manual_seed(0)
        untrained = torch.nn.ModuleDict(agent.recipe.networks(agent.settings))
        return diamond.policies(untrained, agent.settings) | {"meta": policies["meta"]}
    return teachers(simulator, agent.options) if name == "teachers" else policies


def main(
    agent: Path | None = None,
    episodes: int = 500,
    seed: int = 0,
    world: Path | None = None,
    players: tuple[LineUp, ...] = ("agent", "random-meta", "untrained-frames", "teachers"),
) -> None:
    loaded = load_agent(agent)
    simulator = Simulator(loaded.task.changed({"world.save": world}), 64, torch.get_num_threads())
    print(f"Simulator, {episodes} episodes each.\n")
    print(f"|Player|Mean return|{'|'.join(MILESTONES)}|Endings|\n{'|-' * (len(MILESTONES) + 3)}|")
    for name in players:
        policies = line_up(name, loaded, simulator)
        coroner = Coroner(policies["meta"], simulator)
        program = partial(hierarchy, policies | {"meta": coroner}, options=loaded.options)
        runner = Runner(simulator, program, evaluation_seeds(seed, episodes))
        score = summarise(list(runner.play()))
        rates = "|".join(f"{score['milestones'][item]:.1%}" for item in MILESTONES)
        causes = ", ".join(f"{why} {count}" for why, count in coroner.causes.most_common())
        print(
            f"|{name}|{score['mean_return']:.0f} ± {score['stderr']:.0f}|{rates}|{causes}|",
            flush=True,
        )


if __name__ == "__main__":
    tyro.cli(main)
