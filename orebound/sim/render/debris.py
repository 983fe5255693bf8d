"""The chips that fly from a broken block. Their flight is a function of the ticks since."""

import math

import numpy as np

from orebound.game import things
from orebound.sim.compiled import compiled, inlined
from orebound.sim.render.atlas import SIDE, TEXTURE_OF, Texels
from orebound.sim.render.bodies import paint, tiles_under
from orebound.sim.render.film import (
    Film,
    Tile,
    Vector,
    advanced,
    dot,
    scaled,
    times,
    triple,
    unpack,
)
from orebound.sim.render.lanes import absolute, clamp, floats, ints
from orebound.sim.render.lighting import light_at
from orebound.sim.render.surfaces import texel_at
from orebound.sim.render.view import View, ray_of
from orebound.sim.world.cells import block_at
from orebound.sim.world.state import World

_GRAVITY, _DIMMING, _LONGEST_LIFE = 0.04, 0.6, 40
_PATCH = 0.25  # of the block's texture that a chip shows

_random = np.random.default_rng(0)
_STARTS = (np.argwhere(np.ones((4, 4, 4))) + 0.5) / 4
_HEADINGS = _STARTS - 0.5 + _random.uniform(-0.4, 0.4, _STARTS.shape)
_HEADINGS /= np.linalg.norm(_HEADINGS, axis=1, keepdims=True)
_VELOCITIES = _HEADINGS * _random.triangular(0.06, 0.12, 0.18, (len(_STARTS), 1))
_VELOCITIES[:, 1] += 0.1
_LIVES = _LONGEST_LIFE / _random.uniform(1, 10, len(_STARTS))
_RADII = _random.uniform(0.05, 0.1, len(_STARTS))


@compiled
def draw_debris(world: World, view: View, texels: Texels, film: Film) -> None:
    debris = world.debris
    age = world.tick - debris.tick
    if debris.block == things.AIR or age >= _LONGEST_LIFE:
        return
    corner = debris.x - view.x, debris.y - view.y, debris.z - view.z
    corner_from_eye = advanced(corner, triple(view.eye), -1.0)
    floored = things.IS_SOLID[block_at(world, debris.x, debris.y - 1, debris.z)]
    light = scaled(light_at(world, view, debris.x, debris.y, debris.z), _DIMMING)
    texture = TEXTURE_OF[0, things.DIRT if debris.block == things.GRASS else debris.block, SIDE]
    for chip in range(len(_STARTS)):
        if age < _LIVES[chip]:
            middle = advanced(corner_from_eye, _flight(chip, age, floored), 1.0)
            top, bottom, left, right = tiles_under(view, film, middle, _RADII[chip])
            for row in range(top, bottom):
                for column in range(left, right):
                    _draw_chip(view, texels, film[row, column], chip, middle, texture, light)


@compiled
def _flight(chip: int, age: int, floored: bool) -> Vector:
    """From the corner of the broken block. A chip that has a floor comes to rest on it."""
    start, velocity = triple(_STARTS[chip]), triple(_VELOCITIES[chip])
    drop = max(start[1] - _RADII[chip], 0.0)
    landing = (velocity[1] + math.sqrt(velocity[1] ** 2 + 2 * _GRAVITY * drop)) / _GRAVITY
    ticks = min(float(age), landing) if floored else float(age)
    x, y, z = advanced(start, velocity, ticks)
    return x, y - _GRAVITY * ticks * ticks / 2, z


@inlined
def _draw_chip(
    view: View, texels: Texels, tile: Tile, chip: int, middle: Vector, texture: int, light: Vector
) -> None:
    """A square that faces the eye."""
    right, up, distance = triple(view.right), triple(view.up), dot(middle, triple(view.forward))
    off = advanced(scaled(middle, -1.0), ray_of(view, tile), distance)
    per_width = 0.5 / (_RADII[chip] * math.sqrt(dot(up, up)))
    across, upward = dot(off, right) * per_width, dot(off, up) * per_width
    u = clamp(_STARTS[chip, 0] + across * _PATCH, 0.0, 0.9999)
    v = clamp(_STARTS[chip, 2] + upward * _PATCH, 0.0, 0.9999)
    texel = texel_at(view, texels, ints(texture), u, v, ints(0))
    covers = (absolute(across) < 0.5) & (absolute(upward) < 0.5) & (texel != 0)
    paint(tile, covers, floats(distance), times(unpack(texel), light))
