"""What an agent can tell from its own earlier actions, where the observations leave it out."""

import numpy as np

from orebound.tasks.task import Task
from orebound.wrappers.arenas import ActionsTaken, action_count, features_and_mask
from orebound.wrappers.player import Player
from orebound.wrappers.programs import Features, Mask

_FADING = 0.1 * 0.9 ** np.arange(40)  # what an action counts for, by how many came after it


def recall_width(task: Task) -> int:
    return 3 * action_count(task)


def with_recall(player: Player) -> tuple[Features, Mask]:
    """The task's features and mask, how often each action was taken lately, and those in force.

    Facing a way and swimming last until another choice of their kind, and nothing shows them.
    """
    features, mask = features_and_mask(player)
    taken, choices = player.memory[ActionsTaken], list(player.task.actions.choices.values())
    latest = np.array(taken[: -len(_FADING) - 1 : -1], np.int64)
    lately = np.bincount(latest, _FADING[: len(latest)], len(mask))
    in_force = np.zeros(len(mask))
    for kind in ("face", "swim"):
        setters = {place for place, each in enumerate(choices) if getattr(each, kind) is not None}
        if setters and (last := next(filter(setters.__contains__, reversed(taken)), -1)) >= 0:
            in_force[last] = 1
    return np.concatenate([features, mask, lately, in_force], dtype=np.float32), mask
