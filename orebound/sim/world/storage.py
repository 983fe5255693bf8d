"""The part of a world's record that holds its chunks. Rules reach it through `cells` alone."""

import numpy as np

from orebound.records import record

HEIGHT = 256
VIEW_DISTANCE = 64  # every chunk this near the player is loaded
WINDOW = 16  # chunks (cx, cz) and (cx + WINDOW, cz) take turns in one slot
MAX_DOUBTS = 8192  # a power of two

DOUBTS = record(
    ints="first count",
    flags="overflowed",
    addresses=(np.int32, MAX_DOUBTS),  # a ring
    slots=(np.uint8, WINDOW * WINDOW),  # chunks with doubts for which the ring had no room
)
CHUNK = record(
    ints="cx cz top",  # only sunlit air lies at or above `top`
    flags="loaded edited",
    biomes=(np.uint8, (16, 16)),  # [z, x]
)
LAND = record(
    ints="centre_x centre_z",  # the column around which chunks are loaded
    doubts=DOUBTS,  # cells whose light may be wrong
    chunks=(CHUNK, WINDOW * WINDOW),
    cells=(np.uint16, (WINDOW * WINDOW, HEIGHT * 16 * 16)),
)
