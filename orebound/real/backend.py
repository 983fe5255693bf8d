"""The real game as a backend."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields, replace
from weakref import WeakValueDictionary

from orebound.backend import Indices, Outcome
from orebound.errors import OreboundError
from orebound.game.vocabulary import INVENTORY_ITEMS
from orebound.real import client
from orebound.real.env_backend import EnvBackend
from orebound.real.instance import Instance
from orebound.real.settings import Settings, read_settings
from orebound.task import TASKS, Task

_ENV_NAMES = (
    "Treechop",
    "ObtainDiamond",
    "ObtainDiamondDense",
    "ObtainIronPickaxe",
    "ObtainIronPickaxeDense",
)
ENV_TASKS = {TASKS[name].minerl_id: TASKS[name] for name in _ENV_NAMES}

# The limit on instances holds for all of a process's backends together.
_slot_owners: WeakValueDictionary[int, "MineRLBackend"] = WeakValueDictionary()
_claiming = threading.Lock()


class MineRLBackend(EnvBackend):
    """Games start at their first reset. `orebound.real.settings` says where they come from."""

    def __init__(self, task: Task, num_worlds: int = 1) -> None:
        settings = read_settings()
        env_task = env_task_for(task, settings.env_id)
        client.import_minerl()
        if None in settings.slots and not settings.managed:
            client.require_minecraft()
        ports = self._claim(num_worlds, settings)
        self._instances = [Instance(env_task, port, settings) for port in ports]
        super().__init__(task, self._instances, env_task)

    def reset(self, worlds: Indices, seeds: Indices) -> Outcome:
        for world, seed in zip(worlds, seeds, strict=True):
            self._instances[world].seed = int(seed)
        return super().reset(worlds, seeds)

    def close(self) -> None:
        with ThreadPoolExecutor(self.num_worlds) as threads:  # each takes seconds
            list(threads.map(Instance.close, self._instances))
        super().close()
        with _claiming:
            for slot in [slot for slot, owner in _slot_owners.items() if owner is self]:
                del _slot_owners[slot]

    def _claim(self, count: int, settings: Settings) -> list[int | None]:
        with _claiming:
            free = [slot for slot in range(len(settings.slots)) if slot not in _slot_owners]
            if not 0 < count <= len(free):
                raise OreboundError(
                    f"{count} Minecraft instances were asked for, and {len(free)} are free of the "
                    f"{len(settings.slots)} that MINERL_TRAINING_MAX_INSTANCES and "
                    "OREBOUND_MINERL_PORTS allow"
                )
            _slot_owners.update(dict.fromkeys(free[:count], self))
            return [settings.slots[slot] for slot in free[:count]]


def env_task_for(task: Task, only_env: str | None) -> Task:
    """What Minecraft is to play so that `task` can be scored on it."""
    if task.arena:
        if only_env:
            raise OreboundError(
                f"MINERL_GYM_ENV allows only {only_env}, and {task.name} is an arena"
            )
        if task.random_looks or task.world:
            raise OreboundError(f"the real {task.name} cannot honour random_looks or world")
        return task
    if task.grid is not None and not only_env:
        if task.terrain != "default" or task.random_looks or task.world:
            raise OreboundError(f"the real {task.name} cannot honour its terrain, looks or world")
        return task
    env_id = only_env or task.minerl_id
    if env_id not in ENV_TASKS:
        source = "MINERL_GYM_ENV names" if only_env else "the task needs"
        raise OreboundError(f"{source} {env_id}; the minerl backend plays {', '.join(ENV_TASKS)}")
    env_task = ENV_TASKS[env_id]
    if not only_env:
        env_task = replace(env_task, break_speed=task.break_speed, frame_size=task.frame_size)
    honoured = _scoring_that_can_differ(task, env_task)
    refused = [
        setting.name
        for setting in fields(Task)
        if getattr(task, setting.name) != getattr(env_task, setting.name)
        and not honoured.get(setting.name, False)
    ]
    if refused:
        chosen = ", which MINERL_GYM_ENV names," if only_env else ""
        raise OreboundError(f"the real {env_id}{chosen} cannot honour: {', '.join(refused)}")
    return env_task


def _scoring_that_can_differ(task: Task, env_task: Task) -> dict[str, bool]:
    shown = set(INVENTORY_ITEMS) if env_task.obtain else set()
    told = {"diamond"} & set(env_task.rewards)
    return {
        "name": True,
        "max_ticks": task.max_ticks <= env_task.max_ticks,
        "dense": env_task.obtain,
        "rewards": env_task.obtain and set(task.rewards) <= shown | told,
        "goal": task.goal is not None and task.goal[0] in shown,
    }
