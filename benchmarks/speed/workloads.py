"""What the simulator is timed on."""

from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Any

import gymnasium
import numpy as np
import torch

from benchmarks.speed.timing import WARM_UP_SEED, Workload
from orebound.agents import load_agent
from orebound.backend import Indices, Outcome
from orebound.backends import open_backend
from orebound.game.vocabulary import KEYS
from orebound.macro import Macro
from orebound.sim.backend import Simulator
from orebound.tasks.files import load_task
from orebound.wrappers import craftrl
from orebound.wrappers.player import Player
from orebound.wrappers.programs import ObservationBatch, Policy, Steps, choose_macros
from orebound.wrappers.runner import Runner

FOREST, DIAMOND = "orebound/Treechop-v0", "orebound/ObtainDiamond-v0"
BOUT = 250  # steps between resets: too few to drown in
BATCH = 16
EPISODES = 8  # that are replayed


def wandering(worlds: int) -> list[dict[str, np.ndarray]]:
    """A bout of actions. Uniform ones would stare at the sky or the ground, which is cheap."""
    random = np.random.default_rng(0)
    chances = dict.fromkeys(KEYS, 0.05) | {"forward": 0.8, "jump": 0.3, "attack": 0.5}
    nods = np.diff(15 - 25 * np.cos(np.arange(BOUT + 1) / 8), prepend=0)
    return [
        {key: (random.random(worlds) < chance).astype(np.int64) for key, chance in chances.items()}
        | {"camera": np.float32([(nod, turn) for turn in random.normal(0, 5, worlds)])}
        for nod in nods[:BOUT]
    ]


def stepping(env: Any, actions: list[Any], worlds: int, options: dict | None = None) -> Workload:
    def bout(length: int) -> int:
        for action in actions[:length]:
            env.step(action)
        return length * worlds

    def prepare(seed: int) -> Callable[[], int]:
        env.reset(seed=seed, options=options)
        return partial(bout, 10 if seed == WARM_UP_SEED else BOUT)

    return prepare


def batched(
    name: str, worlds: int, options: dict | None = None, threads: int = 1, **more: Any
) -> Workload:
    env = gymnasium.make_vec(name, worlds, threads=threads, **more)
    return stepping(env, wandering(worlds), worlds, options)


def single() -> Workload:
    actions = [{key: batch[0] for key, batch in action.items()} for action in wandering(1)]
    return stepping(gymnasium.make(FOREST), actions, 1)


class RandomChooser(Policy):
    sees = True

    def __init__(self) -> None:
        self._random = np.random.default_rng(0)

    def __call__(self, observations: ObservationBatch) -> list[int]:
        return self._random.integers(len(craftrl.MACROS), size=len(observations.players)).tolist()


def macro_runner(threads: int, worlds: int = BATCH, repeats: int = 1) -> Runner:
    """Episodes of 500 random macros, each played `repeats` times, with a frame for each choice."""
    backend = open_backend(load_task("ObtainDiamondDense"), worlds, "sim", threads)
    macros = [np.tile(each, (repeats, 1)) for each in craftrl.MACROS]
    chooser = RandomChooser()

    def program(_: Player) -> Steps:
        yield craftrl.LOOK_DOWN
        yield from choose_macros(chooser, macros, 500)

    return Runner(backend, program, count())


def play(runner: Runner, ticks: int) -> int:
    for _ in runner.play(ticks):
        pass
    return ticks


def macro_ticks(threads: int, worlds: int = BATCH) -> Workload:
    """The warm-up lasts about an episode, so that the resets timed are no more than their share."""
    runner = macro_runner(threads, worlds)
    return lambda seed: partial(play, runner, 6250 * worlds if seed == WARM_UP_SEED else 25_000)


class _Recorder(Simulator):
    def __init__(self) -> None:
        super().__init__(load_task("ObtainDiamond"), EPISODES, 1)
        self.played: list[list[Macro]] = [[] for _ in range(EPISODES)]

    def run(self, worlds: Indices, macros: Any) -> Outcome:
        outcome = super().run(worlds, macros)
        for world, macro, ticks in zip(worlds, macros, outcome.ticks):
            self.played[world].append(macro[:ticks])
        return outcome


def diamond_episodes() -> list[Macro]:
    """Every tick that the shipped agent plays on the seeds from 0."""
    torch.manual_seed(0)
    recorder = _Recorder()
    list(Runner(recorder, load_agent().program(), range(EPISODES)).play())
    return list(map(np.concatenate, recorder.played))


def replaying(episodes: list[Macro]) -> Workload:
    """Side by side, each to its end, with a frame for every tick. Resets count."""
    backend = Simulator(load_task("ObtainDiamond"), len(episodes), 1)

    def replay(length: int) -> int:
        backend.reset(range(len(episodes)), range(len(episodes)))
        for tick in range(length):
            worlds = [n for n, episode in enumerate(episodes) if tick < len(episode)]
            macros = [episodes[n][tick : tick + 1] for n in worlds]
            backend.run(worlds, macros)
            backend.frames(worlds)
        return sum(min(len(episode), length) for episode in episodes)

    return lambda seed: partial(replay, 10 if seed == WARM_UP_SEED else max(map(len, episodes)))
