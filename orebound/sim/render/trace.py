"""Walks a tile's rays through the grid of cells, in step, until each has hit or left the world."""

from orebound.compiled import inlined
from orebound.game import things
from orebound.sim.render.film import (
    ADDRESS_BITS,
    DEPTH_UNIT,
    FACE_BITS,
    FACE_X,
    FACE_Y,
    FACE_Z,
    FLAT,
    HIT_SHIFT,
    Tile,
    Vector,
    to_depth,
)
from orebound.sim.render.lanes import (
    Floats,
    Ints,
    Mask,
    absolute,
    any_lane,
    floats,
    gather,
    ints,
    load,
    maximum,
    minimum,
    sqrt,
    store,
    where,
)
from orebound.sim.render.shapes import (
    FIRST_PLANT,
    LAST_PLANT,
    LAST_WATER,
    is_among,
    meet_fills,
    meet_plants,
)
from orebound.sim.render.skyline import clear_height
from orebound.sim.render.view import REACH, View, eye_from, ray_of
from orebound.sim.world.cells import BLOCK_BITS, CUBE_BIT, LAYER, X_BITS, Y_BITS, Z_BITS
from orebound.sim.world.state import World
from orebound.sim.world.storage import HEIGHT, VIEW_DISTANCE

_NEVER = 4.0 * VIEW_DISTANCE  # far enough, and twice this depth still fits an int32


@inlined
def trace_tile(world: World, view: View, tile: Tile) -> None:
    ray = ray_of(view, tile)
    next_x, gap_x = _crossings(view.eye[0], ray[0], FACE_X)
    next_y, gap_y = _crossings(view.eye[1], ray[1], FACE_Y)
    next_z, gap_z = _crossings(view.eye[2], ray[2], FACE_Z)
    # Each coordinate stays in its own bits of the address. Subtracting those bits adds one to it.
    x, y, z = ints(view.address & X_BITS), ints(view.address & Y_BITS), ints(view.address & Z_BITS)
    back_x, back_z = where(ray[0] > 0, X_BITS, 1), where(ray[2] > 0, Z_BITS, 1)
    back_y = where(ray[1] > 0, -LAYER, LAYER)
    start, end = _span(view, ray)
    hit, medium = ints(0), ints(view.medium)
    store(tile.water.hit, 0)
    store(tile.water.depth, 0)
    depth, block = ints(0), ints(view.block)
    while True:
        # `medium` is the block that a ray is passing through. Any other needs a look.
        meets = (block != medium) & (depth < end) & (depth >= start)
        address = x | y | z
        stops = meets & (block >= CUBE_BIT)
        found = address | block << HIT_SHIFT
        end, hit = where(stops, depth, end), where(stops, found, hit)
        if any_lane(meets ^ stops):
            stops, depth, medium = _meet_shapes(
                world, view, tile, meets ^ stops, address, block, depth, medium
            )
            end, hit = where(stops, depth, end), where(stops, found, hit)
        depth = minimum(minimum(next_x, next_y), next_z)
        if not any_lane(depth < end):
            break
        in_x, in_y, in_z = next_x == depth, next_y == depth, next_z == depth
        next_x += gap_x & in_x
        next_y += gap_y & in_y
        next_z += gap_z & in_z
        x = (x - (back_x & in_x)) & X_BITS
        y = (y - (back_y & in_y)) & Y_BITS
        z = (z - (back_z & in_z)) & Z_BITS
        block = gather(world.land.cells, x | y | z) & 255
    store(tile.solid.depth, where(hit == things.AIR, to_depth(_NEVER, 0), end))
    store(tile.solid.hit, hit & (BLOCK_BITS << HIT_SHIFT | ADDRESS_BITS))


@inlined
def _meet_shapes(
    world: World,
    view: View,
    tile: Tile,
    meets: Mask,
    address: Ints,
    block: Ints,
    depth: Ints,
    medium: Ints,
) -> tuple[Mask, Ints, Ints]:
    """For rays that entered other cells than cubes: which stop, at what depth, and their medium."""
    eye, ray, stops = eye_from(view, address), ray_of(view, tile), ints(0)
    plants = meets & is_among(block, FIRST_PLANT, LAST_PLANT)
    if any_lane(plants):
        stops, at = meet_plants(eye, ray, block & plants)
        depth = where(stops, at, depth)
    meets ^= plants
    if any_lane(meets):
        enters, at = meet_fills(world, eye, ray, address, block & meets)
        water, air = (
            meets & is_among(block, things.WATER, LAST_WATER),
            meets & (block == things.AIR),
        )
        if view.medium == things.WATER:
            wetted = _note_surface(tile, air, address, depth | FLAT)
        else:
            wetted = _note_surface(tile, water & enters, address, at)
        medium = where(air | water & wetted, block, medium)
        enters &= meets ^ water ^ air
        stops, depth = stops | enters, where(enters, at, depth)
    return stops, depth, medium


@inlined
def _note_surface(tile: Tile, crosses: Mask, address: Ints, depth: Ints) -> Mask:
    """Keeps each ray's first surface of water. Gives the rays that have one."""
    before = load(tile.water.hit)
    first = crosses & (before == 0)
    store(tile.water.hit, where(first, address | things.WATER << HIT_SHIFT, before))
    store(tile.water.depth, where(first, depth, load(tile.water.depth)))
    return first | (before != 0)


@inlined
def _crossings(eye: float, direction: Floats, face: int) -> tuple[Ints, Ints]:
    """The depth at which rays first cross between cells along an axis, and the gap to the next."""
    gap = 1 / absolute(direction)
    first = where(direction > 0, 1 - eye, eye) * gap
    return to_depth(minimum(first, _NEVER), face), to_depth(minimum(gap, _NEVER), 0)


@inlined
def _span(view: View, ray: Vector) -> tuple[Ints, Ints]:
    """The depths between which rays are in view, within the world's height, and could hit."""
    level = sqrt(ray[0] * ray[0] + ray[2] * ray[2])
    per_height, height = 1 / ray[1], view.y + view.eye[1]
    clear = floats(0)
    if any_lane(ray[1] > 0):
        clear = minimum(clear_height(view.skyline, ray, level), HEIGHT - height)
    leaves = where(ray[1] > 0, clear, -height) * per_height
    enters = where(ray[1] > 0, -height, HEIGHT - height) * per_height
    end = maximum(minimum(minimum(leaves, REACH / level), view.sight), 0)
    start = minimum(maximum(enters, 0), _NEVER)
    # The margins keep rounding from letting in a cell beyond the world's top or bottom.
    return ints(start * (DEPTH_UNIT * 0.999)), ints(end * (DEPTH_UNIT * 0.999)) | FACE_BITS
