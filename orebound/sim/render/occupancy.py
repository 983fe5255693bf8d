"""Finds how far rays fly through the eye's medium alone, sooner than by looking at each cell.

A world's occupancy map has a word for each column in view, with a bit for each of 32 layers
around the eye. The lowest and highest bit stand for all the layers beyond them too. The map is
kept twice, by [x, z] and by [z, x]. A tile's rays cross one row of it together, so one load
gives each ray its columns.
"""

import numpy as np

from orebound.compiled import compiled, inlined
from orebound.sim.render.framebuffer import FACE_X, FACE_Y, FACE_Z, TILE_WIDTH, Rays
from orebound.sim.render.lanes import (
    LANES,
    Floats,
    Ints,
    any_lane,
    clamp,
    floats,
    highest_bit,
    ints,
    load,
    minimum,
    pick,
    where,
)
from orebound.sim.render.view import View
from orebound.sim.world.cells import CODE_BITS, CODE_OF, LAYER, SLOT_SHIFT, place_of, slot_of
from orebound.sim.world.pages import pool_of
from orebound.sim.world.state import World
from orebound.sim.world.storage import MAP_CHUNKS, MAP_SIDE

_TOP_BIT = 31
_EYE_BIT, _EYE_DRIFT = 12, 6  # the map moves up or down once the eye is this far from its bit
_MARGIN = 1e-3  # of a layer, for rounding
_MIDDLE_LANE = TILE_WIDTH // 2


@compiled
def update_map(world: World, view: View) -> None:
    land, occupancy, reach = world.land, world.land.occupancy, MAP_CHUNKS // 2
    if abs(view.y - occupancy.floor - _EYE_BIT) > _EYE_DRIFT:
        occupancy.floor = view.y - _EYE_BIT
    occupancy.medium = CODE_OF[view.medium]
    for cz in range((view.z >> 4) - reach, (view.z >> 4) + reach + 1):
        for cx in range((view.x >> 4) - reach, (view.x >> 4) + reach + 1):
            slot, mapped = slot_of(cx, cz), occupancy.chunks[cz % MAP_CHUNKS, cx % MAP_CHUNKS]
            wanted = land.chunks[slot].revision, occupancy.floor, occupancy.medium
            if (mapped.revision, mapped.floor, mapped.medium) != wanted:
                _map_chunk(world, view.columns, slot, cx % MAP_CHUNKS * 16, cz % MAP_CHUNKS * 16)
                mapped.revision, mapped.floor, mapped.medium = wanted


@compiled
def _map_chunk(world: World, columns: np.ndarray, slot: int, left: int, back: int) -> None:
    words, floor = world.land.occupancy.words, world.land.occupancy.floor
    top, medium = world.land.chunks[slot].top, np.uint16(world.land.occupancy.medium)
    for column in range(LAYER):
        columns[column] = 1 | (-1 << min(max(top - floor, 0), _TOP_BIT) if medium else 0)
    for y in range(max(floor + 1, 0), top):
        layer = pool_of(world)[place_of(world, slot << SLOT_SHIFT | y * LAYER) :]
        bit = np.int32(1 << min(y - floor, _TOP_BIT))
        for column in range(LAYER):
            columns[column] |= (
                bit if np.uint16(layer[column] & CODE_BITS) != medium else np.int32(0)
            )
    for row in range(16):
        by_x, by_z = words[0, left + row], words[1, back + row]
        for along in range(16):
            # A row ends with a copy of its start, so that a load may run over.
            by_x[back + along] = by_x[(back or MAP_SIDE) + along] = columns[along * 16 + row]
            by_z[left + along] = by_z[(left or MAP_SIDE) + along] = columns[row * 16 + along]


@inlined
def first_matter(world: World, view: View, rays: Rays) -> Ints:
    """The depth at which rays enter the first cell that may hold anything else."""
    by_z = rays.gap[FACE_Z, _MIDDLE_LANE] < rays.gap[FACE_X, _MIDDLE_LANE]
    ahead, aside = (FACE_Z, FACE_X) if by_z else (FACE_X, FACE_Z)
    words, floor = world.land.occupancy.words[int(by_z)], world.land.occupancy.floor
    row, way = (view.z if by_z else view.x) % MAP_SIDE, rays.way[ahead, _MIDDLE_LANE]
    leaves, gap = load(rays.next[ahead]), load(rays.gap[ahead])
    turns, turn_gap, turn_way = load(rays.next[aside]), load(rays.gap[aside]), load(rays.way[aside])
    # The columns that are loaded follow the middle ray, in 65,536ths.
    drift = rays.way[aside, _MIDDLE_LANE] * rays.gap[ahead, _MIDDLE_LANE] * 2.0**16
    drift = int(drift / rays.gap[aside, _MIDDLE_LANE])
    column = ints((view.x if by_z else view.z) % MAP_SIDE)
    window = ((view.x if by_z else view.z) % MAP_SIDE - LANES // 2 + 1) << 16

    # Heights are reckoned a little early and late, so that rounding hides no layer.
    rising, end = load(rays.way[FACE_Y]) > 0, load(rays.end)
    climb = load(rays.way[FACE_Y]) / load(rays.gap[FACE_Y])
    level = where(rising, 1, 0) + (view.y - floor) - load(rays.next[FACE_Y]) * climb
    margin = load(rays.way[FACE_Y]) * _MARGIN
    early, late = level - margin, level + margin
    from_bit, to_bit = where(rising, -1, -2), where(rising, -2, -1)

    since = from_bit << ints(view.y - floor)
    unsure = load(rays.way[ahead]) != way  # such a ray stops at once, and goes on cell by cell
    flying, halfway, finish, first_bits, second_bits = ints(-1), end, end, end, end
    while True:
        # In a row, a ray lies in one column until `middle`, and then in the next one or two.
        left = window >> 16
        loaded = load(words[np.uint32(row), np.uint8(_wrapped(left)) :])
        middle, before = minimum(turns, leaves), column - left
        first, second = pick(loaded, before & LANES - 1), ints(0)
        for _ in range(2):
            turned = turns < leaves
            column, turns = column + (turn_way & turned), turns + (turn_gap & turned)
            second |= pick(loaded, column - left & LANES - 1)
        unsure |= (turns < leaves) | ((before | column - left) & -LANES != 0)
        first = (first | unsure) & (since ^ to_bit << _layer(late, climb, middle))
        second &= from_bit << _layer(early, climb, middle) ^ to_bit << _layer(late, climb, leaves)
        halfway, finish = where(flying, middle, halfway), where(flying, leaves, finish)
        first_bits, second_bits = (
            where(flying, first, first_bits),
            where(flying, second, second_bits),
        )
        flying &= (first | second == 0) & (leaves < end)
        if not any_lane(flying):
            break
        since = from_bit << _layer(early, climb, leaves)
        leaves += gap
        row, window = _wrapped(row + way), window + drift

    # The first layer with a bit set is reached within the part of the row where it was found.
    bits = where(first_bits != 0, first_bits, second_bits)
    layer = highest_bit(where(rising, bits & 0 - bits, bits))
    layers_crossed = (layer - (view.y - floor)) * load(rays.way[FACE_Y])
    reached = load(rays.next[FACE_Y]) + (layers_crossed - 1) * load(rays.gap[FACE_Y])
    start = where(finish == load(rays.next[ahead]), 0, finish - gap)
    start, finish = where(first_bits != 0, start, halfway), where(first_bits != 0, halfway, finish)
    return where(bits != 0, clamp(where(layers_crossed > 0, reached, 0), start, finish), end)


@inlined
def _layer(level: Floats, climb: Floats, depth: Ints) -> Ints:
    return ints(clamp(level + climb * floats(depth), 0.0, _TOP_BIT))


@inlined
def _wrapped(place: int) -> int:
    return place + MAP_SIDE * (place < 0) - MAP_SIDE * (place >= MAP_SIDE)
