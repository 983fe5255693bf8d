"""Programs for any task file."""

from collections.abc import Callable

import numpy as np

from orebound.game.constants import EATING_TICKS
from orebound.macro import PLACE, Macro
from orebound.tasks.episodes.features import FeatureEncoder
from orebound.tasks.spaces import action_space
from orebound.tasks.task import Task
from orebound.wrappers.flat import MOVES, orders
from orebound.wrappers.player import Player
from orebound.wrappers.programs import Ask, Features, Mask, Policy, Steps

type Observer = Callable[[Player], tuple[Features, Mask]]


class ActionsTaken(list[int]):
    """In this episode, the oldest first."""


def keyboard_macros(task: Task) -> dict[str, Macro]:
    """What a learner chooses among at the keyboard: `Flat`'s actions, each `actions.ticks` long."""
    macros = {}
    for name, tick in (MOVES | orders(action_space(task)) if task.actions.keyboard else {}).items():
        macros[name] = tick.repeat(EATING_TICKS if name == "use" else task.actions.ticks, axis=0)
        macros[name][1:, PLACE:] = 0  # keys are held, but a command or a turn is given once
    return macros


def action_count(task: Task) -> int:
    if not task.actions.keyboard:
        return task.action_count
    commands = sum(len(names) - 1 for names in task.vocabulary.commands.values())
    return len(MOVES) + task.actions.use + commands


def feature_count(task: Task) -> int:
    words = task.vocabulary
    belongings = len(words.items) + len(words.held) * task.observations.held
    return FeatureEncoder(task).width + belongings * task.has_commands


def unseen(task: Task) -> list[str]:
    """The task's observations that are neither a frame nor among its features."""
    asked = task.observations
    is_blank = asked.grid and not FeatureEncoder(task).palette
    left_out = {
        "extras": asked.extras,
        "full": asked.full,
        "inventory": asked.inventory and not task.has_commands,
        "held": asked.held and not task.has_commands,
        "grid (name its blocks in observations.features)": is_blank,
    }
    return [f"observations.{key}" for key, value in left_out.items() if value]


def features_of(player: Player) -> Features:
    """With its belongings, where the task gives the player a way to use them."""
    task, features = player.task, player.malmo.features()
    if not task.has_commands:
        return features
    hand = np.arange(len(task.vocabulary.held) * task.observations.held) == player.held_index
    return np.concatenate([features, np.log1p(player.inventory), hand], dtype=np.float32)


def features_and_mask(player: Player) -> tuple[Features, Mask]:
    if player.task.actions.keyboard:
        return features_of(player), np.ones(action_count(player.task), bool)
    return features_of(player), player.episode.mask()


def choose_actions(policy: Policy, player: Player, observe: Observer = features_and_mask) -> Steps:
    """Let a policy pick each of the task file's actions, from the task file's observations."""
    macros = list(keyboard_macros(player.task).values())
    while True:
        action = yield Ask(policy, *observe(player))
        player.memory[ActionsTaken].append(action)
        if macros:
            yield macros[action]
        else:
            yield from player.episode.step(action)


def act_at_random(player: Player) -> Steps:
    while True:
        allowed = player.episode.mask().nonzero()[0]
        yield from player.episode.step(allowed[player.rng.integers(len(allowed))])
