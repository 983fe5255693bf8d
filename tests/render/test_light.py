import numpy as np
import pytest
from scenes import edit, read_light, world_of

from orebound.game import things
from orebound.sim.world.storage import MAX_QUEUED

SHAPE = (48, 40, 32)
CORNER = (-2, 15)  # the chunks straddle both ends of the window of slots
ORIGIN = np.array([CORNER[0] * 16, 0, CORNER[1] * 16])
BLOCKS = [things.AIR, things.STONE, things.LEAVES, things.WATER, things.TORCH, things.LAVA]
SHARES = [0.5, 0.398, 0.05, 0.05, 0.001, 0.001]


def light_of(worlds):
    out = np.zeros((2, *SHAPE), np.int64)
    read_light(worlds, ORIGIN[0], ORIGIN[2], out)
    return out


def flood_fill(blocks):
    opacity = things.OPACITY[blocks]
    sunlit = np.cumsum(opacity[:, ::-1], axis=1)[:, ::-1] == 0
    light = np.stack([15 * sunlit, things.GLOW[blocks]])
    for _ in range(15):
        padded = np.pad(light, [(0, 0), (1, 1), (1, 1), (1, 1)])
        around = np.max([np.roll(padded, step, axis) for axis in (1, 2, 3) for step in (-1, 1)], 0)
        light = np.maximum(light, around[:, 1:-1, 1:-1, 1:-1] - np.maximum(opacity, 1))
    return light


def rubble(random):
    blocks = random.choice(BLOCKS, SHAPE, p=SHARES)
    blocks[:16, 10:] = blocks[:, 20:] = things.AIR
    return blocks


@pytest.mark.parametrize("seed", range(3))
def test_chunks_are_lit_the_same_in_any_order(seed):
    random = np.random.default_rng(seed)
    blocks = rubble(random)
    worlds = world_of(blocks, CORNER, order=random.permutation(6))
    assert np.array_equal(light_of(worlds), flood_fill(blocks))


@pytest.mark.parametrize("count", [1, 30, 1000, 3 * MAX_QUEUED])
def test_light_after_edits_equals_light_from_scratch(count):
    random = np.random.default_rng(count)
    blocks = rubble(random)
    worlds = world_of(blocks, CORNER)
    for _ in range(6):
        places = random.integers((48, 24, 32), size=(count, 3))
        placed = random.choice(BLOCKS, count, p=None if count < 100 else SHARES)
        blocks[tuple(places.T)] = placed
        edit(worlds, np.column_stack([places + ORIGIN, placed]))
        assert np.array_equal(light_of(worlds), flood_fill(blocks))


def test_a_sealed_room_is_dark_but_for_its_torch():
    blocks = np.full(SHAPE, things.STONE)
    blocks[10:30, 5, 8] = things.AIR
    worlds = world_of(blocks, CORNER)
    place = np.add(ORIGIN, (10, 5, 8))
    edit(worlds, np.array([[*place, things.TORCH]]))
    sky, glow = light_of(worlds)[:, 10:30, 5, 8]
    assert not sky.any()
    assert glow.tolist() == [*range(14, 0, -1), *[0] * 6]
    edit(worlds, np.array([[*place, things.AIR]]))
    assert not light_of(worlds).any()
