"""The part of a world's record that holds its chunks. Rules reach it through `cells` alone.

Cells lie in pages of 8 layers of a chunk, in a pool beside the record. Page 0 is sunlit air, and
stands for every page that holds nothing else, so only land takes memory.
"""

import numpy as np

from orebound.game.constants import HEIGHT
from orebound.records import record

VIEW_DISTANCE = 64  # every chunk this near the player is loaded
WINDOW = 16  # chunks (cx, cz) and (cx + WINDOW, cz) take turns in one slot
MAX_QUEUED = 8192  # a power of two
PAGE_HEIGHT, PAGE_SHIFT = 8, 11
PAGE_CELLS, PAGES_A_CHUNK = 1 << PAGE_SHIFT, HEIGHT // PAGE_HEIGHT

LIGHT_QUEUE = record(
    ints="first count",
    flags="overflowed",
    addresses=(np.int32, MAX_QUEUED),  # a ring
    slots=(np.uint8, WINDOW * WINDOW),  # chunks with cells for which the ring had no room
)
POOL = record(
    # Pages from `fresh` on were never used. Each freed page names the next in its first cell.
    ints="address size spare fresh freed"
)
CHUNK = record(
    ints="cx cz top revision",  # only sunlit air lies at or above `top`
    # The rules go by what is `loaded`. Far from the player, such a chunk may give up its pages.
    flags="loaded resident edited",
)
# The renderer's: see `render.occupancy`.
MAP_CHUNKS = 2 * VIEW_DISTANCE // 16 + 1
MAP_SIDE = 16 * MAP_CHUNKS
OCCUPANCY = record(
    ints="floor medium",
    chunks=(record("revision floor medium"), (MAP_CHUNKS, MAP_CHUNKS)),
    words=(np.int32, (2, MAP_SIDE, MAP_SIDE + 16)),
)
STILL_PIXELS = 64 * 64  # of the largest frame that is reused: see `render.stills`
STILL = record(
    ints="frames",
    place=(np.int32, 4),
    sight=(np.int64, 4),
    eye=(np.float32, 13),
    looks=(np.float32, 8),
    stamps=(np.int32, STILL_PIXELS // 8),
    pixels=(np.int32, (5, STILL_PIXELS)),
)
LAND = record(
    # Chunks are loaded around the centre. Each change of blocks has a `revision` of its own.
    ints="centre_x centre_z revision",
    occupancy=OCCUPANCY,
    still=STILL,
    pool=POOL,
    light_queue=LIGHT_QUEUE,  # cells whose light may be wrong
    chunks=(CHUNK, WINDOW * WINDOW),
    biomes=(np.uint8, (WINDOW * WINDOW, 16, 16)),  # [slot, z, x]
    pages=(np.uint32, WINDOW * WINDOW * PAGES_A_CHUNK),  # the first cell of each, in the pool
)
