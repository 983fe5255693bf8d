"""The rules as Python calls them: for a program's steps, and for the real game."""

import numpy as np
from numpy.typing import NDArray

from orebound.compiled import kernel
from orebound.macro import MAX_TURN, PITCH, Macro
from orebound.tasks.episodes import actions, handlers
from orebound.tasks.episodes.observations import Row, observe
from orebound.tasks.episodes.records import Rules, State


@kernel
def first_bad_value(ticks: Macro, allowed: NDArray[np.bool_]) -> int:
    """Its place in the flattened ticks, or -1. `allowed` is by column and code."""
    for row in range(len(ticks)):
        for column in range(ticks.shape[1]):
            value = ticks[row, column]
            if column >= PITCH:
                good = abs(value) <= MAX_TURN
            else:
                good = 0 <= value < allowed.shape[1] and value == int(value)
                good = good and allowed[column, int(value)]
            if not good:
                return row * ticks.shape[1] + column
    return -1


@kernel
def begin_step(rules: Rules, state: State) -> None:
    handlers.begin_step(rules, state.progress)


@kernel
def end_step(rules: Rules, state: State) -> bool:
    """Returns whether the backend has something to report."""
    handlers.end_step(rules, state.progress)
    return state.progress.ending != 0 or state.progress.owed != 0


@kernel
def start_action(state: State, action: tuple[float, ...]) -> None:
    actions.start_action(state, action)


@kernel
def start_ticks(state: State, count: int) -> None:
    actions.queue(state, count)


@kernel
def start_turn(state: State, yaw: float, pitch: float) -> None:
    actions.queue_turn(state, yaw, pitch)


@kernel
def start_mining(rules: Rules, state: State) -> bool:
    """Returns whether there is something to mine."""
    if not actions.can_mine(rules, state.raw):
        return False
    actions.start_mining(state)
    return True


@kernel
def next_macro(rules: Rules, state: State) -> tuple[int, int]:
    return actions.next_macro(rules, state)


@kernel
def judge_tick(rules: Rules, state: State, counts: NDArray[np.int64], dead: bool) -> None:
    """`counts` is the inventory by thing."""
    for thing, count in enumerate(counts):
        if rules.things[thing].is_possessed:
            handlers.judge_possession(rules, state.progress, thing, count)
    handlers.judge_tick(rules, state.progress, dead)


@kernel
def settle(rules: Rules, state: State) -> None:
    handlers.settle(rules, state.progress)


@kernel
def judge_raw(rules: Rules, state: State, row: Row) -> None:
    handlers.judge_raw(rules, state)
    observe(rules, state.raw, row)
    actions.write_mask(rules, state)
