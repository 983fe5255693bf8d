"""Turns the site's maps into blocks: bedrock, stone, soil and the sea."""

from orebound.compiled import compiled
from orebound.game import things
from orebound.sim.terrain import landscapes, noise
from orebound.sim.terrain.noise import key_at
from orebound.sim.terrain.site import CEILING, Site, chunk_key, ground_at

BEDROCK_LAYERS = 5


@compiled
def lay_strata(site: Site, cx: int, cz: int) -> None:
    row = site.rows[cz, cx]
    lowest, highest = CEILING, site.sea_level
    for z in range(cz * 16, cz * 16 + 16):
        for x in range(cx * 16, cx * 16 + 16):
            lowest = min(lowest, ground_at(site, x, z))
            highest = max(highest, ground_at(site, x, z))
    site.tops[row] = highest + 1
    for y in range(CEILING):
        block = things.STONE if y < lowest else things.WATER if y <= site.sea_level else things.AIR
        for z in range(16):
            for x in range(16):
                site.blocks[row, y, z, x] = block
    key = chunk_key(site, noise.BEDROCK, cx, cz)
    for z in range(16):
        for x in range(16):
            _lay_column(site, cx * 16 + x, cz * 16 + z, lowest, key_at(key, x, z))


@compiled
def _lay_column(site: Site, x: int, z: int, stone_below: int, key: int) -> None:
    row = site.rows[z >> 4, x >> 4]
    site.biomes[row, z & 15, x & 15] = landscapes.BIOME[site.landscape[z, x]]
    for y in range(BEDROCK_LAYERS):
        is_bedrock = (key >> 8 * y & 255) * BEDROCK_LAYERS >= 256 * y
        site.blocks[row, y, z & 15, x & 15] = things.BEDROCK if is_bedrock else things.STONE
    ground, soil = ground_at(site, x, z), site.soil[z, x]
    soil_from = ground - site.soil_depth[z, x]
    for y in range(stone_below, soil_from):
        site.blocks[row, y, z & 15, x & 15] = things.STONE
    for y in range(soil_from, ground):
        site.blocks[row, y, z & 15, x & 15] = soil
    site.blocks[row, ground, z & 15, x & 15] = site.cover[z, x]
    if landscapes.COVER[site.landscape[z, x]] == soil == things.SAND:
        for y in range(min(soil_from, site.sea_level) - (key >> 48 & 3), soil_from):
            site.blocks[row, y, z & 15, x & 15] = things.SANDSTONE
