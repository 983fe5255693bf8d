"""The sun's course through a day."""

import math

from orebound.compiled import compiled
from orebound.game.constants import DAY_TICKS


@compiled
def sun_angle(time: int) -> float:
    """In radians, 0 at noon."""
    phase = (time / DAY_TICKS - 0.25) % 1.0
    return 2 * math.pi * (2 * phase + (1 - math.cos(math.pi * phase)) / 2) / 3


@compiled
def daylight(time: int) -> float:
    """1 by day, 0 by night."""
    return min(max(2 * math.cos(sun_angle(time)) + 0.5, 0.0), 1.0)


@compiled
def sky_light_lost(time: int) -> int:
    return int(11 * (1 - daylight(time)))
