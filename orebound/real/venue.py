"""The real game's side of an arena: a mission for each layout, chat commands and observations."""

from collections.abc import Mapping, Sequence
from typing import Any

from orebound.arena.commands import Command, Summon
from orebound.arena.layout import MOBS, Layout
from orebound.arena.senses import Grid, Senses
from orebound.backend import Indices, Outcome
from orebound.real import client
from orebound.real.arena_xml import ARM_SKELETONS, mission_xml
from orebound.real.backend import MineRLBackend
from orebound.real.instance import Instance
from orebound.real.report import read_report
from orebound.task import Task


class Relay:
    """An instance that sends waiting chat commands with its next step, and keeps its report."""

    def __init__(self, instance: Instance) -> None:
        self._instance = instance
        self.chat: list[str] = []
        self.report: Mapping[str, Any] = {}

    def reset(self) -> Any:
        observation = self._instance.reset()
        self.chat, self.report = [], observation[client.REPORT]
        return observation

    def step(self, action: dict[str, Any]) -> tuple[Any, float, bool, Mapping[str, Any]]:
        chat, self.chat = self.chat, []
        result = self._instance.step(action | {client.CHAT: chat} if chat else action)
        # A mission's last step may come with no observations.
        if result[0] is not None and "life" in result[0][client.REPORT]:
            self.report = result[0][client.REPORT]
        return result


class MineRLVenue(MineRLBackend):
    def __init__(self, task: Task, num_worlds: int = 1) -> None:
        super().__init__(task, num_worlds)
        self._envs = self._relays = [Relay(instance) for instance in self._instances]

    def build(self, worlds: Indices, seeds: Indices, layouts: Sequence[Layout]) -> Outcome:
        for world, layout in zip(worlds, layouts, strict=True):
            self._instances[world].spec.mission = mission_xml(self.task, layout)
        outcome = self.reset(worlds, seeds)
        for world, layout in zip(worlds, layouts):
            if any(kind == MOBS["skeleton"] for kind, *_ in layout.summoned):
                self._relays[world].chat.append(ARM_SKELETONS)
        return outcome

    def command(self, world: int, commands: Sequence[Command]) -> None:
        self._relays[world].chat += [command.chat() for command in commands]
        if any(isinstance(each, Summon) and each.mob == "skeleton" for each in commands):
            self._relays[world].chat.append(ARM_SKELETONS)

    def sense(self, worlds: Indices) -> list[Senses]:
        grid = self.task.grid or Grid()
        return [read_report(self._relays[world].report, grid) for world in worlds]
