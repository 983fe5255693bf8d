"""The zombie fight's original learners: one DQN, on three ways of seeing."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from orebound.agents.algorithms.autoencoding import AutoencoderLearner
from orebound.agents.algorithms.dqn import DQNSettings
from orebound.agents.networks.encoders import ArenaEncoder, Autoencoder, ResNet50
from orebound.agents.recipes import arena
from orebound.agents.recipes.recipe import Recipe, Stage, Training
from orebound.agents.settings import Count
from orebound.tasks.task import Task
from orebound.wrappers.arenas import choose_actions

CONVOLUTIONS = ((32, 3, 3), (64, 2, 2), (128, 2, 1))
DECISIONS = 25_000  # the default budget
DQN = DQNSettings(
    anneal=True,
    n_step=3,
    reward_scale=0.02,
    update_every=8,
    memory=20_000,
    warm_up=1000,
    target_every=100,
    exploration=0.3,
    half_precision=True,
)


@dataclass(frozen=True)
class Settings(arena.QSettings):
    network: arena.NetworkSettings = arena.NetworkSettings(hidden=(1000, 500))
    worlds: Count = 64
    """Worlds played at once. A swing puts one out of step, so a batch holds about a third."""
    dqn: DQNSettings = DQN


@dataclass(frozen=True)
class FrozenSettings(Settings):
    """Frames of one room are so alike that their features differ little from their means."""

    network: arena.NetworkSettings = replace(Settings.network, standardise=True)


@dataclass(frozen=True)
class ResNetSettings(FrozenSettings):
    side: Count = 64
    """Frames are resized to this for ResNet50. Its time goes with the square."""


@dataclass(frozen=True)
class AutoencoderSettings(FrozenSettings):
    code: Count = 128
    """How many features the autoencoder learns."""


def budget(task: Task) -> int:
    return DECISIONS * (task.actions.ticks + task.actions.delay)


def train_autoencoder(training: Training) -> None:
    network: Any = training.networks["q"].encoder
    learner = AutoencoderLearner(network, training.cluster)
    with training.worlds(training.settings.worlds) as backend:
        training.play(backend, partial(choose_actions, learner), autoencoder=learner)


def dqn(task: Task) -> Recipe:
    return arena.dqn(
        task, Settings(), budget(task), lambda _: ArenaEncoder(CONVOLUTIONS, pool=True)
    )


def resnet50(task: Task) -> Recipe:
    return arena.dqn(
        task, ResNetSettings(), budget(task), lambda each: ResNet50(each.side), frozen=True
    )


def autoencoder(task: Task) -> Recipe:
    settings = AutoencoderSettings()
    recipe = arena.dqn(
        task, settings, budget(task), lambda each: Autoencoder(each.code), frozen=True
    )
    stages = [Stage("autoencoder", 1, train_autoencoder), Stage("dqn", 4, arena.train_dqn)]
    return replace(recipe, stages=lambda _: stages)
