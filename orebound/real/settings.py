"""How the real game is reached, as the environment variables say."""

import math
import os
from dataclasses import dataclass
from typing import TypeVar

from orebound.errors import OreboundError

DEFAULT_MAX_INSTANCES = 5  # the competition's
LAST_PORT = 65535
N = TypeVar("N", int, float)


@dataclass(frozen=True)
class Settings:
    slots: tuple[int | None, ...]  # one for each instance allowed: a port, or None to launch
    env_id: str | None  # the only env that may be played
    step_timeout: float  # seconds
    recycle_after: float  # episodes
    managed: bool  # the competition's instance manager launches the games

    @property
    def start_timeout(self) -> float:
        """For a launch or a reset, which generates a world."""
        return 10 * self.step_timeout


def read_settings() -> Settings:
    ports = _ports()
    limit = _number("MINERL_TRAINING_MAX_INSTANCES", int, len(ports) or DEFAULT_MAX_INSTANCES)
    slots = ports[:limit] or (None,) * limit
    # The processes that torchrun starts on one machine share its instances.
    rank, ranks = int(os.environ.get("LOCAL_RANK", 0)), int(os.environ.get("LOCAL_WORLD_SIZE", 1))
    managed = bool(os.environ.get("MINERL_INSTANCE_MANAGER_REMOTE"))
    return Settings(
        slots=slots[rank::ranks],
        env_id=os.environ.get("MINERL_GYM_ENV", "").strip() or None,
        step_timeout=_number("OREBOUND_MINERL_TIMEOUT", float, 60),
        # The manager counts every launch against the limit, even of an instance since closed.
        recycle_after=math.inf if managed else _number("OREBOUND_MINERL_RECYCLE", int, 50),
        managed=managed,
    )


def max_worlds() -> int:
    """The most worlds that this process may have open on the real game."""
    return len(read_settings().slots)


def _ports() -> tuple[int, ...]:
    words = os.environ.get("OREBOUND_MINERL_PORTS", "").replace(",", " ").split()
    for word in words:
        if not word.isdecimal() or not 0 < int(word) <= LAST_PORT:
            raise OreboundError(
                f"OREBOUND_MINERL_PORTS must list ports, as in 9000,9001; {word!r} is none"
            )
    return tuple(map(int, words))


def _number(name: str, kind: type[N], default: N) -> N:
    text = os.environ.get(name, "").strip()
    try:
        if 0 < (value := kind(text or default)) < 10**6:
            return value
    except ValueError:
        pass
    whole = "whole " if kind is int else ""
    raise OreboundError(f"{name} must be a {whole}number above 0 and below a million, not {text!r}")
