"""A learner's reward is the rise of a score between two of its decisions.

So one score serves any level of a hierarchy, and shaping needs no second env.
"""

from collections.abc import Callable, Mapping

import numpy as np

from orebound.game.vocabulary import INVENTORY_ITEMS, MILESTONE_REWARDS
from orebound.wrappers.player import Player

Score = Callable[[Player], float]


def task_score(player: Player) -> float:
    """The task's own return."""
    return player.reward


def dense_score(rewards: Mapping[str, float] = MILESTONE_REWARDS) -> Score:
    """The return of MineRL's Dense envs: an item pays for each above its earlier peak count."""
    weights = np.array([rewards.get(item, 0) for item in INVENTORY_ITEMS], np.float64)
    diamond = rewards.get("diamond", 0)

    def score(player: Player) -> float:
        return float(weights @ player.peaks) + diamond * player.reached("diamond")

    return score
