"""Which landscape lies where: regions with ragged borders, hills in them, shores and rivers."""

import math

from orebound.compiled import compiled
from orebound.sim.terrain import landscapes, noise
from orebound.sim.terrain.noise import fraction, key_at, rough, salted, smooth

REGION_SIZE = 256.0
HILL_SIZE = 64.0
BASIN_SIZE = 170.0  # rivers run between some of the basins
TREECHOP_BASIN_SIZE = 32.0  # its generator options ask for many more rivers
SHORE_WIDTH = 16.0
RIVER_HALF_WIDTH = 5.5
SEA_BELOW, DEEP_SEA_BELOW = -0.3, -0.6  # of the continents' noise
WARM_BELOW, MILD_BELOW, COLD_BELOW = -0.4, 0.12, 0.72  # of the climates' noise
RARITY_CHANCE = 1 / 13
HILL_CHANCE = 1 / 3
ISLAND_CHANCE = 0.04


@compiled
def landscape_at(seed: int, column_x: int, column_z: int, all_forest: bool) -> int:
    x = column_x + 30 * rough(salted(seed, noise.WARP_X), column_x / 80, column_z / 80, 4)
    z = column_z + 30 * rough(salted(seed, noise.WARP_Z), column_x / 80, column_z / 80, 4)
    cell, _, _ = _nearest_cells(salted(seed, noise.HILLS), x, z, HILL_SIZE)
    hilliness = fraction(key_at(seed, cell[0], cell[1]))
    if all_forest:
        if _is_river(seed, x, z, TREECHOP_BASIN_SIZE):
            return landscapes.RIVER
        return landscapes.HILLS[landscapes.FOREST] if hilliness < HILL_CHANCE else landscapes.FOREST
    cell, next_cell, inland = _nearest_cells(salted(seed, noise.REGIONS), x, z, REGION_SIZE)
    landscape = _region(seed, cell[0], cell[1])
    if landscape == landscapes.DEEP_OCEAN and hilliness < ISLAND_CHANCE:
        return landscapes.PLAINS if hilliness < ISLAND_CHANCE / 2 else landscapes.FOREST
    if _is_sea(landscape):
        return landscape if inland > 2 * SHORE_WIDTH else landscapes.OCEAN
    if _is_river(seed, x, z, BASIN_SIZE):
        return landscapes.RIVER
    if inland > SHORE_WIDTH:
        return landscapes.HILLS[landscape] if hilliness < HILL_CHANCE else landscape
    if landscape != landscapes.SWAMP and _is_sea(_region(seed, next_cell[0], next_cell[1])):
        return landscapes.STONE_SHORE if landscape == landscapes.MOUNTAINS else landscapes.BEACH
    return landscape


@compiled
def _region(seed: int, x: int, z: int) -> int:
    key = key_at(salted(seed, noise.CLIMATES), x, z)
    land = smooth(salted(seed, noise.CONTINENTS), x / 4 + 0.4, z / 4 + 0.4) + fraction(key) - 0.5
    if land < SEA_BELOW:
        return landscapes.DEEP_OCEAN if land < DEEP_SEA_BELOW else landscapes.OCEAN
    chill = smooth(salted(seed, noise.CLIMATES), x / 4 + 0.1, z / 4 + 0.1)
    climate = int(chill > WARM_BELOW) + int(chill > MILD_BELOW) + int(chill > COLD_BELOW)
    if fraction(key_at(salted(seed, noise.RARITIES), (x + 2) >> 2, (z + 2) >> 2)) < RARITY_CHANCE:
        return landscapes.RARITIES[climate]
    return landscapes.CLIMATES[climate, key % landscapes.CLIMATES.shape[1]]


@compiled
def _is_sea(landscape: int) -> bool:
    return landscapes.BIOME[landscape] == landscapes.BIOME[landscapes.OCEAN]


@compiled
def _is_river(seed: int, x: float, z: float, basin_size: float) -> bool:
    key = salted(seed, noise.RIVERS)
    basin, other, inland = _nearest_cells(key, x, z, basin_size)
    sides = key_at(key, basin[0], basin[1]) ^ key_at(key, other[0], other[1])
    return inland < RIVER_HALF_WIDTH and sides & 1 == 1


@compiled
def _nearest_cells(
    key: int, x: float, z: float, size: float
) -> tuple[tuple[int, int], tuple[int, int], float]:
    """Of a Voronoi pattern: the cell of a point, the next nearest, and the way to their border."""
    x, z = x / size + fraction(key), z / size + (key & 255) / 256
    west, north = math.floor(x) - 1, math.floor(z) - 1
    first = second = (math.inf, 0.0, 0.0, 0, 0)
    for cell_z in range(north, north + 3):
        for cell_x in range(west, west + 3):
            jitter = key_at(key, cell_x, cell_z)
            dx, dz = cell_x + fraction(jitter) - x, cell_z + (jitter >> 8 & 255) / 256 - z
            this = (dx * dx + dz * dz, dx, dz, cell_x, cell_z)
            if this[0] < first[0]:
                first, second = this, first
            elif this[0] < second[0]:
                second = this
    near, near_x, near_z, cell_x, cell_z = first
    far, far_x, far_z, next_x, next_z = second
    apart = math.sqrt((far_x - near_x) ** 2 + (far_z - near_z) ** 2)
    return (cell_x, cell_z), (next_x, next_z), size * (far - near) / (2 * apart)
