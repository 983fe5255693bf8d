"""The options that make things. Commands fail in silence, so each checks the inventory.

A table or furnace stays where it was put until the player moves on.
"""

from orebound.game.recipes import RECIPES
from orebound.macro import Macro, chain, macro
from orebound.wrappers.diamond.memory import Memory
from orebound.wrappers.diamond.moves import SHAFT_PITCH
from orebound.wrappers.diamond.tools import best_pickaxe, dig_ticks
from orebound.wrappers.player import Player
from orebound.wrappers.programs import Steps

SETTLE = macro(3)  # until the inventory shows what a command did, unless it came late
TRIES = 2
# Views (pitch, turn) in which to try to place a block, those that keep it within arm's reach first.
_PLACES = [(pitch, turn) for pitch in (50, 38, 20) for turn in (180, 0, 90, -90)]
_ON_TOP = 25  # the pitch that meets the top of a station at the first of those
_FETCH = chain(macro(24, sneak=1, forward=1), macro(24, sneak=1, back=1))
COMMAND_AT = {None: "craft", "crafting_table": "nearbyCraft", "furnace": "nearbySmelt"}


def can_make(item: str, player: Player) -> bool:
    """Whether the game would allow it, once the table or furnace is placed."""
    recipe = RECIPES[item]
    stocked = all(player.count(part) >= amount for part, amount in recipe.ingredients.items())
    return stocked and (recipe.station is None or owned(player, recipe.station) > 0)


def owned(player: Player, item: str) -> int:
    return player.count(item) + (item in player.memory[Memory].stations)


def make(item: str, player: Player) -> Steps:
    """One batch."""
    station, before = RECIPES[item].station, player.count(item)
    if station == "furnace" and not player.memory[Memory].stations:
        yield from _face("crafting_table", player)  # or it might be taken for fuel
    for _ in range(TRIES):
        if station and not (yield from _face(station, player)):
            return
        yield macro(1, **{COMMAND_AT[station]: item})
        if (yield from changes(item, before, player)):
            player.memory[Memory].carried = 0  # the ingredients are gone, and that is progress too
            return
    if station == "crafting_table":  # it is out of reach or gone
        yield from pack_up(player)


def can_light_up(player: Player) -> bool:
    return player.count("torch") > 0 or can_make("torch", player)


def light_up(player: Player) -> Steps:
    """Put a torch at the player's feet."""
    memory = player.memory[Memory]
    if not player.count("torch"):
        yield from make("torch", player)
    pitch, yaw = memory.pitch, memory.yaw
    # The pause after a block passes only while the attack key is down.
    keys = {"attack": 1, "sneak": 1}
    yield chain(memory.look(90, yaw, **keys), memory.look(pitch, yaw, place="torch", **keys))
    memory.last_torch, memory.unlit = player.ticks, 0


def pack_up(player: Player) -> Steps:
    """Take back what was placed, and face the old way."""
    memory = player.memory[Memory]
    stations = list(memory.stations.items())[::-1]
    memory.stations.clear()
    before = {station: player.count(station) for station, _ in stations}
    # All are dug before the player stirs, as a step would spoil its aim.
    for station, view in stations:
        yield _dig_up(station, view, player)
    for station, view in stations[::-1]:
        for still_stands in (False, True):  # first, take it to have fallen out of reach
            if (yield from changes(station, before[station], player, 5)):
                break
            aim = _dig_up(station, view, player) if still_stands else memory.look(*view)
            yield chain(aim, _FETCH)
    if memory.course is not None:
        yield memory.look(memory.pitch, memory.course)
        memory.course = None


def _dig_up(station: str, view: tuple[float, float], player: Player) -> Macro:
    axe = "stone_axe" if player.count("stone_axe") else "none"
    tool = best_pickaxe(player.count) if station == "furnace" else axe
    swing = macro(dig_ticks(station, "air" if tool == "none" else tool) + 1, attack=1)
    return chain(player.memory[Memory].look(*view, equip=tool), swing)


def changes(item: str, before: int, player: Player, waits: int = 2) -> Steps:
    """Waits for a command to show in the item's count. Returns whether it did."""
    for _ in range(waits):
        if player.count(item) != before:
            break
        yield SETTLE
    return player.count(item) != before


def _face(station: str, player: Player) -> Steps:
    """Look at the station, placing it first if need be. Returns whether that worked."""
    memory = player.memory[Memory]
    if station in memory.stations:
        yield memory.look(*memory.stations[station])
        return True
    before = player.count(station)
    for attempt in range(TRIES if before else 0):
        if attempt and memory.stations:  # the other one has the only room
            yield from pack_up(player)
        elif attempt:  # walled in
            tool = best_pickaxe(player.count)
            niche = macro(max(dig_ticks(each, tool) for each in ("stone", "gravel")), attack=1)
            side = memory.yaw + 90 * int(player.rng.integers(4))  # gravel would fill it again
            yield chain(memory.look(20, side, equip=tool), niche)
        course = memory.course = memory.yaw if memory.course is None else memory.course
        views = [(_ON_TOP, yaw) for _, yaw in memory.stations.values()]
        views += [(50, course)] * (memory.pitch == SHAFT_PITCH)  # a shaft has no room behind
        for view in views + [(pitch, course + turn) for pitch, turn in _PLACES]:
            yield chain(memory.look(*view), macro(place=station))
            if (yield from changes(station, before, player)):
                memory.stations[station] = memory.pitch, memory.yaw
                return True
    return False
