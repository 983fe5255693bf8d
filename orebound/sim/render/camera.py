"""Draws what the player sees."""

import numpy as np
from numpy.typing import NDArray

from orebound.compiled import compiled, kernel
from orebound.sim.render.atlas import Texels, all_texels
from orebound.sim.render.bodies import draw_bodies
from orebound.sim.render.debris import draw_debris
from orebound.sim.render.film import (
    TILE_HEIGHT,
    TILE_WIDTH,
    Film,
    blank_film,
)
from orebound.sim.render.shade import shade_tile
from orebound.sim.render.trace import trace_tile
from orebound.sim.render.view import VIEW, View, aim
from orebound.sim.world.state import World

Bytes = NDArray[np.uint8]


class Camera:
    """Holds the scratch space for frames of one size, so each thread needs its own."""

    def __init__(self, height: int, width: int) -> None:
        self.height, self.width = height, width
        self._film = blank_film(height, width)
        self._views = np.zeros(1, VIEW)
        self._texels = all_texels()

    def draw(self, worlds: np.ndarray, indices: NDArray[np.int64], out: Bytes) -> None:
        """Fills `out` [n, row, column, RGB] with the view in each world `indices[n]`."""
        if out.shape != (len(indices), self.height, self.width, 3):
            raise ValueError(f"{len(indices)} frames do not fit an array of shape {out.shape}")
        _draw(worlds, indices, self._views, self._texels, self._film, out)


@kernel
def _draw(
    worlds: np.ndarray,
    indices: NDArray[np.int64],
    views: np.ndarray,
    texels: Texels,
    film: Film,
    out: Bytes,
) -> None:
    view = views[0]
    for n in range(len(indices)):
        world = worlds[indices[n]]
        aim(view, world, out.shape[1])
        _trace(world, view, film)
        draw_bodies(world, view, texels, film)
        draw_debris(world, view, texels, film)
        _shade(world, view, texels, film)
        _develop(film, out[n])


@compiled
def _trace(world: World, view: View, film: Film) -> None:
    for row in range(film.shape[0]):
        for column in range(film.shape[1]):
            trace_tile(world, view, film[row, column])


@compiled
def _shade(world: World, view: View, texels: Texels, film: Film) -> None:
    for row in range(film.shape[0]):
        for column in range(film.shape[1]):
            shade_tile(world, view, texels, film[row, column])


@compiled
def _develop(film: Film, frame: Bytes) -> None:
    for y in range(frame.shape[0]):
        first_lane = y % TILE_HEIGHT * TILE_WIDTH
        for column in range(film.shape[1]):
            colours, x = film[y // TILE_HEIGHT, column].colour, column * TILE_WIDTH
            for step in range(TILE_WIDTH):
                if x + step < frame.shape[1]:
                    colour, pixel = colours[first_lane + step], frame[y, x + step]
                    pixel[0], pixel[1], pixel[2] = colour, colour >> 8, colour >> 16
