"""What grows in a single column: grass, flowers, cactus, reeds and lily pads. And snow and ice."""

from orebound.compiled import compiled
from orebound.game import biomes, things
from orebound.sim.terrain import landscapes, noise
from orebound.sim.terrain.noise import fraction, key_at, salted, smooth
from orebound.sim.terrain.site import Site, ground_at, lowest_around

SNOW_LINE = 95


@compiled
def grow_plants(site: Site, cx: int, cz: int) -> None:
    row = site.rows[cz, cx]
    plants, meadows = salted(site.seed, noise.PLANTS), salted(site.seed, noise.MEADOWS)
    for z in range(cz * 16, cz * 16 + 16):
        for x in range(cx * 16, cx * 16 + 16):
            y = max(ground_at(site, x, z), site.sea_level)
            while site.blocks[row, y, z & 15, x & 15] == things.AIR:
                y -= 1
            if site.blocks[row, y + 1, z & 15, x & 15] != things.AIR:
                continue
            if site.blocks[row, y, z & 15, x & 15] == things.DIRT:  # bared by a cave or a lake
                site.blocks[row, y, z & 15, x & 15] = things.GRASS
            in_snow = landscapes.BIOME[site.landscape[z, x]] == biomes.SNOWY
            if in_snow and site.blocks[row, y, z & 15, x & 15] == things.WATER:
                site.blocks[row, y, z & 15, x & 15] = things.ICE
                continue
            # Plants come in clumps: this is 1 on average.
            lushness = 1 + smooth(meadows, (site.x0 + x) / 9, (site.z0 + z) / 9)
            key = key_at(plants, site.x0 + x, site.z0 + z)
            plant, height = _plant(site, x, y, z, fraction(key) * 1.2 / lushness**2, key)
            for above in range(y + 1, y + 1 + height):
                if site.blocks[row, above, z & 15, x & 15] != things.AIR:
                    break
                site.blocks[row, above, z & 15, x & 15] = plant
                site.tops[row] = max(site.tops[row], above + 1)


@compiled
def _plant(site: Site, x: int, y: int, z: int, luck: float, key: int) -> tuple[int, int]:
    """What stands on block (x, y, z), and how tall it is. Low luck brings the rare plants."""
    floor = site.blocks[site.rows[z >> 4, x >> 4], y, z & 15, x & 15]
    landscape = site.landscape[z, x]
    biome = landscapes.BIOME[landscape]
    is_freezing = biome == biomes.SNOWY or (biome == biomes.MOUNTAINS and y >= SNOW_LINE)
    if is_freezing and things.IS_SOLID[floor]:
        return things.SNOW_LAYER, 1
    if luck > 0.6:
        return things.AIR, 0
    if floor == things.WATER:
        return things.LILY_PAD, int(biome == biomes.SWAMP and luck < 0.03)
    if floor != things.GRASS and floor != things.SAND:
        return things.AIR, 0
    if y == site.sea_level and luck < 0.02 and lowest_around(site, x, z) < y:
        return things.REEDS, 2 + (key & 3) // 2
    if floor == things.SAND:
        if biome != biomes.DESERT or luck > 0.006:
            return things.AIR, 0
        return (things.CACTUS, 1 + key % 3) if luck < 0.003 else (things.DEAD_BUSH, 1)
    if luck < landscapes.FLOWERS[landscape]:
        return (things.POPPY if key % 3 == 0 else things.DANDELION), 1
    if luck < landscapes.GRASS[landscape]:
        if key & 31 == 0:
            return things.DOUBLE_PLANT, 2
        among_conifers = biome == biomes.TAIGA or biome == biomes.GIANT_TAIGA
        return (things.FERN if among_conifers and key % 5 else things.TALLGRASS), 1
    return things.AIR, 0
