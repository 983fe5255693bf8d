"""Opens a backend by name. Each is imported late: neither is light."""

from orebound.backend import Backend, backend_name
from orebound.task import Task


def open_backend(
    task: Task, num_worlds: int = 1, name: str | None = None, threads: int | None = None
) -> Backend:
    """`name` defaults to OREBOUND_BACKEND, then to the simulator; `threads` to every core."""
    if backend_name(name) == "minerl":
        from orebound.real.backend import MineRLBackend

        return MineRLBackend(task, num_worlds)
    from orebound.sim.backend import Simulator

    return Simulator(task, num_worlds, threads)
