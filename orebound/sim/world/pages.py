"""Hands out a world's pages. A kernel cannot enlarge the pool: it stops and Python does."""

from typing import Any

from numba import types
from numba.core import cgutils

from orebound.compiled import compiled, intrinsic
from orebound.sim.world.state import World
from orebound.sim.world.storage import PAGE_CELLS, PAGE_SHIFT, PAGES_A_CHUNK

RESERVE = 32  # pages kept for the blocks that one tick may set. Light waits rather than take them


@intrinsic
def pool_of(typing: Any, world: Any) -> Any:
    """Every cell of a world's pool, as an array. Only an intrinsic may return a new one."""
    land = world.typeof("land")
    pool, cells = land.typeof("pool"), types.Array(types.uint16, 1, "C")

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def field(name: str, kind: Any) -> Any:
            offset = world.offset("land") + land.offset("pool") + pool.offset(name)
            place = cgutils.get_record_member(
                builder, values[0], offset, context.get_value_type(kind)
            )
            return builder.load(place)

        array, two = context.make_array(cells)(context, builder), cgutils.intp_t(2)
        data, size = field("address", types.CPointer(types.uint16)), field("size", types.int64)
        context.populate_array(
            array, data=data, shape=[size], strides=[two], itemsize=two, meminfo=None
        )
        return array._getvalue()

    return cells(world), lower


@compiled
def has_room(world: World, pages: int) -> bool:
    return world.land.pool.spare >= RESERVE + pages


@compiled
def take_page(world: World, page: int) -> None:
    """Gives a page cells of its own, all sunlit air."""
    pool, cells = world.land.pool, pool_of(world)
    if pool.freed:
        first = pool.freed << PAGE_SHIFT
        pool.freed = cells[first]
    else:
        first = pool.fresh << PAGE_SHIFT
        pool.fresh += 1
    pool.spare -= 1
    world.land.pages[page] = first
    taken = cells[first:]
    for cell in range(PAGE_CELLS):
        taken[cell] = 0


@compiled
def free_pages(world: World, slot: int, lowest: int) -> None:
    land = world.land
    for page in range(slot * PAGES_A_CHUNK + lowest, (slot + 1) * PAGES_A_CHUNK):
        first = land.pages[page]
        if first:
            pool_of(world)[first] = land.pool.freed
            land.pool.freed, land.pages[page] = first >> PAGE_SHIFT, 0
            land.pool.spare += 1
