"""The simulator's side of an arena: it builds layouts, obeys commands and reports senses."""

import math
from collections.abc import Sequence

import numpy as np

from orebound.arena import commands
from orebound.arena.layout import FULL_FOOD, MOBS, Layout
from orebound.arena.senses import Body, Grid, Ray, Senses, Stats
from orebound.backend import Indices, Outcome
from orebound.game import things
from orebound.macro import macro
from orebound.sim.backend import Simulator
from orebound.sim.opening import set_up
from orebound.sim.rules.arena import clear_cell, read_senses, strew, summon
from orebound.sim.scene import Box, Scene
from orebound.task import Task

_TICKS_A_SECOND = 20


class SimulatedVenue(Simulator):
    def __init__(self, task: Task, num_worlds: int = 1, threads: int | None = None) -> None:
        super().__init__(task, num_worlds, threads)
        self._grid = task.grid or Grid()

    def build(self, worlds: Indices, seeds: Indices, layouts: Sequence[Layout]) -> Outcome:
        for index, seed, layout in zip(self._checked(worlds).tolist(), seeds, layouts, strict=True):
            land = self.lands[index]
            boxes = list(map(Box._make, layout.boxes.tolist()))
            scene = Scene(boxes, layout.position, layout.yaw, layout.pitch)
            set_up(self.worlds, index, land, self._terrain, self.task, int(seed) % 2**63, scene)
            strew(self.worlds, index, np.array(layout.items, np.int64).reshape(-1, 4))
            for kind, x, y, z in layout.summoned:
                summon(self.worlds, index, kind, float(x), float(y), float(z), False)
            if layout.food < FULL_FOOD:
                hunger = self.worlds["hunger"]
                hunger["food"][index], hunger["saturation"][index] = layout.food, 0
        return self.run(worlds, [macro(0)] * len(layouts))

    def command(self, world: int, orders: Sequence[commands.Command]) -> None:
        [index] = self._checked([world]).tolist()
        for order in orders:
            self._obey(index, order)

    def sense(self, worlds: Indices) -> list[Senses]:
        indices = self._checked(worlds)
        count = len(indices)
        stats, rays = np.empty((count, len(Stats._fields))), np.zeros((count, len(Ray._fields)))
        blocks = np.empty((count, *self._grid.shape), np.uint8)
        inventories = np.zeros((count, len(things.THINGS)), np.int64)
        bodies = np.empty((self.worlds["entity_count"][indices].sum(), len(Body._fields)))
        ends = np.empty((count, 2), np.int64)
        read_senses(
            self.worlds, indices, self._grid.low, stats, rays, blocks, inventories, bodies, ends
        )
        sensed, start = [], 0
        for numbers, ray, (middle, end), grid, inventory in zip(
            stats.tolist(), rays.tolist(), ends.tolist(), blocks, inventories
        ):
            mobs = list(map(Body._make, bodies[start:middle].tolist()))
            items = bodies[middle:end]
            sensed.append(Senses(Stats(*numbers), Ray(*ray), mobs, items, grid, inventory))
            start = end
        return sensed

    def _obey(self, index: int, order: commands.Command) -> None:
        world = self.worlds[index]
        match order:
            case commands.Teleport():
                player = world["player"]
                for name, value in order._asdict().items():
                    player[name] = value
                player["vx"] = player["vy"] = player["vz"] = player["fallen"] = 0
            case commands.Summon(mob, x, y, z, still):
                summon(self.worlds, index, MOBS[mob], float(x), float(y), float(z), still)
            case commands.Remove():
                clear_cell(self.worlds, index, *(float(math.floor(part)) for part in order))
            case commands.Wear(item):
                piece = things.THINGS[things.BY_NAME[item]]
                world["gear"]["armour"] += piece.armour
                world["gear"]["toughness"] += piece.toughness
            case commands.Effect("water_breathing", seconds):
                player = world["player"]
                player["gills"] = max(player["gills"], seconds * _TICKS_A_SECOND)
            case commands.Effect("saturation", points):
                hunger = world["hunger"]
                hunger["food"] = min(hunger["food"] + points, FULL_FOOD)
                hunger["saturation"] = min(hunger["saturation"] + 2 * points, hunger["food"])
            case commands.Difficulty(level):
                world["rules"]["easiness"] = commands.DIFFICULTIES.index(level)
            case commands.GameRule(commands.REGENERATION, on):
                world["rules"]["no_regeneration"] = not on
