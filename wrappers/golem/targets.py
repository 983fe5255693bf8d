"""Play by targets: a policy picks a new tile to enter, or a neighbour to swing at.

The walk to a target keeps to tiles that the player has stood on. What is safe beyond them is for
the policy to judge: the features and the mask say nothing of it.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from orebound.backends.golem_match import GolemMatch
from orebound.golem.grid import TileGrid
from orebound.golem.remembered import RememberedMap
from orebound.golem.rules import BREEZE, MARKS, SWING
from orebound.wrappers.player import Player
from orebound.wrappers.programs import Ask, Features, Mask, Policy, Steps

PLANES = (*MARKS, "visited", "platform", "player", "distance", "off_centre")


def match_of(player: Player) -> GolemMatch:
    assert isinstance(player.episode, GolemMatch)
    return player.episode


def explore(policy: Policy, player: Player) -> Steps:
    """The whole agent."""
    match = match_of(player)
    while True:
        target = yield Ask(policy, *view(match.remembered))
        for action in target_actions(match.remembered, target):
            yield from match.step(action)


def view(remembered: RememberedMap) -> tuple[Features, Mask]:
    """The PLANES as [row, column, plane], and which targets there are: see `target_actions`."""
    grid, here, visited = remembered.grid, remembered.percepts.tile, remembered.visited
    distances = grid.distances(here, visited)
    features = np.zeros((len(grid.tiles), len(PLANES)), np.float32)
    features[:, : len(MARKS)] = remembered.planes().reshape(-1, len(MARKS))
    stood, platform, player, distance, rim = features[:, len(MARKS) :].T
    stood[list(visited)] = platform[:] = player[here] = 1
    distance[list(distances)] = np.log1p(list(distances.values()))
    rim[:] = off_centre(grid) / 5
    entering, swinging = mask = np.zeros((2, len(grid.tiles)), bool)
    entering[:] = (distance > 0) & (stood == 0) & (not remembered.percepts.swing_due)
    swinging[grid.neighbours[here]] = True
    return features.reshape(*grid.shape, -1), mask.ravel()


def target_actions(remembered: RememberedMap, target: int) -> Iterator[int]:
    """A target is a tile to enter or, after as many again, a tile to swing at.

    The walk stops where a stench forces a swing.
    """
    grid = remembered.grid
    swings, tile = divmod(target, len(grid.tiles))
    if swings:
        yield SWING + grid.ways[remembered.percepts.tile].index(tile)
        return
    for stop in _route(remembered, tile):
        yield grid.ways[remembered.percepts.tile].index(stop)
        if remembered.percepts.swing_due:
            return


@cache
def off_centre(grid: TileGrid) -> NDArray[np.float64]:
    """Each tile's distance from the middle, in moves."""
    rows, columns = (np.abs(np.arange(side) - (side - 1) / 2) for side in grid.shape)
    return np.add.outer(rows, columns).ravel()


def _route(remembered: RememberedMap, goal: int) -> list[int]:
    """A shortest way over visited tiles, which takes a calm tile where it has the choice."""
    grid, visited, tile = remembered.grid, remembered.visited, remembered.percepts.tile
    if goal in grid.neighbours[tile]:
        return [goal]
    left, route = grid.distances(goal, visited), []
    while left[tile] > 1:
        onward = visited.intersection(grid.neighbours[tile])
        tile = min(onward, key=lambda each: (left[each], remembered.marks[each] & BREEZE, each))
        route.append(tile)
    return [*route, goal]
