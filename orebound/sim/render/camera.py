"""Draws what the player sees."""

import numpy as np
from numpy.typing import NDArray

from orebound.compiled import compiled, kernel
from orebound.sim.render.atlas import Texels, all_texels
from orebound.sim.render.bodies import draw_bodies
from orebound.sim.render.debris import draw_debris
from orebound.sim.render.faces import Faces, blank_faces, list_faces
from orebound.sim.render.framebuffer import (
    RAYS,
    TILE_HEIGHT,
    TILE_WIDTH,
    Framebuffer,
    aligned_zeros,
    blank_framebuffer,
)
from orebound.sim.render.lanes import store_rgb
from orebound.sim.render.shade import shade_tile
from orebound.sim.render.stills import (
    MOVED,
    STILL,
    STOPPED,
    keep_colours,
    keep_hits,
    recall_colours,
    recall_hits,
    stillness,
)
from orebound.sim.render.trace import trace
from orebound.sim.render.view import VIEW, View, aim

Bytes = NDArray[np.uint8]


class Camera:
    """Holds the scratch space for frames of one size, so each thread needs its own."""

    def __init__(self, height: int, width: int) -> None:
        self.height, self.width = height, width
        self._tiles = blank_framebuffer(height, width)
        self._rays, self._faces = (
            aligned_zeros(self._tiles.shape[1], RAYS),
            blank_faces(self._tiles),
        )
        self._views = np.zeros(1, VIEW)
        self._texels = all_texels()

    def draw(self, worlds: np.ndarray, indices: NDArray[np.int64], out: Bytes) -> None:
        """Fills `out` [n, row, column, RGB] with the view in each world `indices[n]`."""
        if out.shape != (len(indices), self.height, self.width, 3) or not out.flags.c_contiguous:
            raise ValueError(f"{len(indices)} frames do not fit an array of shape {out.shape}")
        _draw(worlds, indices, self._views, self._texels, self._tiles, self._rays, self._faces, out)


@kernel
def _draw(
    worlds: np.ndarray,
    indices: NDArray[np.int64],
    views: np.ndarray,
    texels: Texels,
    tiles: Framebuffer,
    rays: np.ndarray,
    faces: Faces,
    out: Bytes,
) -> None:
    view = views[0]
    for n in range(len(indices)):
        world = worlds[indices[n]]
        aim(view, world, out.shape[1])
        since = stillness(world, view, tiles)
        if since == STILL:
            recall_hits(world, tiles)
        else:
            trace(world, view, tiles, rays)
        if since == STOPPED:
            keep_hits(world, tiles)
        draw_bodies(world, view, texels, tiles)
        draw_debris(world, view, texels, tiles)
        recall_colours(world, view, tiles)
        list_faces(world, view, tiles, faces)
        _shade(view, texels, tiles, faces)
        if since != MOVED:
            keep_colours(world, tiles)
        _develop(tiles, out[n])


@compiled
def _shade(view: View, texels: Texels, tiles: Framebuffer, faces: Faces) -> None:
    for tile in tiles.flat:
        if tile.is_stale:
            shade_tile(view, texels, faces, tile)


@compiled
def _develop(tiles: Framebuffer, frame: Bytes) -> None:
    height, width = frame.shape[:2]
    for y in range(height):
        row, lane = tiles[y // TILE_HEIGHT], y % TILE_HEIGHT * TILE_WIDTH
        for column in range(width // TILE_WIDTH):
            store_rgb(frame[y, column * TILE_WIDTH], row[column].colour[lane:])
        for x in range(width - width % TILE_WIDTH, width):
            colour, pixel = row[-1].colour[lane + x % TILE_WIDTH], frame[y, x]
            pixel[0], pixel[1], pixel[2] = colour, colour >> 8, colour >> 16
