"""Finds what a run crafted and smelted.

The inventory is the evidence. Commands fail silently, and people also craft through the game's
menus, which may leave no command in the record. So a command only says when a gain began.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from orebound.data_processing.run import OBTAIN, Run
from orebound.game.recipes import RECIPES
from orebound.macro import COLUMNS, WORDS

LAG = 2  # the most ticks by which the inventory trails an action
MENU_TICKS = 200  # in a menu, the ingredients leave the inventory before the product is taken

# The command that makes each item.
MADE_BY = {
    item: command
    for command in ("craft", "nearbyCraft", "nearbySmelt")
    for item in OBTAIN.commands[command]
    if item != "none"
}


class Event(NamedTuple):
    tick: int  # of the action; observation `tick` does not show the item yet
    shown: int  # the first observation that does
    item: str
    amount: int
    commanded: bool  # False if the item came with no craft or smelt command


def find_events(run: Run) -> list[Event]:
    """Every craft and smelt that the inventory bears out, in order."""
    changes = np.diff(run.require_inventory(), axis=0)
    return sorted(event for item in MADE_BY for event in _events_of(item, run, changes))


def _events_of(item: str, run: Run, changes: NDArray[np.int16]) -> Iterator[Event]:
    command = MADE_BY[item]
    commands = run.actions[:, COLUMNS[command]]
    code = WORDS.index(item)
    change = changes[:, OBTAIN.index[item]]
    placed = 0  # how many of the item stand in the world
    unused = 0  # the first tick whose command explains no gain yet
    for tick in np.flatnonzero(change).tolist():
        amount = int(change[tick])
        if amount < 0:
            placed -= amount if item in OBTAIN.commands["place"] else 0
            continue
        window = range(max(unused, tick - LAG), tick + 1)
        asked = next((each for each in window if commands[each] == code), None)
        # A gain that digging would explain as well is a craft only if it was paid for.
        may_be_dug = placed > 0 or item == "coal"
        if may_be_dug and not _paid(item, changes, tick, LAG if asked is None else MENU_TICKS):
            placed = max(0, placed - amount)
        elif asked is None:
            yield Event(tick, tick + 1, item, amount, commanded=False)
        else:
            unused = asked + 1
            yield Event(asked, tick + 1, item, amount, commanded=True)


def _paid(item: str, changes: NDArray[np.int16], tick: int, lead: int) -> bool:
    """Whether the item's ingredients left the inventory at this tick, or up to `lead` before."""
    spent = -np.minimum(changes[max(0, tick - lead) : tick + 1], 0).sum(axis=0)
    needs = RECIPES[item].ingredients
    return all(spent[OBTAIN.index[name]] >= count for name, count in needs.items())
