"""Springs in the walls of caves, with their streams already run out as far as the chunk's edge."""

import numpy as np

from orebound.compiled import compiled
from orebound.game import things
from orebound.sim.terrain import noise
from orebound.sim.terrain.shapes import IN_ROCK, REPLACES
from orebound.sim.terrain.site import Site, chunk_key, reseed
from orebound.sim.world.chance import below

WATER_TRIES, LAVA_TRIES = 50, 20
_SIDES = np.array([(1, 0), (-1, 0), (0, 1), (0, -1)])


@compiled
def open_springs(site: Site, cx: int, cz: int) -> None:
    reseed(site, chunk_key(site, noise.SPRINGS, cx, cz))
    row = site.rows[cz, cx]
    for attempt in range(WATER_TRIES + LAVA_TRIES):
        liquid = things.WATER if attempt < WATER_TRIES else things.LAVA
        span = 248 if liquid == things.WATER else below(site.random, 240) + 8
        y = below(site.random, below(site.random, span) + 8)
        x, z = 1 + below(site.random, 14), 1 + below(site.random, 14)
        if 0 < y < site.ground[cz * 16 + z, cx * 16 + x] and _is_niche(site, row, x, y, z):
            site.blocks[row, y, z, x] = liquid
            _run_out(site, row, x, y, z, liquid)


@compiled
def _is_niche(site: Site, row: int, x: int, y: int, z: int) -> bool:
    """Whether there is air on one side, and rock on the five others."""
    is_rock = REPLACES[IN_ROCK]
    rock = int(is_rock[site.blocks[row, y - 1, z, x]]) + int(is_rock[site.blocks[row, y + 1, z, x]])
    air = 0
    for side in range(len(_SIDES)):
        block = site.blocks[row, y, z + _SIDES[side, 1], x + _SIDES[side, 0]]
        rock += int(is_rock[block])
        air += int(block == things.AIR)
    return rock == 5 and air == 1


@compiled
def _run_out(site: Site, row: int, x: int, y: int, z: int, liquid: int) -> None:
    """Liquid spreads over a layer until it finds a drop, and carries on from the foot of that."""
    thinning = 1 if liquid == things.WATER else 2
    while True:
        x, z = _spread(site, row, x, y, z, liquid, thinning)
        if x < 0:
            return
        while site.blocks[row, y - 1, z, x] == things.AIR:
            y -= 1
            site.blocks[row, y, z, x] = liquid + things.FALLING_LEVEL
        if liquid <= site.blocks[row, y - 1, z, x] <= liquid + things.FALLING_LEVEL:
            return


@compiled
def _spread(
    site: Site, row: int, x: int, y: int, z: int, liquid: int, thinning: int
) -> tuple[int, int]:
    """Floods outwards from a cell. Returns the first cell that has air under it, or -1s."""
    site.flood[0].x, site.flood[0].z, site.flood[0].level = x, z, 0
    done, count = 0, 1
    while done < count:
        wet = site.flood[done]
        if liquid == things.WATER and site.blocks[row, y - 1, wet.z, wet.x] == things.LAVA:
            site.blocks[row, y - 1, wet.z, wet.x] = things.OBSIDIAN
        level = wet.level + thinning
        for side in range(len(_SIDES)):
            x, z = wet.x + _SIDES[side, 0], wet.z + _SIDES[side, 1]
            reached = level < things.FALLING_LEVEL and 0 <= x < 16 and 0 <= z < 16
            if not reached or site.blocks[row, y, z, x] != things.AIR:
                continue
            site.blocks[row, y, z, x] = liquid + level
            if site.blocks[row, y - 1, z, x] == things.AIR:
                return x, z
            site.flood[count].x, site.flood[count].z, site.flood[count].level = x, z, level
            count += 1
        done += 1
    return -1, -1
