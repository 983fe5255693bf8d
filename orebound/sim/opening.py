"""Writes a task, a seed and a scene into a world."""

import math

import numpy as np

from orebound.game import things
from orebound.sim.land import Land
from orebound.sim.rules.start import release_mob, start_episode
from orebound.sim.scene import Scene, stacks_of
from orebound.sim.terrain.source import Terrain
from orebound.sim.world.state import state_of
from orebound.task import Task


def set_up(
    worlds: np.ndarray,
    index: int,
    land: Land,
    terrain: Terrain,
    task: Task,
    seed: int,
    scene: Scene,
) -> None:
    world = worlds[index]
    state_of(worlds, index).view(np.uint8)[:] = 0
    world["seed"], world["random"] = seed, np.random.SeedSequence(seed).generate_state(1, np.uint64)
    world["time"] = task.start_time if scene.time is None else scene.time
    _write_rules(world["rules"], task)
    for slot, stack in enumerate(
        stacks_of(task.kit if scene.inventory is None else scene.inventory)
    ):
        world["stacks"][slot], world["slots_used"] = stack, slot + 1

    x, y, z = scene.position or terrain.start(seed)
    player = world["player"]
    player["x"], player["y"], player["z"] = x, y or 0.0, z
    player["yaw"], player["pitch"] = scene.yaw, scene.pitch
    world["spawn_x"] = math.floor(x)
    world["spawn_z"] = math.floor(z)
    land.begin(seed, scene.boxes)
    start_episode(worlds, index, y is None)
    for mob in scene.mobs:
        release_mob(worlds, index, *mob)


def _write_rules(rules: np.void, task: Task) -> None:
    for name in (
        "max_ticks",
        "break_speed",
        "obtain",
        "dense",
        "time_runs",
        "mobs",
        "random_looks",
    ):
        rules[name] = getattr(task, name)
    for item, reward in task.rewards.items():
        rules["rewards"][things.BY_NAME[item]] = reward
    rules["goal_item"] = things.BY_NAME[task.goal[0]] if task.goal else -1
    rules["goal_count"] = task.goal[1] if task.goal else 0
