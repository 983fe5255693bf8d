"""The player's slots. The first is the hand."""

import numpy as np

from orebound.compiled import compiled
from orebound.game import things
from orebound.sim.world.chance import uniform
from orebound.sim.world.state import World
from orebound.tasks.scene import STACK_SIZES


@compiled
def held(world: World) -> int:
    return world.stacks[0].thing


@compiled
def count(world: World, shown_as: int) -> int:
    total = 0
    for stack in world.stacks[: world.slots_used]:
        if things.SHOWN_AS[stack.thing] == shown_as:
            total += stack.amount
    return total


@compiled
def count_all(world: World, counts: np.ndarray) -> None:
    for thing in range(len(counts)):
        counts[thing] = 0
    for stack in world.stacks[: world.slots_used]:
        counts[things.SHOWN_AS[stack.thing]] += stack.amount


@compiled
def find(world: World, shown_as: int) -> int:
    """The first slot with this item, or -1. Empty slots hold air."""
    for slot in range(min(world.slots_used + 1, len(world.stacks))):
        if things.SHOWN_AS[world.stacks[slot].thing] == shown_as:
            return slot
    return -1


@compiled
def give(world: World, thing: int, amount: int) -> int:
    """Tops up stacks, then starts new ones. Returns how many found no room."""
    for wanted in (thing, np.int64(things.AIR)):
        for slot, stack in enumerate(world.stacks):
            if amount > 0 and stack.thing == wanted:
                moved = min(amount, STACK_SIZES[thing] - stack.amount)
                stack.thing = thing
                stack.amount += moved
                amount -= moved
                world.slots_used = max(world.slots_used, slot + 1)
    return amount


@compiled
def take_one(world: World, slot: int) -> None:
    stack = world.stacks[slot]
    stack.amount -= 1
    if stack.amount == 0:
        stack.thing, stack.wear = things.AIR, 0


@compiled
def swap_into_hand(world: World, slot: int) -> None:
    hand, other = world.stacks[0], world.stacks[slot]
    hand.thing, other.thing = other.thing, hand.thing
    hand.amount, other.amount = other.amount, hand.amount
    hand.wear, other.wear = other.wear, hand.wear
    world.slots_used = max(world.slots_used, slot + 1)


@compiled
def wear_tool(world: World, hit_a_mob: bool) -> None:
    hand = world.stacks[0]
    if things.DURABILITY[hand.thing] > 0:
        made_for_it = hit_a_mob == (things.TOOL[hand.thing] == things.SWORD)
        hand.wear += 1 if made_for_it else 2
        if hand.wear > things.DURABILITY[hand.thing]:
            take_one(world, 0)


@compiled
def show(world: World) -> None:
    """What MineRL shows is one or two ticks old, as a server and a client each take their turn."""
    on_show, older, newer = world.shown[0], world.shown[1], world.shown[2]
    world.shown[0] = older if uniform(world.random) < 0.5 else newer
    world.shown[1] = newer
    newer.held = held(world)
    count_all(world, newer.inventory)
    for thing in range(len(newer.inventory)):
        world.peaks[thing] = max(world.peaks[thing], on_show.inventory[thing])
