"""What a second core gains."""

from functools import partial

from benchmarks.speed.timing import Rows, Settings, rates
from benchmarks.speed.workloads import BATCH, FOREST, batched, macro_ticks


def cores(settings: Settings) -> Rows:
    yield "Threads", "One", "Two", "Ratio"
    for name, workload in {
        f"Steps/s in forest, `make_vec` of {4 * BATCH}": partial(batched, FOREST, 4 * BATCH),
        f"Ticks/s under the macros, {4 * BATCH} worlds": partial(macro_ticks, worlds=4 * BATCH),
        f"Ticks/s under the macros, {BATCH} worlds": macro_ticks,
    }.items():
        one, two = rates(settings.seconds, workload(threads=1), workload(threads=2))
        yield name, f"{one:,.0f}", f"{two:,.0f}", f"{two / one:.2f}x"
