"""Where rays meet the blocks that are not cubes: liquids, mats, torches and plants."""

import numpy as np

from orebound.compiled import inlined
from orebound.game import things
from orebound.sim.render.atlas import OUTLINES
from orebound.sim.render.framebuffer import (
    FACE_X,
    FACE_Y,
    FACE_Z,
    FLAT,
    SHEET,
    Vector,
    advanced,
    to_depth,
)
from orebound.sim.render.lanes import (
    Floats,
    Ints,
    Mask,
    absolute,
    gather,
    ints,
    maximum,
    minimum,
    where,
)
from orebound.sim.render.surfaces import cells_at
from orebound.sim.render.textures import SIZE
from orebound.sim.render.view import FILL
from orebound.sim.world.cells import BLOCK_OF, CODE_BITS, CODE_OF, LAYER, Y_BITS
from orebound.sim.world.state import World
from orebound.sim.world.storage import VIEW_DISTANCE


def _codes(among: np.ndarray) -> tuple[int, int]:
    """The first and the last. They must be neighbours."""
    codes = np.flatnonzero(among[BLOCK_OF])
    assert (np.diff(codes) == 1).all()
    return int(codes[0]), int(codes[-1])


PLANTS, WATERS = _codes(things.SHAPE == things.PLANT), _codes(things.IS_WATER)
_LIQUIDS, _TORCH = _codes(things.SHAPE == things.LIQUID), int(CODE_OF[things.TORCH])
_MISS = 2.0 * VIEW_DISTANCE
_FILL_UNIT = 576  # ninths and sixty-fourths are both whole
_FILL = np.round(FILL[BLOCK_OF] * _FILL_UNIT).astype(np.int32)
_SHEET_REACH = 0.45  # from the cell's middle, in x and in z


@inlined
def meet_plants(eye: Vector, ray: Vector, code: Ints) -> tuple[Mask, Ints]:
    """A plant is two upright sheets, on its cell's diagonals. `eye` is from the cell's corner."""
    one = _meet_sheet(code, eye, ray, (eye[2] - eye[0]) * (1 / (ray[0] - ray[2])))
    two = _meet_sheet(code, eye, ray, (1 - eye[0] - eye[2]) * (1 / (ray[0] + ray[2])))
    distance = minimum(one, two)
    return distance < _MISS, to_depth(distance, SHEET)


@inlined
def _meet_sheet(code: Ints, eye: Vector, ray: Vector, distance: Floats) -> Floats:
    x, y, _ = advanced(eye, ray, distance)
    within = (distance > 0) & (absolute(x - 0.5) < _SHEET_REACH) & (absolute(y - 0.5) < 0.5)
    row = gather(OUTLINES, code * SIZE + (ints(y * SIZE) & within))
    return where(within & (row << 31 - (ints(x * SIZE) & within)), distance, _MISS)


@inlined
def meet_fills(
    world: World, eye: Vector, ray: Vector, address: Ints, code: Ints
) -> tuple[Mask, Ints]:
    """Liquids, mats and torches are boxes that stand on their cell's floor."""
    above = cells_at(world, address & ~Y_BITS | (address + LAYER) & Y_BITS) & CODE_BITS
    covered = is_among(code, _LIQUIDS) & is_among(above, _LIQUIDS)
    height = where(covered, 1.0, gather(_FILL, code) * (1 / _FILL_UNIT))
    inset = where(code == _TORCH, 7 / 16, 0.0)
    meets, distance, face = meet_box(eye, ray, (inset, 0.0, inset), (1 - inset, height, 1 - inset))
    return meets, to_depth(distance, face | FLAT)


@inlined
def is_among(code: Ints, span: tuple[int, int]) -> Mask:
    return (code >= span[0]) & (code <= span[1])


@inlined
def meet_box(eye: Vector, ray: Vector, low: Vector, high: Vector) -> tuple[Mask, Floats, Ints]:
    """Whether rays from outside a box enter it, how far away, and by which face."""
    near_x, far_x = _slab(eye[0], ray[0], low[0], high[0])
    near_y, far_y = _slab(eye[1], ray[1], low[1], high[1])
    near_z, far_z = _slab(eye[2], ray[2], low[2], high[2])
    near, far = maximum(maximum(near_x, near_y), near_z), minimum(minimum(far_x, far_y), far_z)
    face = where(near == near_x, FACE_X, where(near == near_y, FACE_Y, FACE_Z))
    return (near <= far) & (near >= 0), minimum(absolute(near), _MISS), face


@inlined
def _slab(eye: Floats, direction: Floats, low: Floats, high: Floats) -> tuple[Floats, Floats]:
    pace = 1 / direction
    first, second = (low - eye) * pace, (high - eye) * pace
    return minimum(first, second), maximum(first, second)
