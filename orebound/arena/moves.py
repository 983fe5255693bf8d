"""From an action to its macros. Those that run to their end watch the senses between macros."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from orebound.arena import tables
from orebound.arena.senses import BLOCK, MOB
from orebound.game import things
from orebound.macro import ATTACK, BACK, FORWARD, JUMP, PITCH, YAW, Macro, macro

if TYPE_CHECKING:
    from orebound.arena.match import Match

TICKS_A_SECOND = 20
TOP_TURN = 180  # degrees a second, for Malmo's `turn 1`
# The (move, turn, jump, attack) among which a learner chooses where actions are continuous.
LATTICE = list(product((-1, 0, 1), (-1, -0.3, 0, 0.3, 1), (-1, 1), (-1, 1)))
_ADVANCE_TICKS, _MINE_TICKS = 20, 400  # then it gives up
_GLIDE, _GLIDE_TICKS = 0.35, 4  # how far a swimmer carries on, and most of how long
_PICKUP_TICKS = 12
_OUT_OF_REACH = 4.0  # between the middles of the player and of the widest mob
_CLOSING_SPEED = 0.6  # the most that a tick brings those two together


@lru_cache(maxsize=4096)
def held(ticks: int, keys: tuple[str, ...] = (), yaw: float = 0, pitch: float = 0) -> Macro:
    """Keys and a turn for each tick. The array is shared."""
    ticks_held = macro(ticks, camera=(pitch, yaw), **dict.fromkeys(keys, 1))
    ticks_held.flags.writeable = False
    return ticks_held


class Body:
    """The player's keys, as an arena's actions work them."""

    def __init__(self, match: "Match") -> None:
        self.swimming = False  # the jump key stays down
        self._match, self._actions = match, match.arena.actions
        self._last_tick = held(1)
        weapon = things.BY_NAME[next(iter(match.arena.player.kit), "air")]
        self._recharge = math.ceil(TICKS_A_SECOND / things.ATTACK_RATE[weapon])
        self._charged_at = self._recharge

    def perform(self, action: Any) -> Iterator[Macro]:
        actions = self._actions
        if actions.delay:  # the game runs on while a slow agent thinks
            yield from self.play(self._last_tick.repeat(actions.delay, axis=0))
        if actions.continuous:
            values = LATTICE[action] if np.ndim(action) == 0 else action
            yield from self.play(self._steered(actions.continuous, *values))
            return
        choice = list(actions.choices.values())[action]
        yield from self._chosen(choice) if self._allows(choice) else self.play(held(actions.ticks))

    def mask(self) -> NDArray[np.bool_]:
        if self._actions.continuous:
            return np.array([jump < 0 or self._match.short_of_air for _, _, jump, _ in LATTICE])
        allowed = np.array([self._allows(choice) for choice in self._actions.choices.values()])
        return allowed if allowed.any() else ~allowed

    def play(self, ticks: Macro) -> Iterator[Macro]:
        if self.swimming:
            ticks = ticks.copy()
            ticks[:, JUMP] = 1
        self._last_tick = ticks[-1:]
        yield from self._swinging(ticks) if self._actions.auto_swing else (ticks,)

    def turn_to(self, yaw: float, pitch: float | None = None) -> Iterator[Macro]:
        stats = self._match.senses.stats
        ticks = macro()
        ticks[0, YAW] = math.remainder(yaw - stats.yaw, 360)
        ticks[0, PITCH] = 0 if pitch is None else pitch - stats.pitch
        yield from self.play(ticks)
        self._last_tick = held(1)

    def advance(self) -> Iterator[Macro]:
        """Moves to the middle of the next cell ahead, or until something is in the way."""
        stats = self._match.senses.stats
        dx, dz = -math.sin(math.radians(stats.yaw)), math.cos(math.radians(stats.yaw))
        goal_x, goal_z = math.floor(stats.x) + 0.5 + dx, math.floor(stats.z) + 0.5 + dz
        left = math.inf
        for _ in range(0, _ADVANCE_TICKS, 2):
            stats = self._match.senses.stats
            earlier, left = left, (goal_x - stats.x) * dx + (goal_z - stats.z) * dz
            if left <= _GLIDE or left == earlier:
                break
            yield from self.play(held(2, ("forward",)))
        yield from self.play(held(_GLIDE_TICKS))

    def mine(self) -> Iterator[Macro]:
        """Digs until the crosshair leaves this block, then waits for the drop."""
        target = self._match.senses.ray
        for _ in range(0, _MINE_TICKS, 4):
            yield from self.play(held(4, ("attack",)))
            ray = self._match.senses.ray
            if ray[:2] != target[:2] or abs(ray.distance - target.distance) > 0.5:
                break
        yield from self.play(held(_PICKUP_TICKS))

    @property
    def recharge_left(self) -> int:
        """Ticks until the weapon may swing by itself again."""
        return max(self._charged_at - self._match.ticks, 0)

    @property
    def can_mine(self) -> bool:
        ray = self._match.senses.ray
        return ray.hit == BLOCK and bool(ray.in_range) and ray.kind in self._match.arena.minable

    def _allows(self, choice: tables.Choice) -> bool:
        if choice.run == "mine" and not self.can_mine:
            return False
        return self._match.short_of_air or not (choice.swim or "jump" in choice.keys)

    def _chosen(self, choice: tables.Choice) -> Iterator[Macro]:
        if choice.swim is not None:
            self.swimming = choice.swim
        if choice.face is not None:
            yield from self.turn_to(choice.face)
        if choice.run:
            yield from self.mine() if choice.run == "mine" else self.advance()
            return
        turn = choice.turn / TICKS_A_SECOND, choice.tilt / TICKS_A_SECOND
        yield from self.play(held(choice.ticks or self._actions.ticks, choice.keys, *turn))

    def _steered(
        self, lengths: tables.Continuous, move: float, turn: float, jump: float, attack: float
    ) -> Macro:
        """MineRL's keys are up or down, so a part of full speed is a part of the ticks."""
        swims, steering = jump > 0 and self._match.short_of_air, self._actions.ticks
        ticks = macro(
            max(steering, lengths.swim_ticks * swims, lengths.attack_ticks * (attack > 0))
        )
        ticks[: round(abs(move) * steering), FORWARD if move > 0 else BACK] = 1
        ticks[:steering, YAW] = turn * TOP_TURN / TICKS_A_SECOND
        ticks[:, JUMP], ticks[:, ATTACK] = swims, attack > 0
        return ticks

    def _swinging(self, ticks: Macro) -> Iterator[Macro]:
        """Strikes whenever the weapon is recharged and a mob is in reach under the crosshair."""
        match = self._match
        while len(ticks):
            ray, wait = match.senses.ray, self.recharge_left
            if not wait and ray.hit == MOB and ray.in_range:
                part = ticks[:1].copy()
                part[0, ATTACK], part[0, YAW], part[0, PITCH] = 1, 0, 0  # a turn would miss
                self._charged_at = match.ticks + self._recharge
            else:
                part = ticks[: max(wait, self._ticks_out_of_reach(), 1)]
            ticks = ticks[len(part) :]
            yield part

    def _ticks_out_of_reach(self) -> int:
        stats, mobs = self._match.senses.stats, self._match.senses.mobs
        gap = min((math.hypot(mob.x - stats.x, mob.z - stats.z) for mob in mobs), default=0)
        return int((gap - _OUT_OF_REACH) / _CLOSING_SPEED)
