"""The kernel that plays macros, or a task's own actions, in many worlds."""

import numpy as np
from numpy.typing import NDArray

from orebound.compiled import compiled, kernel
from orebound.records import record
from orebound.sim.rules.raw import read_raw
from orebound.sim.rules.tick import play_tick
from orebound.sim.world.horizon import needs_chunks
from orebound.sim.world.state import World
from orebound.tasks.episodes import actions, handlers
from orebound.tasks.episodes.observations import observe
from orebound.tasks.episodes.records import Rules, State

Floats = NDArray[np.float32]

# One world's share of a call. It plays the rows from `first` to `stop` of the ticks or, if it
# `acts`, the macros of its `action`.
JOB = record(
    ints="world first stop ticks ending held",
    floats="reward",
    flags="acts begun wants_chunks won",
    action=(np.float64, 4),
)


@kernel
def play(
    worlds: np.ndarray,
    table: np.ndarray,
    states: np.ndarray,
    rows: Floats | None,
    jobs: np.ndarray,
    ticks: Floats,
    counts: NDArray[np.int64],
    start: int,
    stop: int,
) -> int:
    """Works through the jobs from `start` to `stop`, and returns where it stopped.

    It stops early at a world that wants chunks or has orders: see to that, and call again from
    there. `rows` takes the observations. It is None for a task that reads no raw observation, and
    then none of that code is compiled.
    """
    rules = table[0]
    for n in range(start, stop):
        job = jobs[n]
        world, state = worlds[job.world], states[job.world]
        progress = state.progress
        while True:
            while job.first < job.stop and not progress.stopped:
                if handlers.has_orders(progress):
                    return n
                tick = state.ticks[job.first] if job.acts else ticks[job.first]
                play_tick(world, rules, progress, tick)
                job.first, job.ticks = job.first + 1, job.ticks + 1
                if rows is not None:  # noqa: SIM102  # numba prunes only a plain test
                    if rules.each_tick:
                        _judge(world, rules.near_grid, rules, state)
                if needs_chunks(world):
                    job.wants_chunks = True
                    return n
            if rows is not None:
                if _act(world, rules, state, job):
                    continue
                observe(rules, state.raw, rows[job.world])
                actions.write_mask(rules, state)
            break
        handlers.settle(rules, progress)
        _report(world, rules, progress, job, counts[n])
    return stop


@compiled
def _judge(world: World, grid: Rules, rules: Rules, state: State) -> None:
    read_raw(world, grid, state.raw)
    handlers.judge_raw(rules, state)
    handlers.settle(rules, state.progress)


@compiled
def _act(world: World, rules: Rules, state: State, job: State) -> bool:
    """Judges the macro that has been played. Returns whether the job has been given another."""
    if job.acts and not job.begun:
        job.begun = True
        handlers.begin_step(rules, state.progress)
        actions.start_action(state, job.action)
    else:
        # Only a program looks further than the task's own actions do.
        _judge(world, rules.near_grid if job.acts else rules.grid, rules, state)
    if not job.acts:
        return False
    job.first, job.stop = actions.next_macro(rules, state)
    if job.first == job.stop:
        handlers.end_step(rules, state.progress)
    return job.first < job.stop


@compiled
def _report(world: World, rules: Rules, progress: State, job: State, counts: np.ndarray) -> None:
    job.reward, progress.owed = progress.owed, 0.0
    job.ending, job.won = progress.ending, progress.won
    job.held = rules.held_index[world.shown[0].held]
    for n in range(rules.item_count):
        counts[0, n] = world.shown[0].inventory[rules.items[n]]
        counts[1, n] = world.peaks[rules.items[n]]
