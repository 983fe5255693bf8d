"""CraftRL: a frozen treechop policy and four scripts, under a cloned and then trained MLP."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from torch import nn

from orebound.agents.algorithms.cloning import CloningSettings, Examples, clone
from orebound.agents.algorithms.policies import NetworkPolicy
from orebound.agents.algorithms.ppo import PPO, PPOSettings
from orebound.agents.networks.layers import ActorCritic, mlp
from orebound.agents.recipes.recipe import Recipe, Stage
from orebound.agents.recipes.treechop import chop_network
from orebound.agents.settings import Count, Fraction
from orebound.data_processing.segmentation import craftrl_samples
from orebound.wrappers.craftrl import META_ITEMS, OPTION_NAMES, chopper, hierarchy, meta_features
from orebound.wrappers.programs import Program
from orebound.wrappers.rewards import dense_score

if TYPE_CHECKING:
    from orebound.agents.training.loop import Training

CLASS_WEIGHTS = (1, 1, 10, 10, 10)  # crafts are rare among the samples
CHOP_PPO = PPOSettings(
    decisions=2048,
    epochs=3,
    learning_rate=7e-4,
    anneal=True,
    gamma=0.95,
    gae_lambda=0.85,
    clip=0.2,
    normalise_advantages=True,
    reward_scale=4,
)
CLONING = CloningSettings()
META_PPO = PPOSettings(
    decisions=128, minibatch=32, epochs=10, learning_rate=3e-4, reward_scale=1 / 32
)


@dataclass(frozen=True)
class Settings:
    cloning: CloningSettings = CLONING
    chop: PPOSettings = CHOP_PPO
    chop_share: Fraction = 0.6
    """The treechop policy's part of the budget. The meta-controller has the rest."""
    chop_worlds: Count = 32
    """Worlds played at once by each rank."""
    chop_patience: Count = 100
    """Decisions without a new log after which the treechop policy gets another world."""
    meta: PPOSettings = META_PPO
    meta_worlds: Count = 16


def networks(settings: Settings) -> dict[str, nn.Module]:
    options = len(OPTION_NAMES)
    body = mlp(len(META_ITEMS), 64, 64, activation=nn.Tanh).append(nn.Linear(64, options))
    return {"chop": chop_network(), "meta": ActorCritic(body, options, options)}


def program(networks: nn.ModuleDict, settings: Settings) -> Program:
    return partial(hierarchy, NetworkPolicy(networks["meta"]), NetworkPolicy(networks["chop"]))


def clone_meta(training: "Training") -> None:
    samples = craftrl_samples(training.demonstrations())
    examples = Examples(samples.option, meta_features(samples.inventory))
    history = clone(training.networks["meta"], examples, training.settings.cloning, CLASS_WEIGHTS)
    for step, figures in enumerate(history):
        training.logbook.figures("clone", figures, step)


def train_chop(training: "Training") -> None:
    settings = training.settings
    chop = PPO(training.networks["chop"], settings.chop, training.cluster, dense_score({"log": 1}))
    with training.worlds(settings.chop_worlds) as backend:
        training.play(backend, partial(chopper, chop, patience=settings.chop_patience), chop=chop)


def train_meta(training: "Training") -> None:
    settings = training.settings
    meta = PPO(
        training.networks["meta"],
        settings.meta,
        training.cluster,
        final_features=lambda player: meta_features(player.inventory),
    )
    chop = NetworkPolicy(training.networks["chop"])
    with training.worlds(settings.meta_worlds) as backend:
        training.play(backend, partial(hierarchy, meta, chop), meta=meta)


def stages(settings: Settings) -> list[Stage]:
    # Cloning needs nothing of the other stages, and comes first so that bad data stops a run early.
    playing = [
        Stage("chop", settings.chop_share, train_chop),
        Stage("meta", 1 - settings.chop_share, train_meta),
    ]
    return [Stage("clone", 0, clone_meta), *(stage for stage in playing if stage.share)]


RECIPE = Recipe(Settings(), networks, program, stages)
