"""Reads MineRL's observation, however the version at hand spells it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from orebound.errors import OreboundError
from orebound.game.vocabulary import HELD_TYPES, INVENTORY_ITEMS


class Sight(NamedTuple):
    frame: NDArray[np.uint8]
    inventory: NDArray[np.int64]
    held: int


def read_observation(observation: Any) -> Sight:
    """What an env does not show, such as Treechop's inventory, reads as empty."""
    if not isinstance(observation, Mapping) or "pov" not in observation:
        raise OreboundError(
            "the env does not follow MineRL's API, in which reset() returns a dict with 'pov' and "
            "step() four values; Gymnasium's reset() returns a pair"
        )
    if "vector" in observation:
        raise OreboundError("this env's actions are obfuscated: use one without VectorObf")
    counts = observation.get("inventory", {})
    return Sight(
        np.array(observation["pov"], np.uint8, order="C"),  # an env may reuse its buffer
        np.array([int(counts.get(item, 0)) for item in INVENTORY_ITEMS], np.int64),
        HELD_TYPES.index(_held_name(observation)),
    )


def _held_name(observation: Mapping[str, Any]) -> str:
    if "equipped_items" in observation:
        held, order = observation["equipped_items"]["mainhand"]["type"], list(HELD_TYPES)
    else:  # minerl 0.3 has flat keys and numbers its enums alphabetically
        held, order = observation.get("equipped_items.mainhand.type", "none"), sorted(HELD_TYPES)
    held = np.asarray(held).item()
    if isinstance(held, str):
        return held if held in HELD_TYPES else "other"
    return order[held]
