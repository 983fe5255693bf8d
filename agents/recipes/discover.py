"""Options that are found in demonstrations, cloned, and improved by PPO.

It sees frames, vectors and rewards, and knows no item, recipe, key or macro. A plain task is turned
into vectors first, so the obfuscated ones need nothing more.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from torch import nn

from orebound.agents.algorithms.augmenting import varied
from orebound.agents.algorithms.cloning import CloningSettings, clone
from orebound.agents.algorithms.decisive import DecisivePolicy
from orebound.agents.algorithms.policies import NetworkPolicy
from orebound.agents.algorithms.ppo import PPO, PPOSettings
from orebound.agents.discovery.examples import meta_examples, option_examples
from orebound.agents.discovery.features import META_FEATURES, OPTION_FEATURES
from orebound.agents.discovery.hierarchy import Hierarchy, successes, times_paid
from orebound.agents.discovery.options import discover
from orebound.agents.discovery.primitives import FIRST_TURN, KINDS, PRIMITIVES, STRIDES
from orebound.agents.discovery.repertoire import Repertoire
from orebound.agents.discovery.subgoals import MOST_SUBGOALS
from orebound.agents.networks.layers import TwoTowers
from orebound.agents.networks.pointer import PointerNetwork
from orebound.agents.recipes.recipe import Recipe, Stage, Training
from orebound.agents.settings import Count, Positive
from orebound.data_processing.obfuscating import obfuscate_run
from orebound.tasks.task import Task
from orebound.wrappers.programs import Program

TICKS_PER_RECORDING = 60_000  # of the budget
OPTION_PPO = PPOSettings(
    decisions=2048, epochs=2, learning_rate=6e-4, anneal=True, gamma=0.998, gamma_per_tick=True,
    decision_ticks=8, gae_lambda=0.9, clip=0.2, entropy_weight=0.0, normalise_advantages=True,
)  # fmt: skip
META_PPO = PPOSettings(
    decisions=1024, epochs=4, learning_rate=3e-4, anneal=True, gamma=0.9998, gamma_per_tick=True,
    clip=0.2, entropy_weight=0.0, reward_scale=0.25,
)  # fmt: skip


@dataclass(frozen=True)
class Settings:
    worlds: Count = 64
    """The most worlds played at once, by all ranks together."""
    patience: Count = 2000
    """Ticks without reaching a subgoal, after which a training episode starts again."""
    sharpness: Positive = 1.5
    """In play, the power to which the options' policy raises its probabilities."""
    meta_cloning: CloningSettings = CloningSettings(steps=600, batch=256, weight_decay=0.3)
    option_cloning: CloningSettings = CloningSettings(3000, 128, 5e-3, muon=True)
    meta_ppo: PPOSettings = META_PPO
    option_ppo: PPOSettings = OPTION_PPO


def networks(settings: Settings) -> dict[str, nn.Module]:
    return {
        "meta": TwoTowers(META_FEATURES, 128, MOST_SUBGOALS),
        "option": PointerNetwork(OPTION_FEATURES, STRIDES, PRIMITIVES - FIRST_TURN, classes=1),
        "repertoire": Repertoire(),
    }


def program(task: Task, networks: nn.ModuleDict, settings: Settings) -> Program:
    kinds = dict.fromkeys(KINDS, 1.0)
    policies = {
        "meta": NetworkPolicy(networks["meta"]),
        "option": DecisivePolicy(networks["option"], settings.sharpness, kinds),
    }
    return Hierarchy(task, _repertoire(networks), policies).play


def _repertoire(networks: nn.ModuleDict) -> Repertoire:
    repertoire = networks["repertoire"]
    assert isinstance(repertoire, Repertoire)
    return repertoire


def find_options(training: Training) -> None:
    if training.init:
        return
    task, rng = training.task, np.random.default_rng(training.seed)
    twin = task if task.obfuscated else task.changed({"obfuscation.seed": 0})
    runs = [
        run if run.encoding else obfuscate_run(run, twin)
        for run in training.demonstrations("humanlike", TICKS_PER_RECORDING, True, own_task=True)
    ]
    repertoire = _repertoire(training.networks)
    readings, found = discover(runs, repertoire), repertoire.arrays()
    shown = meta_examples(readings, found, task.max_ticks), option_examples(readings, found, rng)
    for name, examples in zip(("meta", "option"), shown):
        settings = getattr(training.settings, f"{name}_cloning")
        steps = max(min(settings.steps, len(examples.actions) // 8, training.steps // 100), 1)
        history = clone(
            training.networks[name],
            examples,
            replace(settings, steps=steps),
            vary=lambda batch: batch if batch.frames is None else varied(batch, rng, STRIDES, 2),
        )
        for step, metrics in enumerate(history):
            training.record(f"clone/{name}", metrics, step)


def improve(training: Training) -> None:
    settings, networks = training.settings, training.networks
    learners = {
        "meta": PPO(networks["meta"], settings.meta_ppo, training.cluster, times_paid),
        "option": PPO(networks["option"], settings.option_ppo, training.cluster, successes),
    }
    hierarchy = Hierarchy(training.task, _repertoire(networks), learners)
    with training.worlds(min(settings.worlds, 1 + training.steps // 20_000)) as backend:
        training.play(backend, partial(hierarchy.play, patience=settings.patience), **learners)


def recipe(task: Task) -> Recipe:
    stages = [Stage("discover", 0, find_options), Stage("improve", 1, improve)]
    return Recipe(
        Settings(), networks, partial(program, task), lambda _: stages, plays_obfuscated=True
    )
