"""Glances, which show the mine policy more in training than its own work would.

At work it only sees straight along its way, and meets a diamond or a pit about once an episode.
So now and then it looks aside, or at props, and is asked. It does not act on that answer.
"""

import numpy as np

from orebound.data_processing.teachers.props import Props
from orebound.macro import Macro, chain, macro
from orebound.wrappers.diamond import situation
from orebound.wrappers.diamond.memory import Memory
from orebound.wrappers.diamond.moves import STEP
from orebound.wrappers.diamond.pointing import CELLS
from orebound.wrappers.player import Player
from orebound.wrappers.programs import Ask, Features, Policy, Program, Steps, relayed

# The chance of each kind of glance, after a decision that it may follow.
AT_ORE, AT_STATIONS, AT_PIT, AT_CAVE, AT_VEIN, ASKEW, AROUND = 0.5, 0.2, 0.1, 0.08, 0.12, 0.08, 0.03
_VEINS = ["iron_ore"] * 7 + ["diamond_ore"] * 5 + ["coal_ore"] * 3 + ["lava"] * 2
_VEINS += ["gold_ore", "redstone_ore", "lapis_ore", "dirt", "granite"]


def glancing(program: Program, miner: Policy, worlds: np.ndarray, player: Player) -> Steps:
    glances = _Glances(miner, Props(worlds, player.world), player)

    def relay(request: Macro | Ask) -> Steps:
        answer = yield request
        if isinstance(request, Ask) and request.policy is miner:
            yield from glances.after(request, answer)
        elif (
            isinstance(request, Ask) and glances.memory.stations and glances.by_chance(AT_STATIONS)
        ):
            yield from glances.round(70)
        return answer

    return relayed(program(player), relay)


class _Glances:
    def __init__(self, miner: Policy, props: Props, player: Player) -> None:
        self.miner, self.props, self.player = miner, props, player
        self.memory, self.rng = player.memory[Memory], player.rng

    def by_chance(self, chance: float) -> bool:
        return bool(self.rng.random() < chance)

    def after(self, ask: Ask, answer: int) -> Steps:
        assert ask.features is not None
        features, uniform = ask.features, self.rng.uniform
        if features[situation.BEARINGS]:
            return
        if answer < CELLS:
            if self.by_chance(AT_ORE):
                yield from self.round(70)
        elif answer == STEP and self.by_chance(AT_PIT):
            radius = uniform(1.6, 3.8)
            middle = uniform(0, 2.5), uniform(-2, 2), uniform(-1, 1) - radius
            self.props.set("lava" if self.by_chance(0.4) else "air", *middle, radius)
            yield from self._glance(features, 0, 0)
        elif features[situation.ASIDE]:
            return
        elif self.by_chance(AT_CAVE):
            radius, side = uniform(1.6, 3.8), uniform(-1.2, 1.2)
            reach = radius + uniform(0.5, 1.5)
            self.props.set(
                "air", reach * np.cos(side), reach * np.sin(side), uniform(-2, 2), radius
            )
            yield from self._glance(features, 0, 0)
        elif self.by_chance(AT_VEIN):
            middle = uniform(0, 2.5), uniform(-1.8, 1.8), uniform(-1, 3)
            self.props.set(self.rng.choice(_VEINS), *middle, uniform(0.8, 1.4))
            if self.by_chance(0.4):  # as in the wider places that people dig
                self.props.set("air", uniform(0, 2), uniform(-1, 1), uniform(1, 2), uniform(1, 2))
                yield from self.round(50)
            else:
                yield from self._glance(self._wanting(features), 0, 0)
        elif self.by_chance(ASKEW):
            lost = situation.changed(features, {situation.BEARINGS: True})
            yield from self._glance(lost, 0, uniform(-45, 45))
        elif self.by_chance(AROUND):
            yield from self.round(180)

    def round(self, degrees: float) -> Steps:
        features = situation.features(self.memory, False, self.player.count, 0)
        features[situation.ASIDE] = self.by_chance(0.3)
        pitch, yaw = self.rng.uniform(-35, 70), self.rng.uniform(-degrees, degrees)
        yield from self._glance(self._wanting(features), pitch - self.memory.pitch, yaw)

    def _wanting(self, features: Features) -> Features:
        wants = map(self.by_chance, (0.8, 0.85, 0.5))
        return situation.changed(features, dict(zip(situation.WANTS, wants)))

    def _glance(self, features: Features, pitch: float, yaw: float) -> Steps:
        keys = {"sneak": not features[situation.STEEP]}
        yield chain(macro(camera=(pitch, yaw), **keys), macro(**keys))  # a frame may be late
        yield Ask(self.miner, features)
        self.props.clear()
        yield chain(macro(camera=(-pitch, -yaw), **keys), macro(**keys))
