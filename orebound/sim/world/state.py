"""A world is one numpy record, so compiled code passes it as a single pointer.

All zeros is a valid, empty world.
"""

import mmap
from typing import Any

import numpy as np

from orebound.game.things import THINGS
from orebound.game.vocabulary import INVENTORY_ITEMS

# Records of the dtypes below. Fields are attributes in compiled code, and keys in Python.
World = Any
Entity = Any

HEIGHT = 256
SEA_LEVEL = 62  # the top water block
VIEW_DISTANCE = 64  # every chunk this near the player is loaded
WINDOW = 16  # chunks (cx, cz) and (cx + WINDOW, cz) take turns in one slot
EYE_HEIGHT = 1.62
MAX_ENTITIES = 512
MAX_UPDATES = 4096
MAX_DOUBTS = 8192  # a power of two
MAX_STATIONS = 256
INVENTORY_SLOTS = 360  # MineRL gives ten times the game's


def _record(ints: str = "", floats: str = "", flags: str = "", **others: Any) -> np.dtype:
    scalars = ((ints, np.int64), (floats, np.float64), (flags, np.bool_))
    fields = [(name, kind) for names, kind in scalars for name in names.split()]
    return np.dtype([*fields, *others.items()], align=True)


ENTITY = _record(
    # `thing` and `amount` say what an item or falling block is. The rest count ticks.
    ints="kind thing amount age invulnerable burning air jump_wait attack_wait fuse idle panic"
    " gills",
    # (x, y, z) is the middle of the box's floor. Angles are degrees: yaw 0 faces +z and 90
    # faces -x; positive pitch looks down.
    floats="x y z vx vy vz yaw pitch width height health last_hurt fallen goal_x goal_z",
    flags="on_ground hit_wall in_water in_lava hunting walking baby persistent still",
)
RULES = _record(
    ints="max_ticks goal_item goal_count easiness",  # 0 is hard, 1 normal and 2 easy
    floats="break_speed",
    flags="obtain dense time_runs mobs random_looks no_regeneration",
    rewards=(np.float64, len(THINGS)),
)
CONTROLS = _record(
    ints="double_tap use_wait recharge",
    # The game widens the view while sprinting: `fov_scale` eases between 1 and 1.15.
    floats="eye_height fov_scale air_push",
    flags="sprinting sneaking was_forward",
)
DIGGING = _record(ints="x y z tool wait", floats="progress")  # progress is 0 when idle, up to 1
DEBRIS = _record(ints="x y z block tick")  # the last block that the player broke, and when
HUNGER = _record(ints="food timer", floats="saturation exhaustion")
GEAR = _record(floats="armour toughness")  # what the player wears
DEEDS = _record(ints="mob_kills", floats="damage_dealt")
STACK = _record(ints="thing amount wear")
SHOWN = _record(ints="held", inventory=(np.int64, len(INVENTORY_ITEMS)))
PLACE = _record(ints="x y z")
UPDATE = _record(ints="x y z due")
DOUBTS = _record(
    ints="first count",
    flags="overflowed",
    addresses=(np.int32, MAX_DOUBTS),  # a ring
    slots=(np.uint8, WINDOW * WINDOW),  # chunks with doubts for which the ring had no room
)
CHUNK = _record(
    ints="cx cz top",  # only sunlit air lies at or above `top`
    flags="loaded edited",
    biomes=(np.uint8, (16, 16)),  # [z, x]
)

WORLD = _record(
    ints="seed tick time ending entity_count update_count station_count fuel_ticks slots_used"
    " spawn_x spawn_z centre_x centre_z",
    flags="won",
    random=(np.uint64, 1),
    rules=RULES,
    player=ENTITY,
    controls=CONTROLS,
    digging=DIGGING,
    debris=DEBRIS,
    hunger=HUNGER,
    gear=GEAR,
    deeds=DEEDS,
    stacks=(STACK, INVENTORY_SLOTS),  # the first is in hand
    most_held=(np.int64, len(THINGS)),
    shown=(SHOWN, 3),  # what MineRL shows now, then what it has yet to show
    peaks=(np.int64, len(INVENTORY_ITEMS)),
    stations=(PLACE, MAX_STATIONS),  # tables and furnaces placed in this episode
    entities=(ENTITY, MAX_ENTITIES),  # the first `entity_count` exist
    updates=(UPDATE, MAX_UPDATES),  # blocks that are due to flow, fall or decay
    doubts=DOUBTS,  # cells whose light may be wrong
    chunks=(CHUNK, WINDOW * WINDOW),
    # Keep this last: the fields before it are saved whole, and it is saved chunk by chunk.
    cells=(np.uint16, (WINDOW * WINDOW, HEIGHT * 16 * 16)),
)


def allocate(count: int) -> np.ndarray:
    """Empty worlds. Mapped memory is taken page by page, so the air above the land is free."""
    return np.frombuffer(mmap.mmap(-1, count * WORLD.itemsize, access=mmap.ACCESS_COPY), WORLD)
