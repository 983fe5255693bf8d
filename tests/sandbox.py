"""A small world built for one test."""

from dataclasses import replace

from orebound.game import creatures, things
from orebound.game.vocabulary import HELD_TYPES, INVENTORY_ITEMS, MILESTONE_REWARDS
from orebound.macro import macro
from orebound.sim.backend import Simulator
from orebound.sim.scene import Scene
from orebound.task import TASKS

FLOOR = ["stone", -20, 0, -20, 20, 9, 20]  # the player stands on it at y 10


class Sandbox:
    def __init__(self, *boxes, floor=True, rules=(), seed=0, **options):
        task = replace(TASKS["Sandbox"], **{"rewards": MILESTONE_REWARDS, **dict(rules)})
        self.sim = Simulator(task)
        options = {"position": (0.5, 10, 0.5), "boxes": [FLOOR] * floor + list(boxes), **options}
        self.last = self.sim.reset([0], [seed], Scene.from_options(options))
        self.world = self.sim.worlds[0]
        self.player = self.world["player"]
        self.reward = 0

    def do(self, ticks=1, **action):
        self.last = self.sim.run([0], [macro(ticks, **action)])
        self.reward += self.last.reward[0]
        return self

    def ticks_until(self, condition, limit, **action):
        return next((n for n in range(1, limit + 1) if condition(self.do(**action))), None)

    def block(self, *place):
        return self.sim.blocks(0, place, place).item()

    def block_id(self, *place):
        return int(self.sim.lands[0].blocks(place, place).item())

    @property
    def shown(self):
        return {name: n for name, n in zip(INVENTORY_ITEMS, self.last.inventory[0]) if n}

    @property
    def held(self):
        return HELD_TYPES[self.last.held[0]]

    @property
    def owned(self):
        owned = {}
        for thing, amount, _ in self.world["stacks"].tolist():
            if amount:
                name = things.THINGS[thing].name
                owned[name] = owned.get(name, 0) + amount
        return owned

    def entities(self, name):
        existing = self.world["entities"][: self.world["entity_count"]]
        return existing[existing["kind"] == creatures.BY_NAME[name]]


def block(name, x, y, z):
    return [name, x, y, z, x, y, z]
