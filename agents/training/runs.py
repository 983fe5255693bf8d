"""A run's folder: its plan, its count of samples, its checkpoint and its agent."""

import io
import platform
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from importlib.metadata import version
from itertools import count
from pathlib import Path
from typing import Any

import torch
from filelock import FileLock, Timeout

from orebound.agents.agent import CARD, WEIGHTS
from orebound.agents.recipes import find_recipe, find_task, recipe_names
from orebound.agents.settings import Count, differences, validated
from orebound.agents.storage import (
    read_json,
    reading,
    stamped,
    unstamped,
    write_atomically,
    write_json,
)
from orebound.backend import backend_name
from orebound.errors import OreboundError
from orebound.task import Task
from orebound.wrappers.seeds import check_seed

PLAN, SAMPLES, CHECKPOINT = "run.json", "samples.json", "checkpoint.pt"
EPISODES, CURVES, DEMONSTRATIONS = "episodes.csv", "tensorboard", "demonstrations"
MEMORY = "memory.txt"  # the qtable recipe's
# The plan and the card go last: a move that is cut short still shows a run that is over.
_CONTENTS = (DEMONSTRATIONS, CURVES, EPISODES, MEMORY, CHECKPOINT, SAMPLES, PLAN, WEIGHTS, CARD)
_LIBRARIES = ("torch", "numpy", "numba", "pytorch-lightning")


@dataclass(frozen=True)
class Plan:
    """All that must stay the same when a run is resumed."""

    task: Any  # a `Task.reference`
    recipe: str
    settings: Any
    steps: Count
    seed: int = 0
    backend: str = "sim"
    init: str | None = None  # the folder of an agent to start from

    def __post_init__(self) -> None:
        check_seed(self.seed)
        backend_name(self.backend)

    @classmethod
    def default(cls, task: Task, steps: int, recipe: str | None = None) -> "Plan":
        """A recipe with a smaller budget of its own keeps to that."""
        recipe = recipe or recipe_names(task)[0]
        found = find_recipe(task, recipe)
        settings, steps = found.settings, min(steps, found.steps or steps)
        return cls(task.reference, recipe, settings, steps, backend=backend_name())


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.expanduser()

    @contextmanager
    def locked(self) -> Iterator[None]:
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self.path / ".lock").acquire(blocking=False)
        except Timeout:
            raise OreboundError(f"another process is training in {self.path}") from None
        with lock:
            yield

    @property
    def has_agent(self) -> bool:
        return (self.path / CARD).exists()

    @property
    def is_finished(self) -> bool:
        """An agent that was copied here, with no run around it, counts as finished too."""
        if not self.has_agent or not (self.path / PLAN).exists():
            return self.has_agent
        with reading(self.path / CARD):
            return bool(read_json(self.path / CARD, "agent")["origin"]["finished"])

    def plan(self) -> Plan | None:
        if not (self.path / PLAN).exists():
            return None
        with reading(self.path / PLAN):
            plan = read_json(self.path / PLAN, "run")["plan"]
            defaults = find_recipe(find_task(plan["task"]), plan["recipe"]).settings
            settings = validated(defaults, plan["settings"])
            return replace(validated(Plan(None, "", None, 1), plan), settings=settings)

    def begin(self, plan: Plan) -> None:
        """Start a run here, or make sure that the one here is the same and unfinished."""
        advice = "pick another folder, or start anew with --restart, which keeps the old files"
        if self.is_finished:
            raise OreboundError(f"{self.path} holds a finished agent; {advice}")
        if (earlier := self.plan()) is None:
            versions = {name: version(name) for name in _LIBRARIES}
            versions |= {"python": platform.python_version(), "platform": platform.platform()}
            write_json(self.path / PLAN, "run", {"plan": asdict(plan), "versions": versions})
        elif change := next(differences(asdict(earlier), asdict(plan)), None):
            raise OreboundError(f"the unfinished run in {self.path} has {change}; {advice}")

    def set_aside(self) -> Path | None:
        """Move what an earlier run left into previous/N, and return that folder."""
        names = [name for name in _CONTENTS if (self.path / name).exists()]
        if not names:
            return None
        folders = (self.path / "previous" / str(number) for number in count(1))
        folder = next(each for each in folders if not ({PLAN, CARD} & _names_in(each)))
        folder.mkdir(parents=True, exist_ok=True)
        for name in names:
            (self.path / name).replace(folder / name)
        return folder

    def samples(self) -> dict[str, int]:
        """The ticks granted to each stage so far."""
        if not (self.path / SAMPLES).exists() and not (self.path / CHECKPOINT).exists():
            return {}
        with reading(self.path / SAMPLES):
            stages = read_json(self.path / SAMPLES, "sample count")["stages"]
            return {name: int(ticks) for name, ticks in stages.items()}

    def note_samples(self, stages: dict[str, int]) -> None:
        content = {"total": sum(stages.values()), "stages": stages}
        write_json(self.path / SAMPLES, "sample count", content)

    def checkpoint(self) -> dict[str, Any] | None:
        if not (self.path / CHECKPOINT).exists():
            return None
        with reading(self.path / CHECKPOINT):
            content = torch.load(self.path / CHECKPOINT, "cpu", weights_only=True)
            return unstamped("checkpoint", content)

    def save_checkpoint(self, content: dict[str, Any]) -> None:
        file = io.BytesIO()
        torch.save(stamped("checkpoint", content), file)
        write_atomically(self.path / CHECKPOINT, file.getvalue())


def _names_in(folder: Path) -> set[str]:
    return {entry.name for entry in folder.glob("*")}
