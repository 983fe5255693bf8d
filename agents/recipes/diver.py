"""Our diver: a meta-controller, trained by PPO, over the options of wrappers/diving.py."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor, nn

from orebound.agents.algorithms.policies import NetworkPolicy
from orebound.agents.algorithms.ppo import PPO, PPOSettings
from orebound.agents.networks.descriptions import registered
from orebound.agents.networks.layers import ActorCritic, mlp
from orebound.agents.recipes.recipe import Recipe, Stage, Training
from orebound.agents.settings import Count, NonNegative
from orebound.wrappers import diving
from orebound.wrappers.diving import OPTIONS, SELF_WIDTH, TARGET_WIDTH, TARGETS
from orebound.wrappers.options import META, Option, option_names
from orebound.wrappers.player import Player
from orebound.wrappers.programs import Program


@dataclass(frozen=True)
class Settings:
    meta: PPOSettings = PPOSettings(
        decisions=512,
        minibatch=128,
        epochs=4,
        learning_rate=3e-3,
        anneal=True,
        gamma=0.996,
        gamma_per_tick=True,
        gae_lambda=0.7,
        clip=0.2,
        entropy_weight=0.003,
        normalise_advantages=True,
    )
    caution: NonNegative = 0.02
    """What a point of health is worth, in the task's best items."""
    death_cost: NonNegative = 4.0
    """And what a life is."""
    worlds: Count = 32
    """Worlds played at once, by all ranks together."""


@registered
class MetaController(nn.Module):
    """One small network rates every target, so that what is learned of one holds for all.

    `swims` holds the place among the `actions` of the option that swims to each target.
    """

    sees = False

    def __init__(self, actions: int, swims: Sequence[int]) -> None:
        super().__init__()
        self.actions = actions
        self.target = ActorCritic(mlp(SELF_WIDTH + TARGET_WIDTH, 32, 32), 32, 1)
        inputs = SELF_WIDTH + TARGETS * TARGET_WIDTH
        self.whole = ActorCritic(mlp(inputs, 64, 64), 64, actions - TARGETS)
        places = [*swims, *(place for place in range(actions) if place not in swims)]
        self._columns = torch.tensor(places).argsort()

    def forward(self, frames: None, features: Tensor) -> tuple[Tensor, Tensor]:
        diver = features[:, :SELF_WIDTH].repeat_interleave(TARGETS, dim=0)
        targets = features[:, SELF_WIDTH:].reshape(-1, TARGET_WIDTH)
        ratings, _ = self.target(None, torch.cat([diver, targets], dim=1))
        others, values = self.whole(None, features)
        return torch.cat([ratings.view(-1, TARGETS), others], dim=1)[:, self._columns], values


def networks(settings: Settings, options: Sequence[Option] = OPTIONS) -> dict[str, nn.Module]:
    swims = [option_names(options).index(swim.name) for swim in diving.SWIMS]
    return {META: MetaController(len(options), swims)}


def program(
    networks: nn.ModuleDict, settings: Settings, options: Sequence[Option] = OPTIONS
) -> Program:
    return partial(diving.dive, NetworkPolicy(networks[META]), options=options)


def train_meta(training: Training) -> None:
    settings = training.settings

    def score(player: Player) -> float:
        """The task's own penalty is so mild that drowning for one more diamond would pay."""
        tally = player.episode.tally
        harm = settings.caution * tally.get("health_lost", 0)
        harm += settings.death_cost * tally.get("deaths", 0)
        return player.reward / diving.best_worth(player) - harm

    learner = PPO(training.networks[META], settings.meta, training.cluster, score, diving.look)
    dive = partial(diving.dive, learner, options=training.options)
    with training.worlds(settings.worlds) as backend:
        training.play(backend, dive, meta=learner)


STAGES = [Stage("meta", 1, train_meta)]
RECIPE = Recipe(Settings(), networks, program, lambda _: STAGES, 1_500_000, options=OPTIONS)
