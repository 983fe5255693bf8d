"""A small world built for one test."""

from orebound.data_processing.run import OBTAIN
from orebound.game import creatures, things
from orebound.macro import macro
from orebound.sim.backend import Simulator
from orebound.tasks.files import load_task

FLOOR = ["stone", -20, 0, -20, 20, 9, 20]  # the player stands on it at y 10


class Sandbox:
    def __init__(self, *boxes, floor=True, rules=(), seed=0, **options):
        task = load_task(
            "Sandbox", {"rewards.possess": load_task("diamond").rewards.possess, **dict(rules)}
        )
        self.sim = Simulator(task)
        options = {"position": (0.5, 10, 0.5), "boxes": [FLOOR] * floor + list(boxes), **options}
        self.last = self.sim.reset_with([0], [seed], [options])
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
        return int(self.sim.chunk_managers[0].blocks(place, place).item())

    @property
    def shown(self):
        return {name: n for name, n in zip(OBTAIN.items, self.last.inventory[0]) if n}

    @property
    def held(self):
        return OBTAIN.held[self.last.held[0]]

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
