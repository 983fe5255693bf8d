"""Opens a backend by name. Each is imported late: neither is light."""

from functools import partial
from typing import TYPE_CHECKING

from orebound.backend import Backend, backend_name
from orebound.task import Task

if TYPE_CHECKING:
    from orebound.arena.referee import Venue


def open_backend(
    task: Task, num_worlds: int = 1, name: str | None = None, threads: int | None = None
) -> Backend:
    """`name` defaults to OREBOUND_BACKEND, then to the simulator; `threads` to every core."""
    if task.grid is not None:
        name = backend_name(name)
        open_venue = partial(_open_venue, task, num_worlds, name, threads)
        return (
            task.arena.referee(task, num_worlds, name, open_venue) if task.arena else open_venue()
        )
    if backend_name(name) == "minerl":
        from orebound.real.backend import MineRLBackend

        return MineRLBackend(task, num_worlds)
    from orebound.sim.backend import Simulator

    return Simulator(task, num_worlds, threads)


def _open_venue(task: Task, num_worlds: int, name: str, threads: int | None) -> "Venue":
    if name == "minerl":
        from orebound.real.venue import MineRLVenue

        return MineRLVenue(task, num_worlds)
    from orebound.sim.venue import SimulatedVenue

    return SimulatedVenue(task, num_worlds, threads)
