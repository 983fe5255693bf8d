"""A run's folder: its config, its count of samples, its checkpoint and its agent."""

import io
import platform
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self
from zipfile import ZipFile

import torch
from filelock import FileLock, Timeout

from orebound.agents.agent import CARD, WEIGHTS, Origin
from orebound.agents.recipes import find_recipe, recipe_names
from orebound.agents.recipes.qtable import MEMORY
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
from orebound.tasks.files import load_task, reference_of
from orebound.tasks.task import Task
from orebound.wrappers.seeds import check_seed

CONFIG, SAMPLES, CHECKPOINT = "run.json", "samples.json", "checkpoint.pt"
EPISODES, CURVES, DEMONSTRATIONS = "episodes.csv", "tensorboard", "demonstrations"
SNAPSHOTS = "snapshots"
RUN_FILES = [
    CONFIG,
    SAMPLES,
    CHECKPOINT,
    DEMONSTRATIONS,
    CURVES,
    SNAPSHOTS,
    EPISODES,
    MEMORY,
]  # the config first
STATE_FILES = [CONFIG, SAMPLES, CHECKPOINT, WEIGHTS]
_LIBRARIES = ("torch", "numpy", "numba", "pytorch-lightning")


@dataclass(frozen=True)
class RunConfig:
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
    def default(cls, task: Task, steps: int, recipe: str | None = None) -> Self:
        """A recipe with a smaller budget of its own keeps to that."""
        recipe = recipe or recipe_names(task)[0]
        found = find_recipe(task, recipe)
        settings, steps = found.settings, min(steps, found.steps or steps)
        return cls(reference_of(task), recipe, settings, steps, backend=backend_name())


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

    def has(self, name: str) -> bool:
        return (self.path / name).exists()

    @property
    def has_agent(self) -> bool:
        return self.has(CARD)

    @property
    def is_finished(self) -> bool:
        with suppress(OreboundError):
            return self._origin().finished
        return False

    @property
    def is_restart(self) -> bool:
        """Whether the user asked for this run to replace an agent, however well trained."""
        with suppress(OreboundError):
            return read_json(self.path / CONFIG, "run").get("restart") is True
        return False

    @property
    def ticks(self) -> int:
        return self._origin().ticks

    def config(self) -> RunConfig:
        with reading(self.path / CONFIG):
            config = read_json(self.path / CONFIG, "run")["plan"]
            task = load_task(config["task"])
            config["task"] = reference_of(task)  # with any keys that are new since it was stored
            settings = find_recipe(task, config["recipe"]).stored_settings(config["settings"])
            return replace(validated(RunConfig(None, "", None, 1), config), settings=settings)

    def begin(self, config: RunConfig, restart: bool) -> None:
        versions = {name: version(name) for name in _LIBRARIES}
        versions |= {"python": platform.python_version(), "platform": platform.platform()}
        content = {"plan": asdict(config), "restart": restart, "versions": versions}
        self.path.mkdir(exist_ok=True)
        write_json(self.path / CONFIG, "run", content)
        self.note_samples({})

    def require_resumable(self, config: RunConfig) -> None:
        """Resuming overwrites the agent, so all the files must be whole and tell one story."""
        if change := next(differences(asdict(self.config()), asdict(config)), None):
            raise OreboundError(f"the unfinished run in {self.path} has {change}")
        counted, checkpoint = sum(self.samples().values()), self.checkpoint()
        with reading(self.path / CHECKPOINT):
            saved = validated(Origin(), checkpoint["origin"])
        agent = self._origin() if self.has_agent else saved
        terms = {(each.seed, each.budget, each.backend) for each in (saved, agent)}
        if terms != {(config.seed, config.steps, config.backend)} or agent.samples > saved.samples:
            raise OreboundError(f"{self.path / CHECKPOINT} is not the latest of this run and agent")
        if not saved.samples <= counted <= config.steps:
            raise OreboundError(f"{self.path / SAMPLES} does not fit the run's {CHECKPOINT}")

    def samples(self) -> dict[str, int]:
        """The ticks granted to each stage so far."""
        if not self.has(SAMPLES) and not self.has(CHECKPOINT):
            return {}
        with reading(self.path / SAMPLES):
            stages = read_json(self.path / SAMPLES, "sample count")["stages"]
            return {name: int(ticks) for name, ticks in stages.items()}

    def note_samples(self, stages: dict[str, int]) -> None:
        content = {"total": sum(stages.values()), "stages": stages}
        write_json(self.path / SAMPLES, "sample count", content)

    def snapshots(self) -> dict[int, Path]:
        """The folders of the agent as it was along the run, by its samples then."""
        folders = (card.parent for card in (self.path / SNAPSHOTS).glob(f"*/{CARD}"))
        return dict(sorted((int(each.name), each) for each in folders if each.name.isdecimal()))

    def checkpoint(self) -> dict[str, Any]:
        with reading(self.path / CHECKPOINT):
            with ZipFile(self.path / CHECKPOINT) as archive:
                if archive.testzip():  # torch writes checksums, but reads none
                    raise OreboundError("it is damaged")
            content = torch.load(self.path / CHECKPOINT, "cpu", weights_only=True)
            return unstamped("checkpoint", content)

    def save_checkpoint(self, content: dict[str, Any]) -> None:
        file = io.BytesIO()
        torch.save(stamped("checkpoint", content), file)
        write_atomically(self.path / CHECKPOINT, file.getvalue())

    def _origin(self) -> Origin:
        with reading(self.path / CARD):
            return validated(Origin(), read_json(self.path / CARD, "agent")["origin"])
