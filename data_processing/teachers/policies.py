"""The teachers as policies, and the whole agent played by them."""

from collections.abc import Callable

import numpy as np

from orebound.data_processing.teachers import miner, woodcutter
from orebound.data_processing.teachers.planner import option_odds
from orebound.data_processing.teachers.sight import NEVER
from orebound.sim.backend import Simulator
from orebound.wrappers.diamond import mining, woodcutting
from orebound.wrappers.diamond.hierarchy import OPTION_NAMES, hierarchy
from orebound.wrappers.diamond.pointing import CELLS
from orebound.wrappers.player import Player
from orebound.wrappers.programs import Questions, Steps
from orebound.wrappers.teaching import Advice, Teacher


class FrameTeacher(Teacher):
    """`advise` is a kernel that raises the scores of the actions it would take."""

    def __init__(self, simulator: Simulator, advise: Callable[..., None], actions: int) -> None:
        self.worlds = simulator.worlds
        self._advise, self._actions = advise, actions

    def advise(self, questions: Questions) -> Advice:
        indices = np.array([player.world for player in questions.players])
        scores = np.full((len(indices), self._actions), NEVER, np.float32)
        sights = np.empty((len(indices), CELLS), np.uint8)
        self._advise(self.worlds, indices, questions.features, scores, sights)
        weights = np.exp(scores - scores.max(axis=1, keepdims=True))
        return Advice(weights / weights.sum(axis=1, keepdims=True), sights)


class Planner(Teacher):
    def __init__(self, simulator: Simulator) -> None:
        self.worlds = simulator.worlds

    def advise(self, questions: Questions) -> Advice:
        heights = self.worlds["player"]["y"]
        odds = [option_odds(player, heights[player.world]) for player in questions.players]
        weights = np.array([[each[name] for name in OPTION_NAMES] for each in odds], np.float32)
        return Advice(weights / weights.sum(axis=1, keepdims=True))


def teachers(simulator: Simulator) -> dict[str, Teacher]:
    return {
        "meta": Planner(simulator),
        "chop": FrameTeacher(simulator, woodcutter.advise, len(woodcutting.MACROS)),
        "mine": FrameTeacher(simulator, miner.advise, mining.ACTIONS),
    }


def demonstrate(simulator: Simulator, player: Player) -> Steps:
    """One run in five goes to the end. Recording is slow, and wood needs the most examples."""
    whole = player.rng.random() < 0.2
    meta, chop, mine = teachers(simulator).values()
    steps, answer = hierarchy(meta, chop, mine, player), None
    while whole or not (player.peak("stone_pickaxe") or player.ticks > 4000):
        answer = yield steps.send(answer)
