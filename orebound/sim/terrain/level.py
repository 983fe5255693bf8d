"""Reads what a save says beside its chunks: how it was generated, and where its player stood."""

import math
import warnings
from pathlib import Path
from typing import Any, NamedTuple

from orebound.sim.terrain.anvil import DAMAGE, MAX_CHUNK_BYTES, parse_nbt


class Level(NamedTuple):
    generator: str = ""  # "flat" for a superflat world
    player: tuple[float, float, float] | None = None  # if it was in the overworld
    spawn: tuple[int, int] | None = None


def read_level(path: Path) -> Level:
    """`path` is a save or any part of it. A server keeps its players in files of their own."""
    folder = path if path.is_dir() else path.parent
    folder = folder.parent if folder.name == "region" else folder
    try:
        data = _read(folder / "level.dat").get("Data", {})
        players = sorted(folder.glob("playerdata/*.dat"), key=lambda file: file.stat().st_mtime)
        player = data.get("Player") or (_read(players[-1]) if players else {})
        position = None
        if "Pos" in player and player.get("Dimension", 0) == 0:
            x, y, z = map(float, player["Pos"])
            position = (x, y, z) if math.isfinite(x + y + z) else None
        spawn = (int(data["SpawnX"]), int(data["SpawnZ"])) if "SpawnX" in data else None
        return Level(str(data.get("generatorName", "")), position, spawn)
    except (*DAMAGE, AttributeError, OSError) as error:
        warnings.warn(f"cannot tell where the player of {folder} stood: {error!r}", stacklevel=2)
        return Level()


def _read(file: Path) -> Any:
    if not file.is_file() or not file.stat().st_size:
        return {}
    with file.open("rb") as packed:
        return parse_nbt(packed.read(MAX_CHUNK_BYTES))
