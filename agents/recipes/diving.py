"""Shallow Blue's original learners, on the task file's own actions and observations."""

from dataclasses import dataclass

from orebound.agents.algorithms.dqn import DQNSettings
from orebound.agents.algorithms.ppo import PPOSettings
from orebound.agents.recipes import arena
from orebound.agents.recipes.recipe import Recipe
from orebound.agents.settings import Count
from orebound.tasks.task import Task


@dataclass(frozen=True)
class DivingQSettings(arena.QSettings):
    network: arena.NetworkSettings = arena.NetworkSettings(hidden=(100, 100), standardise=True)
    worlds: Count = 32
    recall: bool = True
    """The maps turn with the diver and its actions face compass points: it needs its heading."""
    dqn: DQNSettings = DQNSettings(
        learning_rate=1e-3,
        anneal=True,
        gamma=0.98,
        n_step=3,
        minibatch=256,
        update_every=16,
        memory=100_000,
        warm_up=2000,
        target_every=100,
        epsilon_decay=1.0,
        exploration=0.2,
        epsilon_floor=0.03,
    )


@dataclass(frozen=True)
class DivingPolicySettings(arena.PolicySettings):
    network: arena.NetworkSettings = arena.NetworkSettings(activation="tanh")
    ppo: PPOSettings = PPOSettings(
        decisions=2048,
        epochs=4,
        learning_rate=1e-3,
        anneal=True,
        gamma=0.97,
        gae_lambda=0.9,
        clip=0.2,
        entropy_weight=0.003,
        normalise_advantages=True,
    )


def dqn(task: Task) -> Recipe:
    return arena.dqn(task, DivingQSettings(), 2_500_000)


def ppo(task: Task) -> Recipe:
    return arena.ppo(task, DivingPolicySettings(recall=not task.actions.continuous), 3_000_000)
