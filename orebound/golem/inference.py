"""Exact inference about the pits, for a player that knows how many pits and monsters there are.

All placements count as equally likely. Monsters need no inference: a swing at a tile makes sure
that none is there, so a player that swings until each stench lifts never borders on one.
"""

from dataclasses import replace
from functools import lru_cache
from math import comb

from orebound.golem.attempt import Attempt
from orebound.golem.maps import Map
from orebound.golem.remembered import RememberedMap
from orebound.golem.rules import BREEZE, KILLED, STENCH, Percepts

Clues = frozenset[frozenset[int]]  # each holds at least one pit


def pit_risks(remembered: RememberedMap, pits: int, monsters: int) -> dict[int, float]:
    """The chance of a pit for each tile next to a visited one. A proof gives exactly 0 or 1."""
    marks, visited, neighbours = remembered.marks, remembered.visited, remembered.grid.neighbours
    killed = {tile for tile, mark in enumerate(marks) if mark & KILLED}
    calm = [tile for tile in visited if not marks[tile] & BREEZE]
    safe = visited.union(killed, *(neighbours[tile] for tile in calm))
    clues = frozenset(frozenset(neighbours[tile]) - safe for tile in visited.difference(calm))
    suspects = frozenset().union(*clues)
    room = len(marks) - len(safe)
    if not any(marks[tile] & STENCH for tile in visited):
        room -= monsters - len(killed)  # the living take up tiles that no clue touches
    total = placements(clues, room, pits)
    risks = {tile: 0.0 for each in visited for tile in neighbours[each] if tile not in visited}
    for tile in suspects:
        risks[tile] = placements(_with_pit(clues, tile), room - 1, pits - 1) / total
    return risks


@lru_cache(maxsize=1 << 15)
def placements(clues: Clues, tiles: int, pits: int) -> int:
    """In how many ways the pits can lie on so many tiles, the clues' among them, and fit them."""
    if pits < 0 or not all(clues):
        return 0
    if not clues:
        return comb(tiles, pits)
    # Settling tiles in a fixed order lets the branches meet again in the cache.
    tile = min(min(clues, key=lambda clue: (len(clue) > 1, min(clue))))
    without = frozenset(clue - {tile} for clue in clues)
    return placements(_with_pit(clues, tile), tiles - 1, pits - 1) + placements(
        without, tiles - 1, pits
    )


def needs_guess(chart: Map) -> bool:
    """Whether the gold is out of reach, in any number of steps, by tiles that are proven safe."""
    # Every monster beside a tile is killed before the player moves on, so none leaves a stench.
    attempt, remembered = Attempt(replace(chart, monsters=frozenset())), RememberedMap(chart.grid)
    safe = [chart.start]
    while safe and chart.gold not in safe:
        for tile in safe:
            for monster in chart.monsters.intersection(chart.grid.neighbours[tile]):
                remembered.marks[monster] |= KILLED
            remembered.note(Percepts(tile, attempt.sense(tile)))
        risks = pit_risks(remembered, len(chart.pits), len(chart.monsters))
        safe = [tile for tile, risk in risks.items() if not risk]
    return not safe


def _with_pit(clues: Clues, tile: int) -> Clues:
    return frozenset(clue for clue in clues if tile not in clue)
