"""The whole agent: its options, and what the meta-controller knows when it picks one."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from orebound.wrappers.diamond import (
    bearings,
    crafting,
    foraging,
    groping,
    mining,
    thrift,
    woodcutting,
)
from orebound.wrappers.diamond.memory import Memory
from orebound.wrappers.diamond.settling import settled
from orebound.wrappers.diamond.thrift import PARTS, planks_worth
from orebound.wrappers.diamond.tools import IRON_USES, is_worn
from orebound.wrappers.options import Option, OptionSteps, choose_options, option_names
from orebound.wrappers.player import Player
from orebound.wrappers.programs import Features, Policy, Program, Steps


def _moving(name: str, move: Callable[..., Steps], *policies: str, **rules: Any) -> Option:
    """An option that first takes back the table and the furnace."""

    def program(*arguments: Any) -> OptionSteps:
        yield crafting.pack_up(arguments[-1])
        yield from move(*arguments)

    return Option(name, program, policies=policies, **rules)


def _on_the_spot(
    name: str, work: Program, can_start: Callable[[Player], bool], kind: str = ""
) -> Option:
    """A short option that is never cut in two: it would lose track of what it has placed."""

    def program(player: Player) -> OptionSteps:
        yield work(player)

    return Option(name, program, can_start, kind=kind)


_MILESTONES = ("wooden_pickaxe", "stone_pickaxe", "furnace", "iron_ingot", "iron_pickaxe")
# The axe takes the table back quickly, and charcoal makes the first torches.
MADE = (*PARTS, *_MILESTONES, "stone_axe", "coal")
# Only what cannot be done may not start: to make a thing without its parts, or go back to nothing.
OPTIONS = (
    _moving("gather_wood", woodcutting.gather_wood, "chop"),
    _moving("descend", partial(mining.mine, True), "mine"),
    _moving("tunnel", partial(mining.mine, False), "mine"),
    _on_the_spot("light_up", crafting.light_up, crafting.can_light_up),
    *(
        _on_the_spot(item, partial(crafting.make, item), partial(crafting.can_make, item))
        for item in MADE
    ),
    _moving("go_back", bearings.go_back, can_start=bearings.can_go_back),
)


def _is_sensible(name: str, player: Player) -> bool:
    return thrift.is_sensible(name, counts_of(player), player.ticks, player.memory[Memory])


def _untaught(name: str, kind: str, move: Callable[..., Steps], policy: str) -> Option:
    return _moving(name, move, policy, kind=kind, can_start=partial(_is_sensible, name))


def _thrifty(name: str, work: Program) -> Option:
    return _on_the_spot(name, work, partial(_is_sensible, name), f"thrifty_{name}")


# An agent without teachers has fewer options, and they may start only where they make sense.
UNTAUGHT_OPTIONS = (
    _untaught("gather_wood", "forage", foraging.forage, "chop"),
    _untaught("descend", "plunge", groping.plunge, "mine"),
    _untaught("tunnel", "burrow", groping.burrow, "mine"),
    _thrifty("light_up", thrift.light_up),
    *(_thrifty(item, partial(thrift.make, item)) for item in (*_MILESTONES, "coal")),
    OPTIONS[-1],
)
OPTION_NAMES = option_names(OPTIONS)

# Each count is shown as the steps that it has passed, since recipes turn on exact amounts.
_STEPS = {
    "log": (1, 2, 3, 4),
    "planks": (2, 3, 4, 5, 8),
    "stick": (1, 2, 4, 6),
    "crafting_table": (1, 2),
    "wooden_pickaxe": (1,),
    "stone_pickaxe": (1, 2, 3),
    "iron_pickaxe": (1, 2, 3),
    "cobblestone": (3, 8, 11),
    "furnace": (1,),
    "iron_ore": (1, 2, 3),
    "iron_ingot": (1, 2, 3),
    "coal": (1,),
    "torch": (1,),
    "stone_axe": (1,),
}
ITEMS = tuple(_STEPS)


def meta_features(counts: Mapping[str, int], tick: int, memory: Memory) -> Features:
    return np.array(
        [
            *(counts[item] >= step for item, steps in _STEPS.items() for step in steps),
            min(planks_worth(counts) / 8, 6) - 2,
            tick / 4000 - 1,
            min(memory.depth / 24, 4),
            memory.depth > 0,
            memory.levellings > 0,
            memory.levellings > 1,
            memory.levellings > 3,
            min((tick - memory.last_torch) / 300, 2),
            bool(memory.stations),
            bool(memory.trail),
            is_worn(memory, counts.__getitem__),
            memory.iron_uses > IRON_USES,
            counts["iron_ore"] + counts["iron_ingot"] >= 3,
            min((tick - memory.last_gain) / 200, 3),
        ],
        np.float32,
    )


FEATURES = len(meta_features(dict.fromkeys(ITEMS, 0), 0, Memory()))


def counts_of(player: Player) -> dict[str, int]:
    return {item: crafting.owned(player, item) for item in ITEMS}


def player_features(player: Player) -> Features:
    player.memory[Memory].stalled(player)
    return meta_features(counts_of(player), player.ticks, player.memory[Memory])


def hierarchy(
    policies: Mapping[str, Policy], player: Player, options: Sequence[Option] = OPTIONS
) -> Steps:
    steering = [policies[name] for option in options for name in option.policies]
    return settled(choose_options(options, policies, player_features, player), steering)


def woodcutter(chopper: Policy, ticks: int, player: Player) -> Steps:
    """The chop policy alone, as it is trained."""
    while player.ticks < ticks:
        yield from settled(woodcutting.gather_wood(chopper, player), [chopper])
