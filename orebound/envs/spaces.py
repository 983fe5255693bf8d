"""MineRL's action and observation spaces, in Gymnasium's terms."""

from typing import Any

import numpy as np
from gymnasium import spaces

from orebound.backend import Outcome
from orebound.game import things
from orebound.game.vocabulary import COMMANDS, HELD_TYPES, INVENTORY_ITEMS, KEYS
from orebound.task import Task

MAX_COUNT = 2304
_MAX_DAMAGE = np.array(
    [things.DURABILITY[things.BY_NAME.get(name, things.AIR)] for name in HELD_TYPES]
)


class Enum(spaces.Discrete):
    """A choice among names. A name and its index are both members."""

    def __init__(self, values: tuple[str, ...]) -> None:
        super().__init__(len(values))
        self.values = values

    def contains(self, x: Any) -> bool:
        return x in self.values if isinstance(x, str) else super().contains(x)


def action_space(task: Task) -> spaces.Dict:
    actions: dict[str, spaces.Space] = {key: spaces.Discrete(2) for key in KEYS}
    actions["camera"] = spaces.Box(-180, 180, (2,), np.float32)
    if task.obtain:
        actions |= {command: Enum(names) for command, names in COMMANDS.items()}
    return spaces.Dict(actions)


def observation_space(task: Task, pov: bool) -> spaces.Dict:
    parts: dict[str, spaces.Space] = {}
    if pov:
        parts["pov"] = spaces.Box(0, 255, (*task.frame_size, 3), np.uint8)
    if task.obtain:
        counts = {item: spaces.Box(0, MAX_COUNT, (), np.int64) for item in INVENTORY_ITEMS}
        wear = {key: spaces.Box(-1, 1562, (), np.int64) for key in ("damage", "maxDamage")}
        hand = spaces.Dict({"type": Enum(HELD_TYPES), **wear})
        parts["inventory"] = spaces.Dict(dict(counts))
        parts["equipped_items"] = spaces.Dict({"mainhand": hand})
    return spaces.Dict(parts)


def observation(task: Task, outcome: Outcome, frames: np.ndarray | None, rows: Any) -> dict:
    """`rows` is 0 for a single env, and a slice for a batch."""
    seen: dict[str, Any] = {} if frames is None else {"pov": frames[rows]}
    if task.obtain:
        # The ellipsis keeps a single count an array, as MineRL's are.
        counts, held = outcome.inventory[rows].T, outcome.held[rows]
        seen["inventory"] = {item: counts[n, ...] for n, item in enumerate(INVENTORY_ITEMS)}
        # MineRL's Java side sends the wear under another name, so it always reads 0.
        hand = {
            "type": held,
            "damage": np.zeros(held.shape, np.int64),
            "maxDamage": np.asarray(_MAX_DAMAGE[held]),
        }
        seen["equipped_items"] = {"mainhand": hand}
    return seen
