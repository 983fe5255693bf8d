"""Two frame policies and a meta-controller, over options that reach the diamond.

With ground truth all three learn from teachers by DAgger. Without it, as on the real game, they
are cloned from demonstrations, or taken from another agent, and improved by reward. Either way
the agent itself never sees it.
"""

import math
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Any

import numpy as np
from pydantic import Field
from torch import nn

from orebound.agents.algorithms.cloning import CloningSettings, Examples, clone, relabelled
from orebound.agents.algorithms.dagger import Dagger, DaggerSettings, ReplaySettings
from orebound.agents.algorithms.decisive import DecisivePolicy
from orebound.agents.algorithms.policies import Learner, NetworkPolicy
from orebound.agents.algorithms.ppo import PPO, PPOSettings
from orebound.agents.algorithms.trial import Trial, is_incumbents
from orebound.agents.networks.layers import ActorCritic, mlp
from orebound.agents.networks.pointer import PointerNetwork
from orebound.agents.networks.spotter import Spotter
from orebound.agents.recipes import tuning, untaught
from orebound.agents.recipes.recipe import Recipe, Stage, Training
from orebound.agents.settings import Count, Positive
from orebound.backend import TRAITS, Backend
from orebound.data_processing import labelling
from orebound.wrappers.diamond import groping, hierarchy, moves, situation, woodcutting
from orebound.wrappers.diamond.hierarchy import OPTIONS, UNTAUGHT_OPTIONS
from orebound.wrappers.diamond.pointing import CELL_CLASSES, CELLS, HEADINGS
from orebound.wrappers.disturbances.settings import mild_mixture
from orebound.wrappers.options import Option, option_names
from orebound.wrappers.player import Player
from orebound.wrappers.programs import Policy, Program, Steps
from orebound.wrappers.rewards import logs_gained

Share = Annotated[float, Field(ge=0, le=0.4)]
CHOP_SHARE = 0.14
CHOP_DAGGER = DaggerSettings(
    replays=6, memory=50_000, minibatch=128, learning_rate=5e-3, muon=True, unbiasing=0.3,
)  # fmt: skip
MINE_DAGGER = DaggerSettings(
    replays=3.5, memory=130_000, minibatch=192, learning_rate=5e-3, guidance=0.6, muon=True,
    unbiasing=0.6, keep_surprises=False, sight_weight=1.5, cells_named=48,
)  # fmt: skip
META_DAGGER = DaggerSettings(replays=25, memory=20_000, minibatch=256, learning_rate=3e-3)
META_CLONING = CloningSettings(steps=800, batch=256, weight_decay=0.3)
FRAME_CLONING = CloningSettings(steps=1500, batch=128, learning_rate=5e-3, muon=True)
MINE_HINDSIGHT = ReplaySettings(
    replays=12, memory=60_000, minibatch=64, learning_rate=7e-3, unbiasing=0.5,
)  # fmt: skip
MINE_TUNING = ReplaySettings(replays=4, memory=30_000, learning_rate=1e-3, unbiasing=0.5)
CHOP_PPO = PPOSettings(
    decisions=2048, epochs=3, learning_rate=5e-4, anneal=True, gamma=0.995, gamma_per_tick=True,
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
    """With teachers, vary the simulator's textures, colours, gamma and field of view."""
    disturbances: bool = True
    """With varied looks, also draw mild faults of the picture and the controls for each episode."""
    worlds: Count = 48
    """The most worlds played at once, by all ranks together."""
    width: Count = 48
    """Channels of a new mine policy. The chop policy has two thirds as many."""
    depth: Count = 1
    """Its residual layers. The chop policy has one fewer."""
    chop_episode: Count = 1500
    """Ticks after which an episode of the chop policy alone starts again."""
    practice_share: Share = 0.08
    """Of the budget, for the stage in which PPO finishes the chop policy."""
    meta_share: Share = 0.0
    """Of the budget, for a last stage of PPO on the meta-controller. It has shown no gain."""
    chop_sharpness: Positive = 4.0
    """The power to which a policy raises its probabilities before it picks."""
    mine_sharpness: Positive = 5.0
    """The same, of the mine policy."""
    meta_sharpness: Positive = 3.0
    """The same, of the meta-controller."""
    eagerness: Positive = 1.2
    """Multiplies the odds of mining what may be ore: a miss costs more than a mistake."""
    caution: Positive = 0.8
    """Multiplies the odds of walling off what may be a danger."""
    chop_dagger: DaggerSettings = CHOP_DAGGER
    mine_dagger: DaggerSettings = MINE_DAGGER
    meta_dagger: DaggerSettings = META_DAGGER
    mine_hindsight: ReplaySettings = MINE_HINDSIGHT
    mine_tuning: ReplaySettings = MINE_TUNING
    meta_cloning: CloningSettings = META_CLONING
    frame_cloning: CloningSettings = FRAME_CLONING
    chop_ppo: PPOSettings = CHOP_PPO
    meta_ppo: PPOSettings = META_PPO


def networks(settings: Settings, options: Sequence[Option] = OPTIONS) -> dict[str, nn.Module]:
    chop_others = len(woodcutting.MACROS) - CELLS - 2 * HEADINGS
    mine_others = moves.ACTIONS - CELLS
    width, depth = settings.width, settings.depth
    return {
        "meta": ActorCritic(mlp(hierarchy.FEATURES, 128, 128), 128, len(options)),
        "chop": PointerNetwork(
            woodcutting.FEATURES, 2, chop_others, CELL_CLASSES, math.ceil(width / 1.5), depth - 1
        ),
        "mine": Spotter(moves.ACTIONS, situation.WANTS, groping.SHY)
        if untaught.gropes(options)
        else PointerNetwork(
            situation.FEATURES, 0, mine_others, CELL_CLASSES, width, depth, situation.WANTS
        ),
    }


def program(
    networks: nn.ModuleDict, settings: Settings, options: Sequence[Option] = OPTIONS
) -> Program:
    return partial(hierarchy.hierarchy, policies(networks, settings), options=options)


def policies(networks: nn.ModuleDict, settings: Settings) -> dict[str, NetworkPolicy]:
    caution = settings.caution * (groping.ALARM if isinstance(networks["mine"], Spotter) else 1)
    groups = {range(CELLS): settings.eagerness, moves.WALL_OFFS: caution}
    groups[range(moves.CORRECT_YAW, moves.ACTIONS)] = 0.4  # it seldom needs to
    return {name: NetworkPolicy(network) for name, network in networks.items()} | {
        "meta": DecisivePolicy(networks["meta"], settings.meta_sharpness),
        "chop": DecisivePolicy(networks["chop"], settings.chop_sharpness, {range(CELLS): 1}),
        "mine": DecisivePolicy(networks["mine"], settings.mine_sharpness, groups),
    }


def has_teachers(settings: Settings, backend: str) -> bool:
    return settings.ground_truth and TRAITS[backend].has_ground_truth


def _taught(training: Training) -> bool:
    return has_teachers(training.settings, training.backend)


def _program(training: Training, networks: nn.ModuleDict, **players: Policy) -> Program:
    players = policies(networks, training.settings) | players
    return partial(hierarchy.hierarchy, players, options=training.options)


def _worlds(training: Training, share: float, episode_ticks: int) -> closing[Backend]:
    """Few enough for each to finish some episodes: else only those that end early would count."""
    settings, ticks = training.settings, share * training.steps
    count = min(settings.worlds, 1 + int(ticks / episode_ticks / 3))
    looks = settings.random_looks and _taught(training)
    mixture = mild_mixture if looks and settings.disturbances else None
    return training.worlds(count, training.task.changed({"world.random_looks": looks}), mixture)


def _student(training: Training, backend: Any, name: str) -> Dagger:
    from orebound.data_processing.teachers.policies import teachers  # loads the simulator

    settings = getattr(training.settings, f"{name}_dagger")
    student = policies(training.networks, training.settings)[name]
    return Dagger(student, teachers(backend, training.options)[name], settings, training.cluster)


def clone_demonstrations(training: Training) -> None:
    if training.init:  # cloning would undo what the agent has learned since
        return
    found = _teachers_runs(training) if _taught(training) else untaught.demonstrated(training)
    for name, examples in found.items():
        settings = getattr(training.settings, "meta_cloning" if name == "meta" else "frame_cloning")
        most = len(examples.actions), training.steps // 100
        if name == "meta":
            stock = OPTIONS if _taught(training) else UNTAUGHT_OPTIONS
            examples = relabelled(examples, option_names(stock), option_names(training.options))
        steps = max(min(settings.steps, *most), 1)  # a short run is quick
        network, vary = training.networks[name], untaught.variation(name, training.seed)
        weights = None if _taught(training) else untaught.class_weights(name, training.options)
        history = clone(network, examples, replace(settings, steps=steps), weights, vary)
        for step, metrics in enumerate(history):
            training.record(f"clone/{name}", metrics, step)


def _teachers_runs(training: Training) -> dict[str, Examples]:
    """The frame policies have the teachers themselves to come."""
    timelines = map(labelling.Timeline, training.demonstrations("diamond"))
    choices = [choice for each in timelines for choice in labelling.meta_choices(each)]
    _, features, actions = map(np.array, zip(*choices))
    return {"meta": Examples(actions, features)}


def _learning(training: Training) -> nn.ModuleDict:
    """The networks that learn."""
    return tuning.candidates(training) if _tunes(training) else training.networks


def _tunes(training: Training) -> bool:
    return bool(training.init) and not _taught(training)


def _is_skilled(training: Training) -> bool:
    """Whether PPO starts from a chop policy that is more than a clone."""
    return _taught(training) or _tunes(training)


def _chop_ppo(training: Training, anneal: bool) -> PPO:
    settings = replace(training.settings.chop_ppo, anneal=anneal)
    if _is_skilled(training):  # it has more to lose
        settings = replace(settings, learning_rate=0.6 * settings.learning_rate)
    return PPO(_learning(training)["chop"], settings, training.cluster, logs_gained)


def train_chop(training: Training) -> None:
    with _worlds(training, CHOP_SHARE, training.settings.chop_episode) as backend:
        taught = _taught(training)
        chop = _student(training, backend, "chop") if taught else _chop_ppo(training, False)
        _fell_trees(training, backend, chop)


def practise(training: Training) -> None:
    settings = training.settings
    with _worlds(training, settings.practice_share, settings.chop_episode) as backend:
        _fell_trees(training, backend, _chop_ppo(training, anneal=_is_skilled(training)))


def _fell_trees(training: Training, backend: Backend, chop: Learner) -> None:
    program = partial(hierarchy.woodcutter, chop, training.settings.chop_episode)
    training.play(backend, program, chop=chop)


def train_mine(training: Training) -> None:
    play = _teach if _taught(training) else _tune if _tunes(training) else _learn_alone
    with _worlds(training, _mine_share(training.settings), training.task.max_ticks) as backend:
        play(training, backend)


def _teach(training: Training, backend: Any) -> None:
    from orebound.data_processing.teachers.practice import glancing  # loads the simulator

    learners = {name: _student(training, backend, name) for name in ("meta", "mine")}
    program = _program(training, training.networks, **learners)
    training.play(backend, partial(glancing, program, learners["mine"], backend.worlds), **learners)


def _learn_alone(training: Training, backend: Backend) -> None:
    bold = policies(training.networks, replace(training.settings, mine_sharpness=2))["mine"]
    learners = {"chop": _chop_ppo(training, True), "mine": untaught.mine_learner(training, bold)}
    training.play(backend, _program(training, training.networks, **learners), **learners)


def _tune(training: Training, backend: Backend) -> None:
    student = policies(tuning.candidates(training), training.settings)["mine"]
    _try_out(training, backend, "meta", mine=untaught.mine_learner(training, student))


def _try_out(training: Training, backend: Backend, shared: str, **learners: Learner) -> None:
    """The agent and its copy take turns. `shared` names a policy that the copy has not changed."""
    trial = Trial(policies(training.networks, training.settings)[shared], training.cluster)
    incumbent = _program(training, training.networks, **{shared: trial})
    candidate = _program(training, tuning.candidates(training), **{shared: trial}, **learners)

    def program(player: Player) -> Steps:
        return (incumbent if is_incumbents(player) else candidate)(player)

    training.play(backend, program, **learners, trial=trial)
    tuning.conclude(training, trial)


def train_meta(training: Training) -> None:
    network, settings = _learning(training)["meta"], training.settings
    meta = PPO(
        network, settings.meta_ppo, training.cluster, final_features=hierarchy.player_features
    )
    with _worlds(training, settings.meta_share, training.task.max_ticks) as backend:
        if _tunes(training):
            _try_out(training, backend, "chop", meta=meta)
        else:
            training.play(backend, _program(training, training.networks, meta=meta), meta=meta)


def _mine_share(settings: Settings) -> float:
    return 1 - CHOP_SHARE - settings.practice_share - settings.meta_share


def stages(settings: Settings) -> list[Stage]:
    playing = (
        Stage("chop", CHOP_SHARE, train_chop),
        Stage("practice", settings.practice_share, practise),
        Stage("mine", _mine_share(settings), train_mine),
        Stage("meta", settings.meta_share, train_meta),
    )
    return [Stage("clone", 0, clone_demonstrations), *(each for each in playing if each.share)]


def is_as_shipped(settings: Settings) -> bool:
    """Whoever asks for no teachers, or for other sizes, cannot mean the shipped agent."""
    sizes = settings.width, settings.depth
    return settings.ground_truth and sizes == (Settings.width, Settings.depth)


RECIPE = Recipe(
    Settings(),
    networks,
    program,
    stages,
    teachers=has_teachers,
    options=OPTIONS,
    untaught_options=UNTAUGHT_OPTIONS,
    tunes_shipped=is_as_shipped,
    play_settings=("chop_sharpness", "mine_sharpness", "meta_sharpness", "eagerness", "caution"),
    former_settings={"practice_share": 0.0, "meta_share": 0.03},
)
