"""Colours the pixels of a traced tile."""

from orebound.compiled import inlined
from orebound.game import things
from orebound.sim.render.atlas import Texels
from orebound.sim.render.faces import BLOCK, CORNERS, TEXTURE, UNSEEN, Faces, shows, trait_of
from orebound.sim.render.framebuffer import (
    ADDRESS_BITS,
    AXIS_BITS,
    FACE_BITS,
    SHEET,
    Layer,
    Tile,
    Vector,
    advanced,
    blend,
    distance_of,
    pack,
    scaled,
    times,
    unpack,
)
from orebound.sim.render.lanes import any_lane, floats, load, store, where
from orebound.sim.render.lighting import smooth_light
from orebound.sim.render.sky import fogged, sky_colour
from orebound.sim.render.surfaces import (
    cracked,
    dyed,
    face_point,
    mip_level,
    texel_at,
)
from orebound.sim.render.view import View, eye_from, ray_of

_WATER_COVER = 0.7
_BURIED = 0.1  # the brightness of a block seen from inside it


@inlined
def shade_tile(view: View, texels: Texels, faces: Faces, tile: Tile) -> None:
    ray, hit = ray_of(view, tile), load(tile.solid.hit)
    colour = (floats(0), floats(0), floats(0))
    if any_lane(hit == 0):
        colour = sky_colour(view, ray)
    if any_lane(hit < 0):
        body = fogged(view, unpack(hit), distance_of(tile.solid))
        colour = blend(colour, body, where(hit < 0, 1.0, 0.0))
    for is_water in range(2):
        layer = tile.water if is_water else tile.solid
        if layer.first_face != UNSEEN:
            cover = where(shows(tile, layer), _WATER_COVER if is_water else 1.0, 0.0)
            colour = blend(colour, _block_colour(view, texels, faces, layer, ray), cover)
    if things.IS_SOLID[view.block]:
        colour = scaled(colour, _BURIED)
    store(tile.colour, pack(colour))


@inlined
def _block_colour(view: View, texels: Texels, faces: Faces, layer: Layer, ray: Vector) -> Vector:
    address, distance, depth = load(layer.hit) & ADDRESS_BITS, distance_of(layer), load(layer.depth)
    face = depth & AXIS_BITS
    u, v = face_point(face, advanced(eye_from(view, address), ray, distance))
    level = mip_level(view, ray, distance, face) & (depth & FACE_BITS != SHEET)
    colour = unpack(texel_at(view, texels, trait_of(faces, TEXTURE, layer), u, v, level))
    if any_lane(address == view.dug):
        colour = cracked(view, texels, colour, address == view.dug, u, v, level)
    if view.dye_seed:
        colour = dyed(view, colour, trait_of(faces, BLOCK, layer))
    corners = (
        trait_of(faces, CORNERS, layer),
        trait_of(faces, CORNERS + 1, layer),
        trait_of(faces, CORNERS + 2, layer),
        trait_of(faces, CORNERS + 3, layer),
    )
    light = smooth_light(view, corners, face, ray, u, v)
    return fogged(view, times(colour, light), distance)
