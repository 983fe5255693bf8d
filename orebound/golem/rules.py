"""The eight actions, the percepts and the rewards."""

from typing import NamedTuple

from orebound.golem.grid import DIRECTIONS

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
