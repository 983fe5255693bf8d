"""What lies behind each cell of the frame."""

import math

import numpy as np
from numpy.typing import NDArray

from orebound.compiled import compiled
from orebound.game import things
from orebound.sim.rules.aim import Hit, eye_of, first_block, gaze
from orebound.sim.world.cells import block_at
from orebound.sim.world.state import World

NEVER = -30.0  # the score of an action that a teacher would not take

# The kinds of thing that a student also learns to name, which teaches it to see much sooner.
# The rarer kinds come later, and get more of the student's attention.
_KINDS = (
    things.NAMES == "air",
    things.IS_LEAVES,
    things.IS_WATER,
    things.IS_LOG,
    things.IS_LAVA,
    *(name == things.NAMES for name in ("bedrock", "iron_ore", "diamond_ore")),
)
KIND = np.select(_KINDS, range(1, len(_KINDS) + 1), 0)
NEAR, FAR = 1.5, 3.0  # and whether it is nearer than each of these
RANGES = 3


@compiled
def look_along(world: World, turn: NDArray[np.float64], reach: float) -> Hit:
    """The first solid or liquid in the direction that the camera would face after this turn."""
    eye = eye_of(world)
    direction = gaze(world.player.yaw + turn[1], world.player.pitch + turn[0])
    hit = first_block(world, eye, direction, reach, True)
    distance = 0.2
    while distance < hit.distance:
        x = math.floor(eye[0] + direction[0] * distance)
        y = math.floor(eye[1] + direction[1] * distance)
        z = math.floor(eye[2] + direction[2] * distance)
        block = block_at(world, x, y, z)
        if things.SHAPE[block] == things.LIQUID:
            return Hit(int(block), x, y, z, hit.axis, distance)
        distance += 0.3 + distance / 8
    return hit


@compiled
def describe(hit: Hit) -> int:
    return KIND[hit.block] * RANGES + (hit.distance > NEAR) + (hit.distance > FAR)
