"""Rates on one core, beside the peers'."""

from functools import partial
from typing import Any

import crafter
import gymnasium

from benchmarks.speed.peers import craftax_steps, crafter_steps
from benchmarks.speed.timing import Rows, Settings, one_core, rates, resetting
from benchmarks.speed.workloads import (
    BATCH,
    DIAMOND,
    FOREST,
    batched,
    diamond_episodes,
    macro_ticks,
    replaying,
    single,
)

SCENES: dict[str, dict[str, Any]] = {
    "Any biome, by day": {},
    "Night with mobs": {"time": 18000},
    "Underground": {
        "position": (0.5, 20, 0.5),
        "boxes": [("air", -12, 20, -12, 12, 23, 12), ("torch", 2, 20, 2, 2, 20, 2)],
    },
    "Underwater": {
        "position": (0.5, 45, 0.5),
        "boxes": [("water", -80, 45, -80, 80, 62, 80), ("air", -80, 63, -80, 80, 130, 80)],
    },
}


def steps(settings: Settings) -> Rows:
    workloads = {
        f"Steps/s with frames in forest, `make_vec` of {BATCH}": batched(FOREST, BATCH),
        "The same, one `make` env": single(),
        "Ticks/s replaying diamond episodes, a frame each": replaying(diamond_episodes()),
        "Ticks/s under the `craftrl` macros, resets included": macro_ticks(1),
    }
    yield "One core", "Orebound", "Craftax", "Over Craftax", "Crafter", "Over Crafter"
    with one_core():
        peers = craftax_steps(), crafter_steps()
        for name, workload in workloads.items():
            ours, *theirs = rates(settings.seconds, workload, *peers)
            beside = (text for peer in theirs for text in (f"{peer:,.0f}", f"{ours / peer:.2f}x"))
            yield name, f"{ours:,.0f}", *beside
        env, other = gymnasium.make(DIAMOND), crafter.Env(seed=0)
        resets = resetting(lambda seed: env.reset(seed=seed)), resetting(lambda _: other.reset())
        ours, peer = (1e3 / rate for rate in rates(settings.seconds, *resets))
    yield "Reset to first frame, ms", f"{ours:.1f}", "", "", f"{peer:.1f}", f"{peer / ours:.2f}x"


def scenes(settings: Settings) -> Rows:
    in_diamond = partial(batched, DIAMOND, BATCH)
    workloads = {f"Forest, a batch of {n}": partial(batched, FOREST, n) for n in (1, 256)}
    workloads |= {name: partial(in_diamond, options) for name, options in SCENES.items()}
    if settings.world:
        workloads["A real save"] = partial(in_diamond, world=settings.world)
    workloads["Any biome, without frames"] = partial(in_diamond, pov=False)
    yield "`make_vec`, one core", "Steps/s", "Over Craftax"
    with one_core():
        craftax = craftax_steps()
        for name, workload in workloads.items():
            ours, peer = rates(settings.seconds, workload(), craftax)
            yield name, f"{ours:,.0f}", f"{ours / peer:.2f}x"
