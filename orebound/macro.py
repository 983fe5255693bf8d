"""A macro-action is data: an array with one row for each MineRL tick."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from orebound.errors import OreboundError
from orebound.game.vocabulary import COMMANDS, KEYS

Macro = NDArray[np.float32]

# A row holds the keys (0 or 1), the commands (an index into COMMANDS) and the camera's change.
COLUMNS = {name: column for column, name in enumerate((*KEYS, *COMMANDS, "pitch", "yaw"))}
FORWARD, BACK, LEFT, RIGHT, JUMP, SNEAK, SPRINT, ATTACK = (COLUMNS[key] for key in KEYS)
PLACE, EQUIP, CRAFT, NEARBY_CRAFT, NEARBY_SMELT = (COLUMNS[command] for command in COMMANDS)
PITCH, YAW = COLUMNS["pitch"], COLUMNS["yaw"]

# For each key and command, the number that each accepted value stands for.
_CODES: dict[str, dict[Any, int]] = {key: {0: 0, 1: 1} for key in KEYS} | {
    command: {value: code for code, name in enumerate(names) for value in (name, code)}
    for command, names in COMMANDS.items()
}


def macro(ticks: int = 1, **action: Any) -> Macro:
    """One action held for some ticks, as in `macro(5, forward=1, camera=(0, 10))`."""
    return from_action(action).repeat(ticks, axis=0)


def chain(*macros: Macro) -> Macro:
    return np.concatenate(macros)


def from_action(action: Mapping[str, Any]) -> Macro:
    """One tick from MineRL's action dict. A missing key is a no-op."""
    row = [0.0] * len(COLUMNS)
    for key, value in action.items():
        if key == "camera":
            row[PITCH], row[YAW] = _camera(value)
        else:
            code = code_of(key, value)
            row[COLUMNS[key]] = code
    return np.array([row], np.float32)


def from_actions(actions: Mapping[str, Any], count: int) -> NDArray[np.float32]:
    """`count` macros of one tick each, from an action dict whose values are batches."""
    rows = np.zeros((count, len(COLUMNS)), np.float32)
    for key, batch in actions.items():
        values = batch.tolist() if isinstance(batch, np.ndarray) else batch
        if not isinstance(values, Sequence) or isinstance(values, str) or len(values) != count:
            raise OreboundError(f"{key!r} needs one value for each of {count} envs, not {batch!r}")
        if key == "camera":
            rows[:, PITCH : YAW + 1] = _cameras(batch)
        else:
            codes = _codes(key, values)
            rows[:, COLUMNS[key]] = codes
    return rows[:, None]


def to_action(tick: NDArray[np.float32], commands: bool = True) -> dict[str, Any]:
    """MineRL's action dict for one row. Commands are named: every MineRL version takes names."""
    action: dict[str, Any] = {key: int(tick[COLUMNS[key]]) for key in KEYS}
    action["camera"] = tick[[PITCH, YAW]]
    if commands:
        action |= {key: names[int(tick[COLUMNS[key]])] for key, names in COMMANDS.items()}
    return action


def code_of(key: str, value: Any) -> int:
    """The number that a row holds for this value of a key or command."""
    if key not in _CODES:
        raise OreboundError(f"unknown action key {key!r}; the keys are {[*_CODES, 'camera']}")
    try:
        return _CODES[key][value.item() if isinstance(value, np.ndarray) else value]
    except (KeyError, TypeError, ValueError):
        choices = list(COMMANDS.get(key, (0, 1)))
        raise OreboundError(f"unknown value {value!r} for {key!r}; it takes {choices}") from None


def _codes(key: str, values: Sequence[Any]) -> list[int]:
    try:
        return list(map(_CODES[key].__getitem__, values))
    except (KeyError, TypeError):
        return [code_of(key, value) for value in values]  # slower, but it names what is wrong


def _cameras(batch: Any) -> Any:
    plain = isinstance(batch, np.ndarray) and batch.dtype.kind == "f" and batch.shape[1:] == (2,)
    return batch if plain and abs(batch).max() <= 180 else [_camera(value) for value in batch]


def _camera(value: Any) -> tuple[float, float]:
    try:
        pitch, yaw = np.asarray(value, np.float64).tolist()
        if abs(pitch) <= 180 and abs(yaw) <= 180:  # NaN fails this too
            return pitch, yaw
    except (TypeError, ValueError):
        pass
    raise OreboundError(f"camera must be (pitch, yaw), each from -180 to 180, not {value!r}")
