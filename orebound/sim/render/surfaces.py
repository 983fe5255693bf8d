"""The unlit colour of a block's face, sampled as the game does: nearest texel, mipmapped."""

from orebound.compiled import inlined
from orebound.sim.render.atlas import (
    BOTTOM,
    FIRST_CRACK,
    LEVELS,
    LEVELS_PER_HALVING,
    SIDE,
    SIDES,
    TEXTURE_COUNT,
    TEXTURE_OF,
    TOP,
    Texels,
)
from orebound.sim.render.framebuffer import (
    FACE_X,
    FACE_Y,
    Vector,
    advanced,
    dot,
    on_axis,
    scaled,
    times,
    triple,
    unpack,
)
from orebound.sim.render.lanes import (
    Floats,
    Ints,
    Mask,
    clamp,
    float_bits,
    gather,
    gather_paged,
    ints,
    maximum,
    where,
)
from orebound.sim.render.textures import SIZE
from orebound.sim.render.view import View
from orebound.sim.world.pages import pool_of
from orebound.sim.world.state import World

_PER_BIOME = TEXTURE_OF[0].size
_DYE_SPREAD = 0.2  # of each colour of a block, from dimmest to brightest, under random looks


@inlined
def face_point(face: Ints, point: Vector) -> tuple[Floats, Floats]:
    """A point in a unit cube as (u, v) on a face. On the sides, v is the height."""
    u, v = where(face == FACE_X, point[2], point[0]), where(face == FACE_Y, point[2], point[1])
    return clamp(u, 0.0, 0.9999), clamp(v, 0.0, 0.9999)


@inlined
def texture_of(biome: Ints, thing: Ints, face: Ints, rising: Mask) -> Ints:
    side = where(face == FACE_Y, where(rising, BOTTOM, TOP), SIDE)
    return gather(TEXTURE_OF, biome * _PER_BIOME + thing * SIDES + side)


@inlined
def cells_at(world: World, address: Ints) -> Ints:
    return gather_paged(pool_of(world), world.land.pages, address)


@inlined
def texel_at(view: View, texels: Texels, texture: Ints, u: Floats, v: Floats, level: Ints) -> Ints:
    """Packed RGB, which is zero where a plant is clear."""
    image = (texture + view.variant * TEXTURE_COUNT) * LEVELS + level
    return gather(texels, (image * SIZE + ints(v * SIZE)) * SIZE + ints(u * SIZE))


@inlined
def mip_level(view: View, ray: Vector, distance: Floats, face: Ints) -> Ints:
    """From how far the point seen on a face moves between one pixel and the next."""
    per_normal = -1 / on_axis(face, ray)
    right, up = triple(view.right), triple(view.up)
    across = advanced(right, ray, on_axis(face, right) * per_normal)
    upward = advanced(up, ray, on_axis(face, up) * per_normal)
    scale = distance * (view.pixel * SIZE)
    squared = maximum(dot(across, across), dot(upward, upward)) * scale * scale
    halvings = (float_bits(squared) * 2.0**-23 - 127) * 0.5  # a float's bits are about its log2
    return ints(clamp(halvings * LEVELS_PER_HALVING + 0.5, 0.0, LEVELS - 1.0))


@inlined
def cracked(
    view: View, texels: Texels, colour: Vector, dug: Mask, u: Floats, v: Floats, level: Ints
) -> Vector:
    crack = texel_at(view, texels, ints(FIRST_CRACK + view.crack_stage), u, v, level)
    return scaled(colour, where(dug, (crack & 255) * (1 / 128), 1.0))


@inlined
def dyed(view: View, colour: Vector, thing: Ints) -> Vector:
    """Under random looks, each kind of block has a tint of its own."""
    luck = (thing + 1) * view.dye_seed
    luck = (luck ^ luck >> 15) * 0x2C1B3C6D
    least = 1 - _DYE_SPREAD / 2
    tint = advanced((least, least, least), unpack(luck >> 8), _DYE_SPREAD)
    return times(times(colour, tint), triple(view.cast))
