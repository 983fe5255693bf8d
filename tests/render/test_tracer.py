"""The fast tracer against the plainest one: each ray alone, cell by cell, in double precision."""

import math

import numpy as np
import pytest
from scenes import look, survey, world_of

from orebound.game import things
from orebound.game.constants import HALF_VIEW, HEIGHT
from orebound.sim.render.view import REACH
from orebound.sim.world.storage import VIEW_DISTANCE

CUBES = [things.STONE, things.DIRT, things.LOG, things.LEAVES, things.IRON_ORE]
ACROSS = 160


def rays(height, width, yaw, pitch):
    yaw, pitch = math.radians(yaw), math.radians(pitch)
    level = np.array([-math.sin(yaw), 0, math.cos(yaw)])
    forward = level * math.cos(pitch) - [0, math.sin(pitch), 0]
    right = np.cross(level, [0, 1, 0])
    row, column = np.indices((height, width))[..., None]
    across, down = (2 * column + 1 - width) / height, (2 * row + 1 - height) / height
    spread = HALF_VIEW
    return forward + spread * (across * right - down * np.cross(right, forward))


def first_block(blocks, eye, ray):
    cell = [math.floor(part) for part in eye]
    crossings = [(cell[n] + (ray[n] > 0) - eye[n]) / ray[n] for n in range(3)]
    while (depth := min(crossings)) < min(VIEW_DISTANCE, REACH / math.hypot(ray[0], ray[2])):
        axis = crossings.index(depth)
        cell[axis] += 1 if ray[axis] > 0 else -1
        crossings[axis] += abs(1 / ray[axis])
        if 0 <= cell[1] < blocks.shape[1] and (block := blocks[tuple(cell)]):
            return block, depth * math.hypot(*ray)
    return things.AIR, math.inf


def towers(random, height):
    """Sparse, and of a different height in each chunk, so that rays fly far and skim the tops."""
    tops = random.integers(height, size=(ACROSS // 16, 1, ACROSS // 16)).repeat(16, 0).repeat(16, 2)
    filled = (random.random((ACROSS, height, ACROSS)) < 0.02) & (np.arange(height)[:, None] <= tops)
    return (np.array(CUBES, np.uint8)[random.integers(len(CUBES), size=filled.shape)]) * filled


def hills(random):
    """Higher and lower than the occupancy map reaches, under a few floating blocks."""
    x, y, z = np.indices((ACROSS, 90, ACROSS))
    ground = y < 40 + 25 * np.sin(x / 9 + random.random()) * np.cos(z / 13)
    return np.where(ground, things.STONE, things.LEAVES * (random.random(y.shape) < 0.002))


def assert_agrees(blocks, corner, eye, yaw, pitch, size):
    blocks[int(eye[0]), min(max(int(eye[1]), 0), blocks.shape[1] - 1), int(eye[2])] = things.AIR
    worlds = world_of(blocks, corner)
    look(worlds, np.add(eye, (corner[0] * 16, 0, corner[1] * 16)), yaw, pitch)
    _, seen, distances = survey(worlds, *size)
    each = rays(*size, yaw, pitch).reshape(-1, 3).tolist()
    expected, expected_distances = np.transpose([first_block(blocks, eye, ray) for ray in each])
    same = (seen.ravel() == expected) & np.isclose(distances.ravel(), expected_distances, atol=0.01)
    assert expected.any()
    assert (~same).sum() <= 2  # a ray that grazes an edge may pass on either side


@pytest.mark.parametrize("seed", range(8))
def test_each_pixel_shows_the_first_block_on_its_ray(seed):
    random = np.random.default_rng(seed)
    eye = random.uniform((70, 2, 70), (90, 25, 90)).tolist()
    corner = random.integers(-(10**6), 10**6, 2)
    size = [(40, 40), (27, 45)][seed % 2]
    assert_agrees(towers(random, 50), corner, eye, *random.uniform((0, -90), (360, 60)), size)


@pytest.mark.parametrize(("yaw", "pitch"), [(45, 0), (135, 50), (180, -30), (300, 89)])
def test_rays_that_skip_the_air_miss_nothing(yaw, pitch):
    blocks = hills(np.random.default_rng(yaw))
    height = np.flatnonzero(blocks[80, :, 81] == things.STONE)[-1] + 9.3
    assert_agrees(blocks, (-7, 3), [80.4, height, 81.7], yaw, pitch, (64, 64))


@pytest.mark.parametrize(("height", "pitch"), [(-3.3, -40), (0.4, 20), (255.5, -20), (259.2, 40)])
def test_nothing_wraps_around_the_top_or_bottom_of_the_world(height, pitch):
    random = np.random.default_rng(0)
    blocks = np.zeros((ACROSS, HEIGHT, ACROSS), np.uint8)
    blocks[:, [0, -1]] = things.STONE * (random.random((ACROSS, 2, ACROSS)) < 0.3)
    assert_agrees(blocks, (0, 0), [80.3, height, 80.6], 33, pitch, (32, 32))
