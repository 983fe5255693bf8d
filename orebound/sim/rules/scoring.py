"""Rewards, endings, and the inventory as MineRL shows it."""

import numpy as np

from orebound.compiled import compiled
from orebound.game import things
from orebound.game.vocabulary import HELD_TYPES, INVENTORY_INDEX
from orebound.sim.rules import inventory
from orebound.sim.world.chance import uniform
from orebound.sim.world.state import World

RUNNING, TERMINATED, TRUNCATED = range(3)  # as in orebound.backend.Ending

_SHOWN_NAMES = things.NAMES[things.SHOWN_AS]
_INVENTORY_INDEX = np.array([INVENTORY_INDEX.get(name, -1) for name in _SHOWN_NAMES])
_HELD_INDEX = np.array([HELD_TYPES.index(n if n in HELD_TYPES else "other") for n in _SHOWN_NAMES])


@compiled
def collect_reward(world: World) -> float:
    rules, reward = world.rules, 0.0
    for stack in world.stacks[: world.slots_used]:
        thing = stack.thing
        if rules.rewards[thing] == 0 and thing != rules.goal_item:
            continue
        most, now = world.most_held[thing], inventory.count(world, thing)
        if now > most:
            reward += rules.rewards[thing] * (now - most if rules.dense else most == 0)
            world.most_held[thing] = now
            world.won |= thing == rules.goal_item and now >= rules.goal_count
    return reward


@compiled
def judge_ending(world: World) -> None:
    if world.won or world.player.health <= 0:
        world.ending = TERMINATED
    elif world.tick >= world.rules.max_ticks:
        world.ending = TRUNCATED


@compiled
def show_inventory(world: World) -> None:
    """What MineRL shows is one or two ticks old, as a server and a client each take their turn."""
    on_show, older, newer = world.shown[0], world.shown[1], world.shown[2]
    world.shown[0] = older if uniform(world.random) < 0.5 else newer
    world.shown[1] = newer
    newer.held = _HELD_INDEX[inventory.held(world)]
    for index in range(len(newer.inventory)):
        newer.inventory[index] = 0
        world.peaks[index] = max(world.peaks[index], on_show.inventory[index])
    for stack in world.stacks[: world.slots_used]:
        if _INVENTORY_INDEX[stack.thing] >= 0:
            newer.inventory[_INVENTORY_INDEX[stack.thing]] += stack.amount
