"""Shares a batch of worlds among threads. Kernels release the GIL."""

import os
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from itertools import pairwise

from orebound.errors import OreboundError


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Threads:
    def __init__(self, asked: int | None, most: int) -> None:
        if asked is not None and not (hasattr(asked, "__index__") and asked > 0):
            raise OreboundError(f"threads must be a whole number above 0, not {asked!r}")
        self.count = min(int(asked or usable_cores()), most)
        self._pool = ThreadPoolExecutor(self.count)  # starts no thread until it has work

    def share(
        self, work: Callable[[int, int, int], None], count: int, slow: Collection[int] = ()
    ) -> None:
        """Calls `work(thread, start, stop)` on parts of range(count), here and in the pool.

        Each of the `slow` is a part by itself, and is taken first.
        """
        threads = min(self.count, count)
        cuts = _shrinking_cuts(count, threads) if threads > 1 else (0, count)
        if slow:
            cut = pairwise(sorted({*cuts, *slow, *(each + 1 for each in slow)}))
            parts = iter(sorted(cut, key=lambda part: part[0] not in slow))
        else:
            parts = pairwise(cuts)

        def take_parts(thread: int) -> None:
            for part in parts:
                work(thread, *part)

        others = [self._pool.submit(take_parts, thread) for thread in range(1, threads)]
        try:
            take_parts(0)
        finally:
            for other in others:
                if not other.cancel():  # one that has yet to wake is not waited for
                    other.result()

    def close(self) -> None:
        self._pool.shutdown()


@lru_cache(maxsize=256)
def _shrinking_cuts(count: int, threads: int) -> tuple[int, ...]:
    """Worlds differ in cost. Ending on small parts lets the threads finish together."""
    cuts = [0]
    while cuts[-1] < count:
        cuts.append(cuts[-1] + max((count - cuts[-1]) // (2 * threads), 1))
    return tuple(cuts)
