"""`dqn` and `ppo` for any task file: its observations go in, and one of its actions comes out."""

import math
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Annotated, Any, Literal

import torch
from pydantic import Field
from torch import Tensor, nn

from orebound.agents.algorithms.dqn import DQN, DQNSettings, GreedyPolicy
from orebound.agents.algorithms.policies import NetworkPolicy
from orebound.agents.algorithms.ppo import PPO, PPOSettings
from orebound.agents.networks import layers
from orebound.agents.networks.descriptions import registered
from orebound.agents.networks.encoders import ArenaEncoder
from orebound.agents.networks.layers import ActorCritic, QNetwork, Recurrent, Standardiser, mlp
from orebound.agents.recipes.recipe import Recipe, Stage, Training
from orebound.agents.settings import Count
from orebound.errors import OreboundError
from orebound.tasks.episodes.features import FeatureEncoder
from orebound.tasks.task import Task
from orebound.wrappers.arenas import (
    Observer,
    action_count,
    choose_actions,
    feature_count,
    features_and_mask,
    keyboard_macros,
    unseen,
)
from orebound.wrappers.programs import Policy, Program
from orebound.wrappers.recall import recall_width, with_recall

ACTIVATIONS = {"relu": nn.ReLU, "tanh": nn.Tanh, "elu": nn.ELU, "gelu": nn.GELU}
Widths = Annotated[tuple[Annotated[int, Field(gt=0, le=8192)], ...], Field(max_length=32)]
_FORMER = {"recall": False, "network": {"standardise": False}}
_FORMER_DQN = {"anneal": False, "n_step": 1, "reward_scale": 1, "update_every": 1, "exploration": 0}


@dataclass(frozen=True)
class NetworkSettings:
    hidden: Widths = (256, 256)
    """The width of each dense layer."""
    activation: Literal["relu", "tanh", "elu", "gelu"] = "relu"
    """Of each layer."""
    convolutions: Widths = ()
    """The channels of each 3x3 convolution over the task's maps."""
    standardise: bool = False
    """For DQN: shift and scale each input by its mean and spread before the first update."""


@dataclass(frozen=True)
class Settings:
    network: NetworkSettings = NetworkSettings()
    worlds: Count = 16
    """Worlds played at once, by all ranks together."""
    recall: bool = False
    """Also see the action mask, and what its own earlier actions say of its heading."""


@dataclass(frozen=True)
class QSettings(Settings):
    dqn: DQNSettings = DQNSettings(gamma=0.95, epsilon_decay=0.9995, decay_each_step=True)


@dataclass(frozen=True)
class PolicySettings(Settings):
    ppo: PPOSettings = PPOSettings(
        decisions=2048, epochs=4, learning_rate=5e-4, clip=0.2, normalise_advantages=True
    )
    recurrent: bool = False
    """Remember within an episode, by a GRU as wide as the last dense layer."""


@registered
class MapConvolutions(nn.Module):
    """Convolves the maps of this `shape` that `start` in the features, and passes the rest on."""

    def __init__(
        self,
        inputs: int,
        start: int,
        shape: Sequence[int],
        channels: Sequence[int],
        activation: str,
    ) -> None:
        super().__init__()
        size = math.prod(shape)
        self._sizes, self._shape = [start, size, inputs - start - size], tuple(shape)
        self.layers = nn.Sequential()
        for pair in pairwise((shape[0], *channels)):
            self.layers.append(nn.Conv2d(*pair, 3, padding=1))
            self.layers.append(ACTIVATIONS[activation]())
        self.width = inputs - size + channels[-1] * math.prod(shape[1:])

    def forward(self, features: Tensor) -> Tensor:
        before, maps, after = features.split(self._sizes, dim=1)
        return torch.cat([before, self.layers(maps.unflatten(1, self._shape)).flatten(1), after], 1)


def interface(task: Task) -> dict[str, Any]:
    return {
        "actions": ([*task.actions.choices, *keyboard_macros(task)], task.action_count),
        "observations": (task.observations, feature_count(task)),
    }


def map_convolutions(task: Task, inputs: int, settings: NetworkSettings) -> MapConvolutions:
    features = FeatureEncoder(task)
    if "maps" not in features.shapes:
        raise OreboundError(f"convolutions need observations.maps, which {task.name} lacks")
    start = sum(features.widths.get(name, 0) for name in ("stats", "grid"))
    shape = features.shapes["maps"]
    return MapConvolutions(inputs, start, shape, settings.convolutions, settings.activation)


def body_for(task: Task, settings: Settings, encoder: Any) -> tuple[nn.Module, int, int]:
    """The layers after the features and the encoder, their last width, and the count of actions."""
    body, network = nn.Sequential(), settings.network
    width = feature_count(task) + recall_width(task) * settings.recall
    width += encoder.width if encoder else 0
    if network.standardise:
        body.append(Standardiser(width))
    if network.convolutions:
        body.append(convolutions := map_convolutions(task, width, network))
        width = convolutions.width
    body += mlp(width, *network.hidden, activation=ACTIVATIONS[network.activation])
    return body, (width, *network.hidden)[-1], action_count(task)


def observer(settings: Settings) -> Observer:
    return with_recall if settings.recall else features_and_mask


def played_by(policy: Policy, settings: Settings) -> Program:
    return partial(choose_actions, policy, observe=observer(settings))


def plain_encoder(task: Task) -> nn.Module | None:
    return ArenaEncoder(layers.CRAFTRL_CONVOLUTIONS) if task.observations.frame else None


def warn_of_unseen(task: Task) -> None:
    if names := unseen(task):
        warnings.warn(f"the learner does not see {', '.join(names)}", stacklevel=1)


def train_dqn(training: Training) -> None:
    warn_of_unseen(training.task)
    settings, network = training.settings, training.networks["q"]
    assert isinstance(network, QNetwork)
    learner = DQN(network, settings.dqn, training.cluster, observer(settings))
    with training.worlds(settings.worlds) as backend:
        training.play(backend, played_by(learner, settings), q=learner)


def train_ppo(training: Training) -> None:
    warn_of_unseen(training.task)
    settings, network = training.settings, training.networks["policy"]
    observe = observer(settings)
    learner = PPO(
        network, settings.ppo, training.cluster, final_features=lambda last: observe(last)[0]
    )
    with training.worlds(settings.worlds) as backend:
        training.play(backend, played_by(learner, settings), policy=learner)


def dqn(
    task: Task,
    defaults: QSettings = QSettings(),
    steps: int = 200_000,
    encoder_for: Callable[[Any], nn.Module] | None = None,
    frozen: bool = False,
) -> Recipe:
    def networks(settings: QSettings) -> dict[str, nn.Module]:
        encoder = encoder_for(settings) if encoder_for else plain_encoder(task)
        return {"q": QNetwork(*body_for(task, settings, encoder), encoder, frozen)}

    def program(networks: nn.ModuleDict, settings: QSettings) -> Program:
        return played_by(GreedyPolicy(networks["q"], settings.dqn.epsilon_floor), settings)

    stages = [Stage("dqn", 1, train_dqn)]
    former = _FORMER | {"dqn": _FORMER_DQN}
    return Recipe(
        defaults, networks, program, lambda _: stages, steps, interface, former_settings=former
    )


def ppo(task: Task, defaults: PolicySettings = PolicySettings(), steps: int = 1_000_000) -> Recipe:
    def networks(settings: PolicySettings) -> dict[str, nn.Module]:
        encoder, kind = plain_encoder(task), Recurrent if settings.recurrent else ActorCritic
        return {"policy": kind(*body_for(task, settings, encoder), encoder)}

    def program(networks: nn.ModuleDict, settings: PolicySettings) -> Program:
        return played_by(NetworkPolicy(networks["policy"]), settings)

    stages = [Stage("ppo", 1, train_ppo)]
    return Recipe(
        defaults, networks, program, lambda _: stages, steps, interface, former_settings=_FORMER
    )
