"""Our zombie fighter. It plays from frames, and learns from a teacher that is cheap to train.

The teacher learns by PPO with no frame drawn. It is told the true places of the mobs that the frame
would show and of no others, so that the student can do all that it does.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from torch import Tensor, nn

from orebound.agents.algorithms.dagger import Dagger, DaggerSettings
from orebound.agents.algorithms.policies import NetworkPolicy
from orebound.agents.algorithms.ppo import PPO, PPOSettings
from orebound.agents.networks.descriptions import registered
from orebound.agents.networks.encoders import ArenaEncoder
from orebound.agents.networks.layers import ActorCritic, mlp
from orebound.agents.recipes.arena import interface
from orebound.agents.recipes.recipe import Recipe, Stage, Training
from orebound.agents.settings import Count, NonNegative
from orebound.tasks.episodes.features import FeatureEncoder
from orebound.tasks.task import Task
from orebound.wrappers import zombies
from orebound.wrappers.player import Player
from orebound.wrappers.programs import ObservationBatch, Program
from orebound.wrappers.teaching import Advice, Teacher

CONVOLUTIONS = ((16, 6, 3), (32, 4, 2), (32, 3, 2))


@dataclass(frozen=True)
class Settings:
    teacher: PPOSettings = PPOSettings(
        decisions=4096,
        minibatch=512,
        epochs=3,
        learning_rate=2e-3,
        anneal=True,
        gamma=0.95,
        gae_lambda=0.85,
        clip=0.2,
        normalise_advantages=True,
        reward_scale=0.004,
    )
    caution: NonNegative = 190.0
    """What the teacher takes a point of health to be worth: death lies too far off to be felt."""
    student: DaggerSettings = DaggerSettings(memory=30_000, minibatch=64, guidance=0.15)
    worlds: Count = 96
    """Worlds played at once, by all ranks together."""


@registered
class TeacherNetwork(nn.Module):
    """The teacher's network. Only its critic reads the last CRITIC_ONLY features."""

    sees = False

    def __init__(self, inputs: int, actions: int) -> None:
        super().__init__()
        self.actor = ActorCritic(mlp(inputs - zombies.CRITIC_ONLY, 96, 96), 96, actions)
        self.critic = ActorCritic(mlp(inputs, 96, 96), 96, 1)

    def forward(self, frames: None, features: Tensor) -> tuple[Tensor, Tensor]:
        logits, _ = self.actor(None, features[:, : -zombies.CRITIC_ONLY])
        return logits, self.critic(None, features)[1]


class PrivilegedTeacher(Teacher):
    def __init__(self, network: nn.Module) -> None:
        self._policy = NetworkPolicy(network)

    def advise(self, observations: ObservationBatch) -> Advice:
        features = np.array(list(map(zombies.privileged_features, observations.players)))
        told = observations._replace(frames=None, features=features)
        return Advice(np.exp(self._policy.assess(told)[0]))


def train_teacher(training: Training) -> None:
    settings, network = training.settings, training.networks["teacher"]

    def score(player: Player) -> float:
        return player.reward - settings.caution * player.episode.tally.get("health_lost", 0)

    learner = PPO(network, settings.teacher, training.cluster, score, zombies.privileged_features)
    with training.worlds(settings.worlds) as backend:
        program = partial(zombies.fight, learner, zombies.privileged_features)
        training.play(backend, program, teacher=learner)


def train_student(training: Training) -> None:
    settings, networks = training.settings, training.networks
    student, teacher = NetworkPolicy(networks["student"]), PrivilegedTeacher(networks["teacher"])
    learner = Dagger(student, teacher, settings.student, training.cluster)
    with training.worlds(settings.worlds) as backend:
        program = partial(zombies.fight, learner, zombies.own_features)
        training.play(backend, program, student=learner)


def program(networks: nn.ModuleDict, settings: Settings) -> Program:
    return partial(zombies.fight, NetworkPolicy(networks["student"]), zombies.own_features)


def recipe(task: Task) -> Recipe:
    actions = task.action_count
    own = zombies.REMEMBERED * actions + FeatureEncoder(task).width

    def networks(settings: Settings) -> dict[str, nn.Module]:
        encoder = ArenaEncoder(CONVOLUTIONS)
        return {
            "teacher": TeacherNetwork(zombies.privileged_width(own), actions),
            "student": ActorCritic(mlp(own + encoder.width, 128, 96), 96, actions, encoder),
        }

    stages = [Stage("teacher", 5, train_teacher), Stage("student", 1, train_student)]
    recipe = Recipe(Settings(), networks, program, lambda _: stages, 4_200_000, interface)
    return replace(recipe, teachers=lambda *_: True)
