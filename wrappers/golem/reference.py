"""The reference player: exact inference from the percepts, and a tidy order of exploring."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from orebound.golem.inference import pit_risks
from orebound.golem.remembered import RememberedMap
from orebound.golem.rules import BREEZE, KILLED, STENCH, SWUNG
from orebound.wrappers.golem.targets import match_of, off_centre
from orebound.wrappers.programs import ObservationBatch
from orebound.wrappers.teaching import Advice, Teacher

# Costs are in moves. Nooks and the rim go first, as coming back for them would be a long walk.
OPEN_SIDE, CENTRAL = 0.3, 0.05
# Any guess costs more than any safe walk. Among guesses, a move weighs as much as 0.2% of risk.
GUESS, RISK_OF_A_MOVE = 1e6, 0.002


class Reference(Teacher):
    """Besides the percepts, it is told how many pits and monsters the map has."""

    def __init__(self, sharpness: float = 1, plain_first: bool = False) -> None:
        self.sharpness = sharpness  # a target at twice the cost is advised 2**this times less often
        # A pupil that cannot count pits would take a proof by counting for a licence to gamble.
        self.plain_first = plain_first

    def __call__(self, observations: ObservationBatch) -> Sequence[int]:
        return self.costs(observations).argmin(axis=1).tolist()

    def advise(self, observations: ObservationBatch) -> Advice:
        costs = self.costs(observations)
        weights = (costs.min(axis=1, keepdims=True) / costs) ** self.sharpness
        return Advice((weights / weights.sum(axis=1, keepdims=True)).astype(np.float32))

    def costs(self, observations: ObservationBatch) -> NDArray[np.float64]:
        matches = [match_of(player) for player in observations.players]
        return np.array(
            [target_costs(each.remembered, *each.hazards, self.plain_first) for each in matches]
        )


def target_costs(
    remembered: RememberedMap, pits: int, monsters: int, plain_first: bool = False
) -> NDArray[np.float64]:
    """Above 0 for each target, and infinite for a futile one. A stench is dealt with first."""
    grid, here, visited = remembered.grid, remembered.percepts.tile, remembered.visited
    entering, swinging = costs = np.full((2, len(grid.tiles)), np.inf)
    if remembered.percepts.marks & STENCH:
        swinging[[tile for tile in grid.neighbours[here] if _may_be_lair(remembered, tile)]] = 1
        return costs.ravel()
    risks, distances = pit_risks(remembered, pits, monsters), grid.distances(here, visited)
    central = (off_centre(grid).max() - off_centre(grid)).tolist()
    for tile, risk in risks.items():
        if _may_be_lair(remembered, tile):  # a pupil has walked away from a stench
            risk = max(risk, 0.5)
        doubted = risk or (plain_first and not _plainly_safe(remembered, tile))
        sides = sum(each not in visited and risks.get(each) != 1 for each in grid.neighbours[tile])
        walk = distances[tile] + OPEN_SIDE * sides + CENTRAL * central[tile]
        entering[tile] = GUESS * (risk + RISK_OF_A_MOVE * walk) if doubted else walk
    return costs.ravel()


def _plainly_safe(remembered: RememberedMap, tile: int) -> bool:
    marks, around = remembered.marks, remembered.grid.neighbours[tile]
    calm = any(not marks[each] & BREEZE for each in remembered.visited.intersection(around))
    return calm or bool(marks[tile] & KILLED)


def _may_be_lair(remembered: RememberedMap, tile: int) -> bool:
    marks, visited = remembered.marks, remembered.visited
    if tile in visited or marks[tile] & SWUNG:
        return False
    return all(marks[each] & STENCH for each in remembered.grid.neighbours[tile] if each in visited)
