"""CraftRL's treechop policy on its own: PPO on frames, over four macro-actions."""

from dataclasses import dataclass
from functools import partial

from torch import nn

from orebound.agents.algorithms.policies import NetworkPolicy
from orebound.agents.algorithms.ppo import PPO, PPOSettings
from orebound.agents.networks.layers import ActorCritic, FrameEncoder, mlp
from orebound.agents.recipes.recipe import Recipe, Stage, Training
from orebound.agents.settings import Count
from orebound.wrappers.craftrl import MACROS, MIRROR_IMAGE, chopper
from orebound.wrappers.programs import Program

STEPS = 2_000_000
# An axe fells a log in a few ticks, so the long attack must pay for its length: gamma is per tick.
CHOP_PPO = PPOSettings(
    decisions=2048,
    learning_rate=5e-4,
    gamma=0.995,
    gamma_per_tick=True,
    decision_ticks=3.0,
    gae_lambda=0.85,
    clip=0.2,
    entropy_weight=0.02,
    normalise_advantages=True,
    reward_scale=4,
)


@dataclass(frozen=True)
class Settings:
    chop: PPOSettings = CHOP_PPO
    chop_worlds: Count = 16
    """Worlds played at once, by all ranks together."""


def chop_network() -> ActorCritic:
    encoder = FrameEncoder(half_precision=True)
    return ActorCritic(mlp(encoder.width, 64, 64), 64, len(MACROS), encoder)


def program(networks: nn.ModuleDict, settings: Settings) -> Program:
    return partial(chopper, NetworkPolicy(networks["chop"]))


def train_chop(training: Training) -> None:
    settings, network = training.settings, training.networks["chop"]
    chop = PPO(network, settings.chop, training.cluster, mirror_image=MIRROR_IMAGE)
    with training.worlds(settings.chop_worlds) as backend:
        training.play(backend, partial(chopper, chop), chop=chop)


STAGES = [Stage("chop", 1, train_chop)]
RECIPE = Recipe(Settings(), lambda _: {"chop": chop_network()}, program, lambda _: STAGES, STEPS)
