"""MineRL's action and observation spaces, in Gymnasium's terms."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces

from orebound.arena.senses import FULL_AIR, Senses, Stats
from orebound.errors import OreboundError
from orebound.game import things
from orebound.game.vocabulary import COMMANDS, HELD_TYPES, INVENTORY_ITEMS, KEYS
from orebound.macro import Macro, macro
from orebound.task import Task

MAX_COUNT = 2304
_MAX_DAMAGE = np.array(
    [things.DURABILITY[things.BY_NAME.get(name, things.AIR)] for name in HELD_TYPES]
)
LIFE_STATS = {"air": FULL_AIR, "food": 20, "life": 20}  # each when full
_LIFE = [Stats._fields.index(name) for name in LIFE_STATS]
_LIQUIDS_AND_AIR = (things.SHAPE == things.LIQUID) | (things.NAMES == "air")
ALL_ITEMS = tuple(sorted(set(things.NAMES[things.SHOWN_AS][~_LIQUIDS_AND_AIR].tolist())))
_ALL_THINGS = [things.BY_NAME[name] for name in ALL_ITEMS]
_LAST_CHOICES = dict.fromkeys(KEYS, 1) | {key: names[-1] for key, names in COMMANDS.items()}
_LOWEST, _HIGHEST = macro(camera=(-180, -180))[0], macro(1, camera=(180, 180), **_LAST_CHOICES)[0]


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
        items = INVENTORY_ITEMS if task.grid is None else ALL_ITEMS
        counts = {item: spaces.Box(0, MAX_COUNT, (), np.int64) for item in items}
        wear = {key: spaces.Box(-1, 1562, (), np.int64) for key in ("damage", "maxDamage")}
        hand = spaces.Dict({"type": Enum(HELD_TYPES), **wear})
        parts["inventory"] = spaces.Dict(dict(counts))
        parts["equipped_items"] = spaces.Dict({"mainhand": hand})
    if task.grid is not None:
        stats = {name: spaces.Box(0, most, (), np.float32) for name, most in LIFE_STATS.items()}
        parts["life_stats"] = spaces.Dict(dict(stats))
    return spaces.Dict(parts)


def belongings(
    task: Task, inventory: np.ndarray, held: Any, senses: Senses | list[Senses] | None
) -> dict[str, Any]:
    """The observation but for the frame, of one player or of a batch."""
    if not task.obtain:
        return {}
    seen: dict[str, Any] = {}
    if senses is None:
        seen["inventory"] = _named(INVENTORY_ITEMS, inventory)
    else:
        batch = [senses] if isinstance(senses, Senses) else senses
        rows = np.reshape([each.inventory for each in batch], (*held.shape, -1))
        stats = np.reshape([each.stats for each in batch], (*held.shape, -1))
        seen["inventory"] = _named(ALL_ITEMS, rows[..., _ALL_THINGS])
        # Air falls below 0 between the blows of drowning.
        seen["life_stats"] = _named(LIFE_STATS, stats[..., _LIFE].clip(0).astype(np.float32))
    # MineRL's Java side sends the wear under another name, so it always reads 0.
    wear = {"damage": np.zeros(held.shape, np.int64), "maxDamage": np.asarray(_MAX_DAMAGE[held])}
    return seen | {"equipped_items": {"mainhand": {"type": held, **wear}}}


def check_keys(task: Task, action: Mapping[str, Any]) -> None:
    if not isinstance(action, Mapping):
        raise OreboundError(f"an action is a dict such as {{'forward': 1}}, not {action!r}")
    if not task.obtain and (commands := COMMANDS.keys() & action):
        raise OreboundError(f"unknown action key {min(commands)!r}: {task.name} has no commands")


def check_macros(macros: Sequence[Macro]) -> None:
    """Compiled code checks no bounds."""
    if all(isinstance(each, np.ndarray) and each.shape[1:] == _HIGHEST.shape for each in macros):
        ticks = np.concatenate(macros)
        if ((ticks >= _LOWEST) & (ticks <= _HIGHEST)).all():
            return
    raise OreboundError("an array is taken for a macro, and orebound.macro made no such thing")


def _named(names: Iterable[str], values: np.ndarray) -> dict[str, np.ndarray]:
    """The ellipsis keeps a single value an array, as MineRL's are."""
    return {name: values[..., n] for n, name in enumerate(names)}
