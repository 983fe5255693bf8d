"""Plays a repertoire: the meta-controller picks a subgoal, and one policy pursues them all."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from orebound.agents.discovery.features import meta_features, option_features
from orebound.agents.discovery.goods import Goods, Levels, rises
from orebound.agents.discovery.primitives import FIRST_TAP, FIRST_TURN, STRIDE_TICKS, STRIDES, TURNS
from orebound.agents.discovery.repertoire import Repertoire, may_start
from orebound.agents.discovery.subgoals import EFFECT_TICKS, MOST_SUBGOALS, NONE
from orebound.backend import Ending
from orebound.tasks.obfuscation import Encoding
from orebound.tasks.task import Task
from orebound.tasks.vectors import Vectors
from orebound.wrappers.diamond.pointing import CELLS, HEADINGS, cell_turns, heading_turns
from orebound.wrappers.player import Player
from orebound.wrappers.programs import Ask, Policy, Steps

_IDLE, _HELD, _FIRST_STRIDE = range(3)  # places among the symbols


@dataclass
class _Memory:
    tilt: float = 0.0  # degrees down from the first view
    last: int = NONE  # primitives
    last_tap: int = NONE
    last_reached: int = NONE  # a subgoal
    last_gain: int = 0  # a tick
    reached: np.ndarray = field(default_factory=lambda: np.zeros(MOST_SUBGOALS))
    successes: int = 0  # of the options
    paid: int = 0


def successes(player: Player) -> float:
    return player.memory[_Memory].successes


def times_paid(player: Player) -> float:
    """Each reward counts as 1, since their sizes may differ a thousandfold."""
    return player.memory[_Memory].paid


class Hierarchy:
    def __init__(self, task: Task, repertoire: Repertoire, policies: Mapping[str, Policy]) -> None:
        self.found, self.names, self.policies = repertoire.arrays(), repertoire.names(), policies
        self.goods = Goods(self.found.origin, self.found.axes)
        self.subgoals = self.found.goods[: len(self.names)].astype(int)  # their goods
        self.encoding = None if task.obfuscated else Encoding(task.vocabulary)

    def play(self, player: Player, patience: float = np.inf) -> Steps:
        """It ends once no subgoal has been reached for `patience` ticks."""
        memory, futile = player.memory[_Memory], np.zeros(MOST_SUBGOALS, bool)
        while player.ticks - memory.last_gain < patience:
            levels, time = self._levels(player), player.ticks / player.task.max_ticks
            choices = may_start(self.found, levels, memory.reached, time)
            choices = next(filter(np.any, (choices & ~futile, choices, self.found.patiences > 0)))
            features = meta_features(levels, memory.last_reached)
            subgoal = yield Ask(self.policies["meta"], features, choices)
            player.option = self.names[subgoal]
            reached = yield from self._pursue(subgoal, levels, player)
            memory.successes += reached
            # To its policy, each pursuit is an episode.
            self.policies["option"].episode_ended(player, Ending.TERMINATED, NotImplemented)
            futile[subgoal] = self.found.tapped[subgoal]
            futile &= not reached and np.array_equal(levels, self._levels(player))

    def _pursue(self, subgoal: int, levels: Levels, player: Player) -> Steps:
        """From these levels. Returns whether the subgoal was reached."""
        found, memory, start = self.found, player.memory[_Memory], player.ticks
        futile: list[int] = []  # taps that did nothing, with nothing done since
        while player.ticks < start + found.patiences[subgoal]:
            waited = player.ticks - memory.last_gain
            told = levels, memory.tilt, memory.last, memory.last_tap, waited
            allowed = found.allowed[subgoal] > 0
            allowed[futile] = False
            primitive = yield Ask(self.policies["option"], option_features(subgoal, *told), allowed)
            before, reward = levels, player.reward
            ticks = self._ticks(primitive, subgoal, memory)
            yield self.encoding.decode_actions(ticks) if self.encoding else ticks
            levels = self._levels(player)
            in_vain = primitive >= FIRST_TAP and np.array_equal(before, levels)
            futile = [*futile, primitive] if in_vain else []
            memory.paid += (paid := player.reward > reward)
            risen = rises(before, levels)
            reached = np.append(risen, paid and not risen.any())[self.subgoals]
            if reached.any():  # also on the way to another
                memory.last_reached, memory.last_gain = int(reached.argmax()), player.ticks
                memory.reached[: len(reached)] += reached
            if reached[subgoal]:
                return True
        return False

    def _ticks(self, primitive: int, subgoal: int, memory: _Memory) -> Vectors:
        """The whole turn is made in the first tick."""
        found, memory.last = self.found, primitive
        if primitive < CELLS:
            down, right = cell_turns(round(memory.tilt))[primitive]
            symbols, tilt = [_HELD] * int(found.hold_ticks[subgoal]), memory.tilt + down
        elif primitive < FIRST_TURN:
            stride, heading = divmod(primitive - CELLS, HEADINGS)
            symbols, right = [_FIRST_STRIDE + stride] * STRIDE_TICKS, heading_turns()[heading]
            tilt = found.tilts[symbols[0]]
        elif primitive < FIRST_TAP:
            down, right = TURNS[primitive - FIRST_TURN]
            symbols, tilt = [_IDLE] * EFFECT_TICKS, memory.tilt + down
        else:
            tap, memory.last_tap = _FIRST_STRIDE + STRIDES + primitive - FIRST_TAP, primitive
            symbols, tilt, right = [_IDLE, tap, *[_IDLE] * EFFECT_TICKS], found.tilts[tap], 0
        ticks, tilt = found.symbols[symbols], float(np.clip(tilt, *found.tilt_range))
        ticks[0] += (tilt - memory.tilt, right) @ found.glides
        memory.tilt = tilt
        return ticks

    def _levels(self, player: Player) -> Levels:
        vector = player.vector
        if self.encoding:
            vector = self.encoding.encode_belongings(player.inventory, np.array(player.held_index))
        return self.goods.levels(vector)
