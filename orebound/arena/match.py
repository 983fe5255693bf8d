"""One episode's rules: rewards, respawns and endings, all judged from Malmo's observations."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from orebound.arena import commands, moves, observations
from orebound.arena.layout import MOBS, Layout
from orebound.arena.scatter import Site
from orebound.arena.senses import FULL_AIR, Senses
from orebound.backend import Ending
from orebound.game import creatures
from orebound.macro import Macro, macro

if TYPE_CHECKING:
    from orebound.arena.description import Arena

NO_TICKS = macro(0)
SUMMON_TICKS = 5  # the real game shows a summoned mob within this time
_TOUCH = 0.01
_HALF_WIDTH = float(creatures.WIDTH[creatures.PLAYER]) / 2
_HEIGHT = float(creatures.HEIGHT[creatures.PLAYER])


class Match:
    senses: Senses  # as of the latest tick

    def __init__(self, arena: "Arena", seed: int) -> None:
        self.arena = arena
        self.rng = np.random.default_rng([seed, 1])  # not the stream that the agent has
        self.steps = self.ticks = 0
        self.ending, self.won = Ending.RUNNING, False
        self.tally: dict[str, float] = defaultdict(float)  # how often each thing happened
        self.owed = 0.0  # reward that the backend has yet to report
        self.orders: list[commands.Command] = [
            commands.GameRule(commands.FEEDBACK, False),
            commands.GameRule(commands.REGENERATION, arena.world.regeneration),
            commands.Difficulty(arena.world.difficulty),
            *map(commands.Wear, dict.fromkeys(arena.player.armour)),
        ]
        self.body = moves.Body(self)
        self.layout = self.lay_out()
        self._touched: set[tuple[int, int, int]] = set()
        self._next_summons = SUMMON_TICKS
        self._gasping = False

    def lay_out(self) -> Layout:
        self._site = Site(self.arena, self.rng)
        return self._site.lay_out()

    def step(self, action: Any) -> Iterator[Macro]:
        """The macros of one action. Each must be played before the next is asked for."""
        return self.count_step(self.perform(action))

    def count_step(self, macros: Iterable[Macro]) -> Iterator[Macro]:
        """Plays these macros as one step."""
        self.steps += 1
        self.note("steps", self.arena.rewards.step)
        yield from macros
        if self.steps >= self.arena.endings.steps and not self.ending:
            self._close(Ending.TRUNCATED)
        if self.ending or self.owed:
            yield NO_TICKS  # for the backend to report it

    def perform(self, action: Any) -> Iterator[Macro]:
        return self.body.perform(action)

    def mask(self) -> NDArray[np.bool_]:
        """Which actions are allowed. One that is not plays as a wait."""
        return self.body.mask()

    def observe(self) -> dict[str, np.ndarray]:
        """What the task file shows the agent, but for the frame."""
        return observations.observe(self.arena, self.senses)

    def features(self) -> NDArray[np.float32]:
        """The same as one vector, scaled for a network."""
        return observations.encode(self.arena, self.observe())

    @property
    def short_of_air(self) -> bool:
        return self.senses.stats.air <= self.arena.actions.air_threshold * FULL_AIR

    def order(self, command: commands.Command) -> None:
        """It is carried out before the next tick."""
        self.orders.append(command)

    def pay(self, reward: float) -> None:
        self.owed += reward

    def note(self, event: str, reward: float, times: float = 1) -> None:
        self.tally[event] += times
        self.owed += reward * times

    def end(self, won: bool = False) -> None:
        if not self.ending:
            self.won = won
            self.pay(self.arena.rewards.win * won)
            self._close(Ending.TERMINATED)

    def begin(self, senses: Senses) -> None:
        self.senses = senses

    def witness(self, senses: Senses, ticks: int, ending: int) -> None:
        """Judges what happened in the ticks that the backend has just played."""
        before, self.senses = self.senses, senses
        self.ticks += ticks
        if self.ending:
            return
        self._judge_body(before)
        if self.arena.collectable:
            self._judge_items(before)
        if self.arena.touchable:
            self._judge_touches()
        if self.arena.mobs:
            self._judge_mobs(before)
        if ending == Ending.TERMINATED:
            self.note("deaths", self.arena.rewards.death)
            if senses.stats.air <= 0:
                self.note("drowned", 0)
        if ending and not self.ending:
            self._close(Ending(ending))

    def _close(self, ending: Ending) -> None:
        self.ending = ending
        if not any(name in self.tally for name in self.arena.collectable.values()):
            self.pay(self.arena.rewards.empty_handed)

    def _judge_body(self, before: Senses) -> None:
        old, new = before.stats, self.senses.stats
        if new.life < old.life:
            self.note("health_lost", self.arena.rewards.health_lost, old.life - new.life)
        # Drowning sets the air back to 0, which is no breath.
        if self._gasping and new.air > max(old.air, 0):
            self.note("breaths", self.arena.rewards.breath)
        self._gasping = new.air < FULL_AIR and self.short_of_air

    def _judge_items(self, before: Senses) -> None:
        arena = self.arena
        for thing, name in arena.collectable.items():
            if (gained := self.senses.inventory.item(thing) - before.inventory.item(thing)) <= 0:
                continue
            self.note(name, arena.rewards.items.get(name, 0), gained)
            if boon := arena.effects.get(name):
                for effect, amount in zip(commands.EFFECTS, (boon.air_seconds, boon.food)):
                    if amount:
                        self.order(commands.Effect(effect, amount * gained))
        wanted = arena.endings.collect
        if wanted and all(self.tally.get(name, 0) >= count for name, count in wanted.items()):
            self.end(won=True)

    def _judge_touches(self) -> None:
        """Each block counts once, as in Malmo."""
        stats, (low_x, low_y, low_z) = self.senses.stats, self.arena.grid.low
        feet_x, feet_y, feet_z = math.floor(stats.x), math.floor(stats.y), math.floor(stats.z)
        for x, y, z in product(
            _cells(stats.x - _HALF_WIDTH, stats.x + _HALF_WIDTH),
            _cells(stats.y, stats.y + _HEIGHT),
            _cells(stats.z - _HALF_WIDTH, stats.z + _HALF_WIDTH),
        ):
            place = y - feet_y - low_y, z - feet_z - low_z, x - feet_x - low_x
            name = self.arena.touchable.get(self.senses.blocks.item(place))
            if name and (x, y, z) not in self._touched:
                self._touched.add((x, y, z))
                self.note("touches", self.arena.rewards.touch.get(name, 0))
                if name in self.arena.endings.touch:
                    self.end(won=True)

    def _judge_mobs(self, before: Senses) -> None:
        arena, old, new = self.arena, before.stats, self.senses.stats
        if new.damage_dealt > old.damage_dealt:
            self.note("hits", arena.rewards.hit)
        if new.mob_kills > old.mob_kills:
            self.note("kills", arena.rewards.kill, new.mob_kills - old.mob_kills)
            if self.tally["kills"] >= (arena.endings.kills or math.inf):
                self.end(won=True)
        if len(self.senses.mobs) < len(self.layout.summoned) and self.ticks >= self._next_summons:
            self._respawn()

    def _respawn(self) -> None:
        for name, group in self.arena.mobs.items():
            kinds = [MOBS[kind] for kind in group.kinds]
            living = sum(mob.kind in kinds for mob in self.senses.mobs)
            for _ in range(group.count - living if group.respawn else 0):
                kind, spot = self._site.new_mob(name)
                self.order(commands.Summon(kind, *spot))
                self._next_summons = self.ticks + SUMMON_TICKS


def _cells(low: float, high: float) -> range:
    return range(math.floor(low - _TOUCH), math.floor(high + _TOUCH) + 1)
