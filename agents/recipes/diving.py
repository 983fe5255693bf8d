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
    network: arena.NetworkSettings = arena.NetworkSettings(hidden=(100,))
    worlds: Count = 4
    dqn: DQNSettings = DQNSettings(
        learning_rate=1e-4,
        gamma=0.9,
        minibatch=128,
        warm_up=500,
        target_every=100,
        epsilon_decay=0.999,
        decay_each_step=True,
        epsilon_floor=0.1,
    )


@dataclass(frozen=True)
class DivingPolicySettings(arena.PolicySettings):
    """RLlib's defaults, but for its KL penalty and its separate value network."""

    network: arena.NetworkSettings = arena.NetworkSettings(activation="tanh")
    ppo: PPOSettings = PPOSettings(
        decisions=4000,
        minibatch=128,
        epochs=30,
        learning_rate=5e-5,
        gae_lambda=1.0,
        clip=0.3,
        value_weight=1.0,
        entropy_weight=0.0,
        max_gradient_norm=1e9,
        normalise_advantages=True,
    )


def dqn(task: Task) -> Recipe:
    return arena.dqn(task, DivingQSettings(), 90_000)  # about 10,000 steps of the first version


def ppo(task: Task) -> Recipe:
    return arena.ppo(task, DivingPolicySettings(), 1_500_000)  # about 70,000 steps of the final one
