"""What the two policies are told, in demonstrations and in play alike."""

import numpy as np

from orebound.agents.discovery.goods import MARKS, MOST_GOODS, Levels
from orebound.agents.discovery.primitives import FIRST_TAP, FIRST_TURN, MOST_TAPS
from orebound.agents.discovery.subgoals import MOST_SUBGOALS
from orebound.wrappers.diamond.pointing import CELLS
from orebound.wrappers.programs import Features

_KINDS = 3 + MOST_TAPS  # a hold, a stride, a turn, and each tap
_FEW = 2  # of the MARKS, which are enough for an option


def meta_features(levels: Levels, last: int) -> Features:
    """`last` is the subgoal that was last reached, or NONE."""
    passed = levels[:, None] > MARKS
    return np.concatenate([passed.ravel(), np.arange(MOST_SUBGOALS) == last], dtype=np.float32)


def option_features(
    subgoal: int, levels: Levels, tilt: float, last: int, last_tap: int, waited: int
) -> Features:
    """The subgoal comes first. `last` and `last_tap` are primitives, or NONE."""
    kind = np.digitize(last, (0, CELLS, FIRST_TURN)) - 1 + max(last + 1 - FIRST_TAP, 0)
    parts = (
        np.arange(MOST_SUBGOALS) == subgoal,
        (levels[:, None] > MARKS[:_FEW]).ravel(),
        np.arange(_KINDS) == kind,
        np.arange(FIRST_TAP, FIRST_TAP + MOST_TAPS) == last_tap,
        [tilt / 45, min(waited / 400, 3)],
    )
    return np.concatenate(parts, dtype=np.float32)


META_FEATURES = len(meta_features(np.zeros(MOST_GOODS, np.float32), 0))
OPTION_FEATURES = len(option_features(0, np.zeros(MOST_GOODS, np.float32), 0, 0, 0, 0))
