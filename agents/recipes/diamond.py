"""Two frame policies and a meta-controller, over options that reach the diamond.

With ground truth all three learn from teachers by DAgger. Without it, as on the real game, they
are cloned from demonstrations and improved by PPO. Either way the agent itself never sees it.
"""

from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from torch import nn

from agents.cloning import CloningSettings, Examples, clone
from agents.dagger import Dagger, DaggerSettings
from agents.decisive import DecisivePolicy
from agents.demonstrations import TICKS_PER_RECORDING
from agents.networks import ActorCritic, mlp
from agents.pointer import PointerNetwork
from agents.policies import NetworkPolicy
from agents.ppo import PPO, PPOSettings
from agents.recipe import Recipe, Stage
from agents.settings import require
from data_processing import hindsight
from orebound.backend import Backend
from wrappers.diamond import hierarchy, mining, woodcutting
from wrappers.diamond.pointing import CELLS, HEADINGS, SIGHTS
from wrappers.programs import Program
from wrappers.rewards import dense_score

if TYPE_CHECKING:
    from agents.training import Training

CHOP_DAGGER = DaggerSettings(replays=7, memory=50_000)
MINE_DAGGER = DaggerSettings(replays=2, memory=70_000, guidance=0.4)
META_DAGGER = DaggerSettings(replays=25, memory=20_000, minibatch=256, learning_rate=3e-3)
META_CLONING = CloningSettings(steps=400, batch=256)
FRAME_CLONING = CloningSettings(steps=1000, batch=128, learning_rate=1e-3)
CHOP_PPO = PPOSettings(
    decisions=2048, epochs=2, learning_rate=3e-4, anneal=True, gamma=0.995, gamma_per_tick=True,
    gae_lambda=0.8, clip=0.2, entropy_weight=0.003, normalise_advantages=True,
)  # fmt: skip
META_PPO = PPOSettings(
    decisions=1024, epochs=2, learning_rate=5e-5, gamma=0.9999, gamma_per_tick=True,
    entropy_weight=0.0, reward_scale=1 / 512,
)  # fmt: skip


@dataclass(frozen=True)
class Settings:
    ground_truth: bool = True
    """Learn from teachers that read the simulator. The real game has none to offer."""
    random_looks: bool = True
    """Vary the simulator's textures, colours, gamma and field of view in training."""
    worlds: int = 48
    """Worlds played at once by each rank."""
    chop_episode: int = 1500
    """Ticks after which an episode of the chop policy alone starts again."""
    chop_sharpness: float = 2.0
    """The power to which a policy raises its probabilities before it picks."""
    mine_sharpness: float = 5.0
    meta_sharpness: float = 3.0
    eagerness: float = 2.0
    """Multiplies the odds of mining what may be ore: a miss costs more than a mistake."""
    chop_dagger: DaggerSettings = CHOP_DAGGER
    mine_dagger: DaggerSettings = MINE_DAGGER
    meta_dagger: DaggerSettings = META_DAGGER
    meta_cloning: CloningSettings = META_CLONING
    frame_cloning: CloningSettings = FRAME_CLONING
    chop_ppo: PPOSettings = CHOP_PPO
    meta_ppo: PPOSettings = META_PPO

    def __post_init__(self) -> None:
        require(self, "above 0", "worlds", "chop_episode", "chop_sharpness", "mine_sharpness")
        require(self, "above 0", "meta_sharpness", "eagerness")


def networks(settings: Settings) -> dict[str, nn.Module]:
    chop_others = len(woodcutting.MACROS) - CELLS - 2 * HEADINGS
    return {
        "meta": ActorCritic(mlp(hierarchy.FEATURES, 128, 128), 128, len(hierarchy.OPTION_NAMES)),
        "chop": PointerNetwork(woodcutting.FEATURES, 2, chop_others, SIGHTS),
        "mine": PointerNetwork(mining.FEATURES, 0, mining.ACTIONS - CELLS, SIGHTS),
    }


def program(networks: nn.ModuleDict, settings: Settings) -> Program:
    meta, chop, mine = policies(networks, settings).values()
    return partial(hierarchy.hierarchy, meta, chop, mine)


def policies(networks: nn.ModuleDict, settings: Settings) -> dict[str, NetworkPolicy]:
    return {
        "meta": DecisivePolicy(networks["meta"], settings.meta_sharpness),
        "chop": DecisivePolicy(networks["chop"], settings.chop_sharpness, CELLS),
        "mine": DecisivePolicy(
            networks["mine"], settings.mine_sharpness, CELLS, settings.eagerness
        ),
    }


def _policy(training: "Training", name: str) -> NetworkPolicy:
    return policies(training.networks, training.settings)[name]


def _taught(training: "Training") -> bool:
    return training.settings.ground_truth and training.plan.backend == "sim"


def _worlds(training: "Training") -> closing[Backend]:
    looks = training.settings.random_looks and training.plan.backend == "sim"
    return training.worlds(training.settings.worlds, replace(training.task, random_looks=looks))


def _student(training: "Training", backend: Any, name: str) -> Dagger:
    from data_processing.teachers.policies import teachers  # loads the simulator

    settings = getattr(training.settings, f"{name}_dagger")
    return Dagger(_policy(training, name), teachers(backend)[name], settings, training.cluster)


def clone_demonstrations(training: "Training") -> None:
    if training.plan.init:  # cloning would undo what the agent has learned since
        return
    readers = {"meta": hindsight.meta_choices}
    ticks_per_recording = TICKS_PER_RECORDING
    if not _taught(training):  # then demonstrations are all that the frame policies start from
        ticks_per_recording = 60_000
        readers |= {"chop": hindsight.chop_choices, "mine": hindsight.mine_choices}
    rows: dict[str, list[tuple[Any, ...]]] = {name: [] for name in readers}
    for run in training.demonstrations("diamond", ticks_per_recording):
        timeline = hindsight.Timeline(run)
        choices = {name: list(read(timeline)) for name, read in readers.items()}
        rows["meta"] += [(each.action, each.features) for each in choices.pop("meta")]
        wanted = {each.tick for some in choices.values() for each in some}
        frames = {
            tick: frame
            for tick, frame in enumerate(run.frames() if wanted else ())
            if tick in wanted
        }
        for name, some in choices.items():
            rows[name] += [(each.action, each.features, frames[each.tick]) for each in some]
    for name, examples in rows.items():
        if examples:
            settings = (
                training.settings.meta_cloning
                if name == "meta"
                else training.settings.frame_cloning
            )
            settings = replace(
                settings, steps=min(settings.steps, len(examples), training.plan.steps // 100)
            )
            history = clone(
                training.networks[name], Examples(*map(np.array, zip(*examples))), settings
            )
            for step, figures in enumerate(history):
                training.logbook.figures(f"clone/{name}", figures, step)


def train_chop(training: "Training") -> None:
    settings = training.settings
    with _worlds(training) as backend:
        chop = (
            _student(training, backend, "chop")
            if _taught(training)
            else PPO(
                training.networks["chop"],
                settings.chop_ppo,
                training.cluster,
                dense_score({"log": 1}),
            )
        )
        training.play(
            backend, partial(hierarchy.woodcutter, chop, settings.chop_episode), chop=chop
        )


def train_mine(training: "Training") -> None:
    if not _taught(training):
        return train_meta(training)
    with _worlds(training) as backend:
        meta, mine = _student(training, backend, "meta"), _student(training, backend, "mine")
        chop = _policy(training, "chop")
        training.play(backend, partial(hierarchy.hierarchy, meta, chop, mine), meta=meta, mine=mine)


def train_meta(training: "Training") -> None:
    networks = training.networks
    meta = PPO(
        networks["meta"],
        training.settings.meta_ppo,
        training.cluster,
        final_features=hierarchy.player_features,
    )
    chop, mine = _policy(training, "chop"), _policy(training, "mine")
    with _worlds(training) as backend:
        training.play(backend, partial(hierarchy.hierarchy, meta, chop, mine), meta=meta)


def stages(settings: Settings) -> list[Stage]:
    return [
        Stage("clone", 0, clone_demonstrations),
        Stage("chop", 0.17, train_chop),
        Stage("mine", 0.78, train_mine),
        Stage("meta", 0.05, train_meta),
    ]


RECIPE = Recipe(Settings(), networks, program, stages)
