"""Where rays meet the blocks that are not cubes: liquids, mats, torches and plants."""

import numpy as np

from orebound.game import things
from orebound.sim.render.atlas import SHEET_TEXTURE, Texels
from orebound.sim.render.film import (
    FACE_X,
    FACE_Y,
    FACE_Z,
    HIT_SHIFT,
    SHEET,
    Tile,
    Vector,
    advanced,
    to_depth,
)
from orebound.sim.render.lanes import (
    Floats,
    Ints,
    Mask,
    absolute,
    any_lane,
    gather,
    inlined,
    invert,
    load,
    maximum,
    minimum,
    store,
    where,
)
from orebound.sim.render.surfaces import texel_at
from orebound.sim.render.view import FILL, View, eye_from
from orebound.sim.world.cells import BLOCK_BITS, LAYER, Y_BITS
from orebound.sim.world.state import VIEW_DISTANCE, World

_SHAPE = things.SHAPE.astype(np.uint8)
_FILL_UNIT = 576  # ninths and sixty-fourths are both whole
_FILL = np.round(FILL * _FILL_UNIT).astype(np.int32)
_SHEET_REACH = 0.45  # from the cell's middle, in x and in z


@inlined
def meet_shapes(
    world: World,
    view: View,
    texels: Texels,
    tile: Tile,
    ray: Vector,
    meets: Mask,
    address: Ints,
    block: Ints,
    depth: Ints,
    end: Ints,
    hit: Ints,
    medium: Ints,
) -> tuple[Ints, Ints, Ints]:
    """Gives the new end, hit and medium of rays that entered cells at `depth`."""
    block &= BLOCK_BITS & meets
    shape, eye = gather(_SHAPE, block), eye_from(view, address)
    found = address | block << HIT_SHIFT
    plant = shape == things.PLANT
    if any_lane(plant):
        stops, at = _meet_sheets(view, texels, eye, ray, block)
        stops &= plant
        end, hit = where(stops, at, end), where(stops, found, hit)
    meets &= invert(plant)
    if not any_lane(meets):
        return end, hit, medium
    stops, at = _meet_fill(world, eye, ray, address, block, shape)
    water = (block >= things.WATER) & (block <= things.WATER + things.FALLING_LEVEL)
    air = meets & (block == things.AIR)
    if view.medium == things.WATER:
        surface, at = air, where(air, depth, at)
        found = where(air, address | things.WATER << HIT_SHIFT, found)
    else:
        surface = water & stops
    before = load(tile.water.hit)
    surface &= before == 0
    store(tile.water.hit, where(surface, found, before))
    store(tile.water.depth, where(surface, at, load(tile.water.depth)))
    stops &= meets & invert(water | air)
    passes = air | surface | water & (before != 0)
    return where(stops, at, end), where(stops, found, hit), where(passes, block, medium)


@inlined
def meet_box(eye: Vector, ray: Vector, low: Vector, high: Vector) -> tuple[Mask, Floats, Ints]:
    """Whether rays from outside a box enter it, how far away, and by which face."""
    near_x, far_x = _slab(eye[0], ray[0], low[0], high[0])
    near_y, far_y = _slab(eye[1], ray[1], low[1], high[1])
    near_z, far_z = _slab(eye[2], ray[2], low[2], high[2])
    near, far = maximum(maximum(near_x, near_y), near_z), minimum(minimum(far_x, far_y), far_z)
    face = where(near == near_x, FACE_X, where(near == near_y, FACE_Y, FACE_Z))
    return (near <= far) & (near >= 0), minimum(absolute(near), 2 * VIEW_DISTANCE), face


@inlined
def _slab(eye: Floats, direction: Floats, low: Floats, high: Floats) -> tuple[Floats, Floats]:
    pace = 1 / direction
    first, second = (low - eye) * pace, (high - eye) * pace
    return minimum(first, second), maximum(first, second)


@inlined
def _meet_fill(
    world: World, eye: Vector, ray: Vector, address: Ints, block: Ints, shape: Ints
) -> tuple[Mask, Ints]:
    """Liquids, mats and torches are boxes that stand on their cell's floor."""
    above = gather(world.cells, address & ~Y_BITS | (address + LAYER) & Y_BITS) & BLOCK_BITS
    covered = (shape == things.LIQUID) & (gather(_SHAPE, above) == things.LIQUID)
    height = where(covered, 1.0, gather(_FILL, block) * (1 / _FILL_UNIT))
    inset = where(shape == things.POST, 7 / 16, 0.0)
    low, high = (inset, 0.0, inset), (1 - inset, height, 1 - inset)
    meets, distance, face = meet_box(eye, ray, low, high)
    return meets, to_depth(distance, face)


@inlined
def _meet_sheets(
    view: View, texels: Texels, eye: Vector, ray: Vector, block: Ints
) -> tuple[Mask, Ints]:
    """A plant is two upright sheets, on its cell's diagonals."""
    texture = gather(SHEET_TEXTURE, block)
    one = _meet_sheet(view, texels, texture, eye, ray, (eye[2] - eye[0]) / (ray[0] - ray[2]))
    two = _meet_sheet(view, texels, texture, eye, ray, (1 - eye[0] - eye[2]) / (ray[0] + ray[2]))
    distance = minimum(one, two)
    return distance < VIEW_DISTANCE, to_depth(distance, SHEET)


@inlined
def _meet_sheet(
    view: View, texels: Texels, texture: Ints, eye: Vector, ray: Vector, distance: Floats
) -> Floats:
    x, y, _ = advanced(eye, ray, distance)
    within = (distance > 0) & (absolute(x - 0.5) < _SHEET_REACH) & (absolute(y - 0.5) < 0.5)
    if any_lane(within):
        u, v = where(within, x, 0), where(within, y, 0)
        within &= texel_at(view, texels, texture, u, v, 0) != 0
    return where(within, distance, VIEW_DISTANCE)
