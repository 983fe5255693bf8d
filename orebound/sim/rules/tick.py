"""One tick, as a list of phases, and the kernel that plays macros with it."""

import numpy as np
from numpy.typing import NDArray

from orebound import macro
from orebound.compiled import compiled, kernel
from orebound.game import creatures
from orebound.game.vocabulary import INVENTORY_ITEMS
from orebound.sim.rules.block_updates import run_due_updates
from orebound.sim.rules.combat import fly
from orebound.sim.rules.commands import equip_and_craft, place
from orebound.sim.rules.controls import turn, walk
from orebound.sim.rules.digging import attack
from orebound.sim.rules.entities import is_active, sweep_away
from orebound.sim.rules.health import digest, endure
from orebound.sim.rules.horizon import needs_chunks
from orebound.sim.rules.loose import sink, tumble
from orebound.sim.rules.mobs import live
from orebound.sim.rules.scoring import RUNNING, collect_reward, judge_ending, show_inventory
from orebound.sim.rules.spawning import MONSTER_CAP, should_despawn, spawn_monsters
from orebound.sim.world.light import settle_light
from orebound.sim.world.state import World

# One world's share of a call: it plays `length` rows of the ticks, from `first` on.
JOB = np.dtype(
    [
        *((name, np.int64) for name in ("world", "first", "length", "ticks", "ending", "held")),
        ("reward", np.float64),
        ("inventory", np.int64, len(INVENTORY_ITEMS)),
        ("peaks", np.int64, len(INVENTORY_ITEMS)),
        ("won", np.bool_),
    ],
    align=True,
)


@kernel
def play(worlds: np.ndarray, jobs: np.ndarray, ticks: NDArray[np.float32], start: int) -> int:
    """Works through the jobs from `start`, and returns where it stopped.

    It stops early at a world that needs chunks: load them, and call again from there.
    """
    for n in range(start, len(jobs)):
        job = jobs[n]
        world = worlds[job.world]
        while job.ticks < job.length and world.ending == RUNNING:
            job.reward += _tick(world, ticks[job.first + job.ticks])
            job.ticks += 1
            if needs_chunks(world):
                return n
        job.ending, job.won, job.held = world.ending, world.won, world.shown[0].held
        for item in range(len(job.peaks)):
            job.inventory[item], job.peaks[item] = world.shown[0].inventory[item], world.peaks[item]
    return len(jobs)


@compiled
def _tick(world: World, tick: np.ndarray) -> float:
    world.tick += 1
    world.time += world.rules.time_runs
    if world.rules.obtain:
        place(world, tick)  # it aims as the last frame did
    yaw, pitch = world.player.yaw, world.player.pitch
    turn(world, tick)
    attack(world, tick[macro.ATTACK] > 0)
    walk(world, tick)
    endure(world, world.player, world.controls.eye_height)
    digest(world)
    monsters = _move_entities(world)
    if world.rules.mobs and monsters < MONSTER_CAP:
        spawn_monsters(world)
    run_due_updates(world)
    settle_light(world)
    reward = collect_reward(world)
    if world.rules.obtain:
        # MineRL's server acts after the step's reward is read.
        equip_and_craft(world, tick, yaw, pitch)
        show_inventory(world)
    judge_ending(world)
    return reward


@compiled
def _move_entities(world: World) -> int:
    """Returns how many monsters there are."""
    monsters = 0
    for index in range(world.entity_count):
        entity = world.entities[index]
        entity.age += 1
        if creatures.IS_HOSTILE[entity.kind]:
            monsters += 1
            if not entity.persistent and should_despawn(world, entity):
                entity.kind = creatures.NOBODY
        if not is_active(world, entity.x, entity.z):
            continue
        if creatures.IS_MOB[entity.kind]:
            live(world, entity)
        elif entity.kind == creatures.ITEM:
            tumble(world, entity)
        elif entity.kind == creatures.FALLING_BLOCK:
            sink(world, entity)
        elif entity.kind == creatures.ARROW:
            fly(world, entity)
    sweep_away(world)
    return monsters
