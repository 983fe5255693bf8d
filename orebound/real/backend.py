"""The real game as a backend."""

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from weakref import WeakValueDictionary

from orebound.backend import Indices, Outcome
from orebound.errors import OreboundError
from orebound.game.vocabulary import MOBS
from orebound.real import client
from orebound.real.choice import env_task_for
from orebound.real.env_backend import EnvBackend
from orebound.real.episode import EnvEpisode
from orebound.real.instance import Instance
from orebound.real.settings import MineRLSettings, read_settings
from orebound.tasks import commands
from orebound.tasks.episodes.state import MalmoEpisode
from orebound.tasks.missions.writer import mission_xml
from orebound.tasks.scene import Scene
from orebound.tasks.task import Task

# The limit on instances holds for all of a process's backends together.
_slot_owners: WeakValueDictionary[int, "MineRLBackend"] = WeakValueDictionary()
_claiming = threading.Lock()


class MineRLBackend(EnvBackend):
    """Games start at their first reset. `orebound.real.settings` says where they come from."""

    def __init__(self, task: Task, num_worlds: int = 1) -> None:
        settings = read_settings()
        env_task = env_task_for(task, settings.only_env)
        client.import_minerl()
        if None in settings.slots and not settings.managed:
            client.require_minecraft()
        ports = self._claim(num_worlds, settings)
        self._instances = [Instance(env_task, port, settings) for port in ports]
        super().__init__(task, self._instances, env_task)

    def close(self) -> None:
        with ThreadPoolExecutor(self.num_worlds) as threads:  # each takes seconds
            list(threads.map(Instance.close, self._instances))
        super().close()
        with _claiming:
            for slot in [slot for slot, owner in _slot_owners.items() if owner is self]:
                del _slot_owners[slot]

    def _open(self, episode: MalmoEpisode, seed: int, scene: Scene) -> EnvEpisode:
        self._instances[episode.world].seed = seed
        return super()._open(episode, seed, scene)

    def _claim(self, count: int, settings: MineRLSettings) -> list[int | None]:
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


class MissionBackend(MineRLBackend):
    """Plays a void: it sends each scene as a mission, and each command as chat."""

    def stage(self, worlds: Indices, seeds: Indices, scenes: Sequence[Scene]) -> Outcome:
        return self._begin(worlds, seeds, scenes)

    def command(self, world: int, orders: Sequence[commands.Command]) -> None:
        self._playing[self.checked([world])[0]].command(orders)

    def _open(self, episode: MalmoEpisode, seed: int, scene: Scene) -> EnvEpisode:
        task = self.task
        self._instances[episode.world].spec.mission = mission_xml(task, scene)
        playing = super()._open(episode, seed, scene)
        playing.command(
            [
                commands.GameRule(commands.FEEDBACK, False),
                commands.GameRule(commands.REGENERATION, task.world.regeneration),
                commands.Difficulty(task.world.difficulty),
                *map(commands.Wear, dict.fromkeys(task.player.armour)),
            ]
        )
        if any(kind == MOBS["skeleton"] for kind, *_ in scene.summoned):
            playing.chat.append(commands.ARM_SKELETONS)
        return playing


def open_minerl(task: Task, num_worlds: int = 1) -> MineRLBackend:
    return (MissionBackend if task.world.is_void else MineRLBackend)(task, num_worlds)
