"""One attempt at a map: the eight actions, the percepts and the rewards."""

from typing import NamedTuple

from orebound.golem.grid import DIRECTIONS, TileGrid
from orebound.golem.maps import Map

ACTIONS = "lfrbLFRB"  # a move in each of the DIRECTIONS, then a swing in each
WAYS = ("left", "forward", "right", "back")
SWING = len(DIRECTIONS)  # added to a direction
MAX_STEPS = 150

# What can be learned about a tile, as bits.
MARKS = ("seen", "stench", "breeze", "glitter", "swung", "killed", "fell", "mauled")
SEEN, STENCH, BREEZE, GLITTER, SWUNG, KILLED, FELL, MAULED = (1 << bit for bit in range(len(MARKS)))
FATAL = FELL | MAULED


class Rewards(NamedTuple):
    """A move that ends nothing pays the first three together. The others each stand alone."""

    step: int = -2
    new_tile: int = 3
    warning: int = -200  # for entering a tile with a breeze or a stench
    miss_unknown: int = -20
    miss_known: int = -20  # at a tile that was entered or swung at before
    kill: int = 150
    death: int = -10_000
    gold: int = 10_000


REWARDS = {
    "writeup": Rewards(),
    "code": Rewards(warning=0, miss_unknown=-17, miss_known=-100, kill=250, gold=1000),
}


class Percepts(NamedTuple):
    """All that the player is told after an action."""

    tile: int
    marks: int
    swing_due: bool = False
    swung_at: int = 0  # a tile, if `swing_marks` is not 0
    swing_marks: int = 0


class Attempt:
    """With `free_swings` a stench forces nothing, and a swing shows its target's percepts."""

    def __init__(
        self,
        chart: Map,
        rewards: Rewards = REWARDS["writeup"],
        free_swings: bool = False,
        max_steps: int = MAX_STEPS,
    ) -> None:
        self.map, self.grid, self.rewards = chart, chart.grid, rewards
        self.free_swings, self.max_steps = free_swings, max_steps
        self.monsters = set(chart.monsters)  # the living
        self.visited, self.swung = {chart.start}, set[int]()
        self.tile, self.trail, self.steps = chart.start, [chart.start], 0
        self.result = ""  # in the end "gold", "fell", "mauled" or "timeout"
        self.events: list[str] = []  # the rewards that the last action earned, by name
        self.percepts = self._arrival()

    def step(self, action: int) -> int:
        """Play an action, and return its reward. While a swing is due, a move is a swing too."""
        target = self.grid.ways[self.tile][action % SWING]
        self.steps += 1
        if target is None:  # the edge: a step is lost
            self.percepts = self.percepts._replace(swung_at=0, swing_marks=0)
            self.events = ["step"]
        elif action >= SWING or self.percepts.swing_due:
            self.events = [self._swing(target)]
        else:
            self.events = self._move(target)
        if self.steps >= self.max_steps and not self.result:
            self.result = "timeout"
        if self.result:
            self.events = ["gold" if self.result == "gold" else "death"]
        return sum(getattr(self.rewards, event) for event in self.events)

    def sense(self, tile: int) -> int:
        around = self.grid.neighbours[tile]
        return (
            SEEN
            | (0 if self.monsters.isdisjoint(around) else STENCH)
            | (0 if self.map.pits.isdisjoint(around) else BREEZE)
            | (GLITTER if tile == self.map.gold else 0)
        )

    def _move(self, target: int) -> list[str]:
        events = ["step"] if target in self.visited else ["step", "new_tile"]
        self.tile = target
        self.visited.add(target)
        self.trail.append(target)
        if target in self.map.pits or target in self.monsters:
            self.result, mark = ("fell", FELL) if target in self.map.pits else ("mauled", MAULED)
            self.percepts = Percepts(target, mark)
        else:
            self.result = "gold" if target == self.map.gold else ""
            self.percepts = self._arrival()
        return [*events, "warning"] if self.percepts.marks & (STENCH | BREEZE) else events

    def _arrival(self) -> Percepts:
        marks = self.sense(self.tile)
        return Percepts(self.tile, marks, bool(marks & STENCH) and not self.free_swings)

    def _swing(self, target: int) -> str:
        killed, known = target in self.monsters, target in self.visited or target in self.swung
        self.monsters.discard(target)
        self.swung.add(target)
        marks = SWUNG | killed * KILLED | (self.sense(target) if self.free_swings else 0)
        self.percepts = Percepts(self.tile, self.sense(self.tile), False, target, marks)
        return "kill" if killed else "miss_known" if known else "miss_unknown"


def allowed_actions(grid: TileGrid, percepts: Percepts) -> list[int]:
    """None leads over the edge, and none is a move while a swing is due."""
    ways = [way for way, tile in enumerate(grid.ways[percepts.tile]) if tile is not None]
    return ([] if percepts.swing_due else ways) + [SWING + way for way in ways]
