"""Compares generated terrain, or a save, with figures measured on real Minecraft worlds.

python -m benchmarks.terrain [--worlds 300] [--world PATH]
"""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import tyro
from numpy.typing import NDArray

from orebound.game import biomes, things
from orebound.sim.terrain.choice import open_terrain
from orebound.sim.terrain.source import Terrain

REAL = json.loads((Path(__file__).parents[1] / "tests/oracle/terrain_stats.json").read_text())
SIDE = 4  # chunks along a sampled square
SPREAD = 9  # chunks from the spawn to a square: the real saves are that large
BLOCKS = ("iron_ore", "diamond_ore", "coal_ore", "cave_air", "lava", "gravel", "dirt", "granite")
BLOCKS += ("gold_ore", "redstone_ore", "lapis_ore", "log", "tallgrass", "water", "obsidian")
TUNNEL_EVENTS = ("diamond dug", "diamond exposed", "iron dug", "iron exposed", "lava", "cave")
# Metres of straight tunnel for each event, by the height of the feet, in 5,551 real chunks.
REAL_TUNNELS = {
    6: (797, 288, 138, 56, 98, 2433),
    11: (992, 342, 139, 57, 143, 120),
    12: (976, 380, 142, 56, 1260, 121),
}
_ON_GROUND = (things.CACTUS, things.PUMPKIN, things.ICE, things.PLANKS)
IS_GROUND = things.IS_SOLID & ~things.IS_LOG & ~things.IS_LEAVES
IS_GROUND[list(_ON_GROUND)] = False


def _pooled(*names: str) -> dict:
    """The real figures of a biome together with its variants, as our maps do not part them."""
    parts = [REAL["by_biome"][name] for name in names]
    areas = np.array([part["chunks"] for part in parts])
    lands = areas * [1 - part["water_share"] for part in parts]
    pooled: dict = {
        key: np.average([part[key] for part in parts], weights=areas)
        for key in ("water_share", "logs_per_chunk", "leaves_per_chunk")
    }
    for key in ("land_height", "mean_abs_dh"):
        pooled[key] = {
            each: np.average([part[key][each] for part in parts], weights=lands)
            for each in parts[0][key]
        }
    return pooled


REAL_BIOMES = {
    "forest": _pooled("forest", "wooded_hills"),
    "dark_forest": _pooled("dark_forest"),
    "plains": _pooled("plains", "sunflower_plains"),
    "taiga": _pooled("taiga", "taiga_hills"),
    "mountains": _pooled("mountains", "wooded_mountains"),
    "swamp": _pooled("swamp"),
    "savanna": _pooled("savanna", "savanna_plateau"),
    "desert": _pooled("desert", "desert_hills"),
}


class Square(NamedTuple):
    blocks: NDArray[np.uint8]  # [y, z, x]
    biomes: NDArray[np.uint8]  # [z, x]
    ground: NDArray[np.int64]  # the y of the top rock or soil
    dry: NDArray[np.bool_]


class Figure(NamedTuple):
    ours: float
    real: float

    @property
    def error(self) -> float:
        return self.ours / self.real - 1


class Tally:
    """Ratios of sums over many squares."""

    def __init__(self) -> None:
        self._sums: dict[str, NDArray[np.float64]] = defaultdict(lambda: np.zeros(2))
        self._real: dict[str, float] = {}

    def add(self, name: str, real: float, amount: float, per: float) -> None:
        self._sums[name] += (amount, per)
        self._real[name] = real

    def figures(self) -> dict[str, Figure]:
        sums = self._sums.items()
        return {name: Figure(top / per, self._real[name]) for name, (top, per) in sums if per}


def squares(terrain: Terrain, worlds: int) -> Iterator[Square]:
    """One from near the spawn of each world."""
    grid = np.indices((SIDE, SIDE))[::-1].reshape(2, -1).T
    for seed in range(worlds):
        offset = np.random.default_rng(seed).integers(-SPREAD, SPREAD + 1, 2) - SIDE // 2
        chunks = terrain.chunks(
            seed, grid + (np.array(terrain.start(seed)[::2]) // 16).astype(int) + offset
        )
        blocks = np.zeros((len(grid), chunks.tops.max() + 1, 16, 16), np.uint8)
        for n, top in enumerate(chunks.tops):
            blocks[n, :top] = chunks.blocks[n, :top]
        whole = _join(blocks)
        ground = len(whole) - 1 - IS_GROUND[whole[::-1]].argmax(axis=0)
        dry = ~things.IS_WATER[np.take_along_axis(whole, ground[None] + 1, 0)[0]]
        yield Square(whole, _join(chunks.biomes[:, None])[0], ground, dry)


def measure(terrain: Terrain, worlds: int) -> dict[str, Figure]:
    tally = Tally()
    for square in squares(terrain, worlds):
        _count_blocks(tally, square)
        _count_tunnels(tally, square)
        _count_surface(tally, square, "all", REAL["surface"], np.ones_like(square.dry))
        for name, real in REAL_BIOMES.items():
            inside = square.biomes == getattr(biomes, name.upper())
            _count_surface(tally, square, name, real, inside)
    return tally.figures()


def measure_treechop(worlds: int) -> dict[str, Figure]:
    tally, real = Tally(), REAL["treechop_world"]["surface"]
    for square in squares(open_terrain("forest"), worlds):
        _count_surface(tally, square, "Treechop", real, square.dry)
    return tally.figures()


def _join(chunks: NDArray[np.uint8]) -> NDArray[np.uint8]:
    tiles = chunks.reshape(SIDE, SIDE, -1, 16, 16)
    return tiles.transpose(2, 0, 3, 1, 4).reshape(-1, SIDE * 16, SIDE * 16)


def _count_blocks(tally: Tally, square: Square) -> None:
    """In land chunks: those with under a tenth of their surface under water."""
    is_land = square.dry.reshape(SIDE, 16, SIDE, 16).mean(axis=(1, 3)) > 0.9
    columns = is_land.repeat(16, 0).repeat(16, 1)
    blocks = square.blocks[:, columns]
    y = np.arange(len(blocks))
    for name in BLOCKS:
        real = REAL["land_chunks"]["blocks_per_chunk"][name]
        if name == "cave_air":
            found = (blocks == things.AIR) & (y[:, None] < square.ground[columns])
        else:
            found = np.isin(things.NAMES, (name, f"flowing_{name}"))[blocks]
        by_layer = found.sum(axis=1)
        tally.add(f"{name} per land chunk", real["total"], by_layer.sum(), is_land.sum())
        if name in ("iron_ore", "diamond_ore", "cave_air", "lava", "water"):
            for (low, high), count in zip(REAL["y_bands"], real["by_band"]):
                if count > real["total"] / 60:
                    amount = by_layer[low : high + 1].sum()
                    tally.add(f"{name} at y {low}-{high}", count, amount, is_land.sum())


def _count_surface(
    tally: Tally, square: Square, name: str, real: dict, inside: NDArray[np.bool_]
) -> None:
    land = inside & square.dry
    columns = inside.sum()
    if real["water_share"]:
        tally.add(f"{name}: share under water", real["water_share"], columns - land.sum(), columns)
    heights = square.ground[land]
    tally.add(f"{name}: height", real["land_height"]["mean"], heights.sum(), len(heights))
    for apart in (1, 4, 16):
        for ground, counts in ((square.ground, land), (square.ground.T, land.T)):
            rises = np.abs(ground[apart:] - ground[:-apart])[counts[apart:] & counts[:-apart]]
            real_rise = real["mean_abs_dh"][str(apart)]
            tally.add(f"{name}: rise over {apart}", real_rise, rises.sum(), len(rises))
    for what, is_it in (("logs", things.IS_LOG), ("leaves", things.IS_LEAVES)):
        if real[f"{what}_per_chunk"] > 0.5:
            amount = is_it[square.blocks[50:, inside]].sum()
            tally.add(f"{name}: {what} per chunk", real[f"{what}_per_chunk"], amount, columns / 256)


def _count_tunnels(tally: Tally, square: Square) -> None:
    """Tunnels 1 wide and 2 high along x. A run of metres that all meet a thing is one event."""
    for feet, real_metres in REAL_TUNNELS.items():
        layers = square.blocks[feet - 1 : feet + 3]
        dug = layers[1:3, 1:-1]
        touched = np.concatenate([layers[:, 1:-1], layers[1:3, :-2], layers[1:3, 2:]])
        meetings = (
            dug == things.DIAMOND_ORE,
            touched == things.DIAMOND_ORE,
            dug == things.IRON_ORE,
            touched == things.IRON_ORE,
            things.IS_LAVA[touched],
            dug == things.AIR,
        )
        for event, real, meeting in zip(TUNNEL_EVENTS, real_metres, meetings):
            met = meeting.any(axis=0)
            starts = met[:, 1:] & ~met[:, :-1]
            tally.add(f"tunnel at y {feet}: metres per {event}", real, starts.size, starts.sum())


def main(worlds: int = 300, world: Path | None = None) -> None:
    """Prints our figures beside the real ones.

    Args:
        worlds: how many seeds to sample, 16 chunks from each.
        world: a Minecraft save to measure in place of the generator.
    """
    figures = measure(open_terrain("default", world), worlds)
    if world is None:
        figures |= measure_treechop(worlds // 4)
    print("|Figure|Ours|Real|Difference|\n|-|-|-|-|")
    for name, figure in figures.items():
        print(f"|{name}|{figure.ours:.4g}|{figure.real:.4g}|{figure.error:+.0%}|")


if __name__ == "__main__":
    tyro.cli(main)
