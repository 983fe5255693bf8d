"""Scores the mining policy's actions. It goes only by ore and danger that are laid open."""

import math

import numpy as np
from numpy.typing import NDArray

from orebound.compiled import compiled, kernel
from orebound.data_processing.teachers.sight import NEVER, describe, look_along
from orebound.game import things
from orebound.game.constants import BLOCK_REACH
from orebound.sim.rules.aim import Hit
from orebound.sim.world.cells import block_at
from orebound.sim.world.light import sky_light
from orebound.sim.world.state import World
from orebound.wrappers.diamond import mining
from orebound.wrappers.diamond.pointing import CELLS, cell_turns

Scores = NDArray[np.float32]

TURNS = np.stack([cell_turns(mining.TUNNEL_PITCH), cell_turns(mining.STAIR_PITCH)])
SAFE_FALL = 3
_STRAIGHT = np.zeros(2)
_AXES = ((0, 1), (-1, 0), (0, -1), (1, 0))  # (dx, dz) of each quarter turn of yaw


@kernel
def advise(
    worlds: np.ndarray,
    indices: NDArray[np.int64],
    features: Scores,
    scores: Scores,
    segmentation: NDArray[np.uint8],
) -> None:
    for n in range(len(indices)):
        _advise(worlds[indices[n]], features[n], scores[n], segmentation[n])


@compiled
def _advise(
    world: World, features: Scores, scores: Scores, segmentation: NDArray[np.uint8]
) -> None:
    descending = features[mining.DESCENDING] > 0
    threats, threat_side, bedrock = 0, 0.0, 0
    for cell in range(CELLS):
        turn = TURNS[int(descending), cell]
        hit = look_along(world, turn, 6.0)
        segmentation[cell] = describe(hit)
        if _threatens(world, hit, descending):
            threats, threat_side = threats + 1, threat_side + turn[1]
        bedrock += hit.block == things.BEDROCK
        if _is_worth_mining(world, hit, features):
            # Against 0 for carrying on: the more of it shows, the surer the teacher is.
            scores[mining.MINE + cell] = 1.5 if hit.block == things.DIAMOND_ORE else -0.5
    if _is_swimming(world):
        scores[mining.SWIM] = 20
        scores[mining.TURN_RIGHT] = 20 if _blocked(world, 1, 0, 1) else NEVER
    elif threats:
        away = 0.0 if descending else math.copysign(1, threat_side)  # a stair winds one way
        scores[mining.WALL_OFF_LEFT], scores[mining.WALL_OFF_RIGHT] = 18 + 2 * away, 20 - away
    elif not descending:
        _tunnel(world, scores)
    elif bedrock >= 3:
        scores[mining.LEVEL_OUT] = 0
    else:
        _descend(world, scores)
    if features[mining.STALLED] >= 2 and not threats:  # whatever is wrong, try something else
        for action in range(mining.DIG, mining.WALL_OFF_LEFT):
            if action != mining.STEP or _fall(world, 1) <= 2:
                scores[action] = max(scores[action], -2.0)


@compiled
def _is_swimming(world: World) -> bool:
    return _at(world, 0, 0, 0) == things.WATER or things.IS_WATER[_at(world, 0, 0, 1)]


@compiled
def _threatens(world: World, hit: Hit, descending: bool) -> bool:
    if things.IS_LAVA[hit.block]:
        return hit.distance < 3.6
    flooding = descending or hit.y > world.player.y
    return things.IS_WATER[hit.block] and hit.distance < 3.2 and flooding


@compiled
def _axis(world: World, quarter_turns: int) -> tuple[int, int]:
    return _AXES[(round(world.player.yaw / 90) + quarter_turns) % 4]


@compiled
def _at(world: World, ahead: int, right: int, up: int) -> int:
    """The block so far from the one that the player's feet are in."""
    (ax, az), (rx, rz), player = _axis(world, 0), _axis(world, 1), world.player
    x, z = (
        math.floor(player.x) + ahead * ax + right * rx,
        math.floor(player.z) + ahead * az + right * rz,
    )
    return block_at(world, x, math.floor(player.y + 0.3) + up, z)


@compiled
def _blocked(world: World, ahead: int, right: int, lowest: int) -> bool:
    """Whether anything solid is in a column, from `lowest` up to the head."""
    solids = 0
    for up in range(lowest, 2):
        solids += things.IS_SOLID[_at(world, ahead, right, up)]
    return solids > 0


@compiled
def _fall(world: World, ahead: int) -> int:
    for depth in range(SAFE_FALL + 1):
        if things.IS_SOLID[_at(world, ahead, 0, -1 - depth)]:
            return depth
    return SAFE_FALL + 1


@compiled
def _is_worth_mining(world: World, hit: Hit, features: Scores) -> bool:
    """Ore that is wanted, and whose drop the player will pass close enough to pick up."""
    diamond = hit.block == things.DIAMOND_ORE and features[mining.TAKES_DIAMOND] > 0
    if not diamond and not (hit.block == things.IRON_ORE and features[mining.WANTS_IRON] > 0):
        return False
    (ax, az), (rx, rz), player = _axis(world, 0), _axis(world, 1), world.player
    dx, dz = hit.x - math.floor(player.x), hit.z - math.floor(player.z)
    ahead, right, up = dx * ax + dz * az, dx * rx + dz * rz, hit.y - math.floor(player.y + 0.3)
    # Iron is not worth a hole in the tunnel's floor.
    lowest = -1 - ahead if features[mining.DESCENDING] else -1 if diamond else 0
    return 0 <= ahead <= 2 and abs(right) <= 1 and lowest <= up <= 3


@compiled
def _snagged(world: World, scores: Scores, ahead: int, lowest: int) -> bool:
    """A shoulder that sticks out into the next column may catch on it."""
    rx, rz = _axis(world, 1)
    offset = rx * (world.player.x % 1 - 0.5) + rz * (world.player.z % 1 - 0.5)
    if abs(offset) <= 0.2 + 1e-6 or not _blocked(world, ahead, 1 if offset > 0 else -1, lowest):
        return False
    scores[mining.NUDGE_LEFT if offset > 0 else mining.NUDGE_RIGHT] = 0
    return True


@compiled
def _opens_on_cave(world: World) -> bool:
    """Whether the player is between walls, and its next step shows room for a monster."""
    if not (_blocked(world, 0, -1, 0) or _blocked(world, 0, 1, 0)):
        return False
    for ahead, right in ((2, 0), (1, -1), (1, 1)):
        for up in range(-1, 2):
            laid_open = (
                not things.IS_SOLID[_at(world, 1, 0, up)]
                and not things.IS_SOLID[_at(world, ahead, right, up)]
            )
            if laid_open and _room_around(world, ahead, right, up) >= 14:
                return True
    return False


@compiled
def _room_around(world: World, ahead: int, right: int, up: int) -> int:
    room = 0
    for step in range(27):
        room += not things.IS_SOLID[
            _at(world, ahead + step % 3 - 1, right + step // 3 % 3 - 1, up + step // 9 - 1)
        ]
    return room


@compiled
def _descend(world: World, scores: Scores) -> None:
    aim, player = look_along(world, _STRAIGHT, BLOCK_REACH), world.player
    ax, az = _axis(world, 0)
    ahead = (aim.x - math.floor(player.x)) * ax + (aim.z - math.floor(player.z)) * az
    underground = (
        sky_light(world, math.floor(player.x), math.floor(player.y) + 1, math.floor(player.z)) == 0
    )
    if underground and _opens_on_cave(world):
        scores[mining.WALL_OFF_RIGHT] = 0
    elif things.IS_SOLID[aim.block] and ahead <= 1 and aim.y >= math.floor(player.y + 0.3) - 1:
        scores[mining.DIG if ahead == 1 else mining.STEP] = 0
    elif _fall(world, 1) > SAFE_FALL or (
        not _blocked(world, 2, 0, 0) and _fall(world, 2) > SAFE_FALL
    ):
        scores[mining.WALL_OFF_RIGHT] = 0
    elif not _snagged(world, scores, 1, -1):
        scores[mining.STEP] = 0


@compiled
def _tunnel(world: World, scores: Scores) -> None:
    if things.BEDROCK in (_at(world, 1, 0, 0), _at(world, 1, 0, 1)):
        scores[mining.PILLAR], scores[mining.TURN_RIGHT] = 0, -2
    elif _fall(world, 0) in (1, 2) and world.player.on_ground:  # leaning out over a hole
        if not _snagged(world, scores, 0, -1):
            scores[mining.STEP] = 0
            scores[mining.DIG] = -1 if _blocked(world, 1, 0, 0) else NEVER
    elif _blocked(world, 1, 0, 0):
        scores[mining.DIG] = 0
    elif _fall(world, 1) > 2:
        scores[mining.WALL_OFF_LEFT] = scores[mining.WALL_OFF_RIGHT] = 0
    elif _snagged(world, scores, 1, 0):
        return
    elif _fall(world, 1) > 0:
        scores[mining.STEP] = 0
    else:
        scores[mining.DIG] = 0
        if not (_blocked(world, 2, 0, 0) or _blocked(world, 3, 0, 0) or _blocked(world, 4, 0, 0)):
            scores[mining.TURN_LEFT] = scores[mining.TURN_RIGHT] = -0.5  # open ground hides no ore
