"""Sky light and block light, each from 0 to 15."""

from orebound.game import things
from orebound.sim.compiled import compiled
from orebound.sim.world.cells import block_at, top_at
from orebound.sim.world.state import World


@compiled
def sky_light(world: World, x: int, y: int, z: int) -> int:
    level = 15
    for above in range(y, top_at(world, x, z)):
        level -= things.OPACITY[block_at(world, x, above, z)]
        if level <= 0:
            return 0
    return level


@compiled
def block_light(world: World, x: int, y: int, z: int) -> int:
    return things.GLOW[block_at(world, x, y, z)]


@compiled
def settle_light(world: World) -> None:
    """Brings light up to date with every `set_block` since the last call."""
