"""An attempt from above: the true map, dimmed where the player has not been, and its trail."""

import cv2
import numpy as np
from numpy.typing import NDArray

from orebound.golem import maps
from orebound.golem.attempt import MONSTER, VISITED, Attempt
from orebound.golem.rules import BREEZE, STENCH

TILE = 40  # pixels
COLOURS = {
    maps.FLOOR: (48, 84, 180),
    maps.PIT: (8, 8, 12),
    maps.MONSTER: (200, 36, 24),
    maps.GOLD: (250, 214, 60),
    maps.START: (60, 200, 110),
}
WHITE, BREEZE_COLOUR, STENCH_COLOUR = (255, 255, 255), (170, 230, 255), (120, 190, 40)
DIMMED = 0.6


def top_down(attempt: Attempt) -> NDArray[np.uint8]:
    """As RGB [row, column, channel], the same way up as the map's file."""
    grid = attempt.grid
    picture = np.zeros((grid.rows * TILE, grid.columns * TILE, 3), np.uint8)
    for tile in grid.tiles:
        top, left = (TILE * each for each in grid.place(tile))
        _draw_tile(picture[top : top + TILE, left : left + TILE], attempt, tile)
    trail = np.array([grid.place(tile)[::-1] for tile in attempt.trail]) * TILE + TILE // 2
    cv2.polylines(picture, [trail.astype(np.int32)], False, WHITE, 3, cv2.LINE_AA)
    cv2.circle(picture, trail[-1].tolist(), TILE // 6, WHITE, cv2.FILLED, cv2.LINE_AA)
    return picture


def _draw_tile(square: NDArray[np.uint8], attempt: Attempt, tile: int) -> None:
    near, middle, far = TILE // 5, TILE // 2, TILE - TILE // 5
    held = attempt.slot["tiles"].item(0, tile)
    visited = held & VISITED
    square[1:-1, 1:-1] = np.multiply(COLOURS[attempt.map.letter(tile)], 1 if visited else DIMMED)
    if held & MONSTER:
        cv2.circle(square, (middle, middle), TILE // 4, STENCH_COLOUR, cv2.FILLED, cv2.LINE_AA)
    elif tile in attempt.map.monsters:
        cv2.drawMarker(square, (middle, middle), STENCH_COLOUR, cv2.MARKER_TILTED_CROSS, middle, 3)
    for mark, colour, x in ((BREEZE, BREEZE_COLOUR, near), (STENCH, STENCH_COLOUR, far)):
        if visited and attempt.sense(tile) & mark:
            cv2.circle(square, (x, near), TILE // 10, colour, cv2.FILLED, cv2.LINE_AA)
