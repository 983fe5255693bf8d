"""The competition's MINERL_* variables. A blank one counts as unset."""

import math
import os
from dataclasses import dataclass
from pathlib import Path

from orebound.errors import OreboundError
from orebound.real.choice import ENV_IDS

DEFAULT_STEPS = 8_000_000


@dataclass(frozen=True)
class Variables:
    env: str
    data_root: Path
    max_steps: int | None
    timeout_minutes: float
    episodes: int


def read_variables() -> Variables:
    _whole("MINERL_TRAINING_MAX_INSTANCES")  # the minerl backend obeys it; any backend checks it
    return Variables(
        env=_env(),
        data_root=Path(_text("MINERL_DATA_ROOT") or "data"),
        max_steps=_whole("MINERL_TRAINING_MAX_STEPS"),
        timeout_minutes=_number("MINERL_TRAINING_TIMEOUT_MINUTES") or 5760,
        episodes=_whole("MINERL_MAX_EVALUATION_EPISODES") or 5,
    )


def _text(name: str) -> str:
    return os.environ.get(name, "").strip()


def _env() -> str:
    if (env := _text("MINERL_GYM_ENV") or "MineRLObtainDiamond-v0") not in ENV_IDS:
        raise OreboundError(f"MINERL_GYM_ENV must be one of {', '.join(ENV_IDS)}, not {env!r}")
    return env


def _number(name: str) -> float | None:
    if not (text := _text(name)):
        return None
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise OreboundError(f"{name} must be a number above 0, not {text!r}")


def _whole(name: str) -> int | None:
    if (number := _number(name)) and not number.is_integer():
        raise OreboundError(f"{name} must be a whole number, not {_text(name)!r}")
    return int(number) if number else None
