"""A backend that records, in MineRL's format, whatever is played through it."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from orebound.backend import Backend, Ending, Indices, Macros, Outcome
from orebound.data_processing.reader import LABEL_VERSION, MAX_TICKS
from orebound.data_processing.run import OBTAIN, VIDEO, Run
from orebound.data_processing.video import VideoWriter
from orebound.data_processing.writer import WRITTEN_VERSION, write_run
from orebound.errors import OreboundError
from orebound.game.constants import TICKS_PER_SECOND
from orebound.game.vocabulary import Vocabulary
from orebound.macro import COLUMNS, Macro
from orebound.tasks.files import has_standard_rules, minerl_id


class Recorder(Backend):
    """Plays macros on `backend` a tick at a time, and keeps every tick with its frame.

    An episode stays in memory until `save` puts it in ROOT/ENV in one rename. A reset or `close`
    drops one that was not saved. `label` goes into each run's metadata, and `author` into its name.
    """

    def __init__(
        self, backend: Backend, root: Path, author: str, label: dict[str, Any], video: bool = True
    ) -> None:
        super().__init__(backend.task, backend.num_worlds)
        self.backend, self.name, self.episodes = backend, backend.name, backend.episodes
        words = self.task.vocabulary
        if self.task.max_ticks > MAX_TICKS:
            raise OreboundError(f"a recorded episode may last at most {MAX_TICKS} ticks")
        self.folder = root / minerl_id(self.task)
        self._label: dict[str, Any] = {
            "version": LABEL_VERSION,
            "source": "scripted",
            "demonstrator": author,
        }
        self._label |= {
            "backend": self.name,
            "standard_rules": has_standard_rules(self.task),
            **label,
        }
        if words not in (OBTAIN, Vocabulary()):
            self._label["vocabulary"] = asdict(words)
        self._prefix = f"v{WRITTEN_VERSION}_{self._label['source']}_{author}"
        self.folder.mkdir(parents=True, exist_ok=True)
        version = root / "VERSION"
        if not version.exists() or not version.stat().st_size:  # as a full disk leaves it
            with _writing(version):
                version.write_text(str(WRITTEN_VERSION))
        self._video = video
        self._videos: dict[int, VideoWriter | None] = {}  # by world, while it has an episode
        self._seeds = np.zeros(self.num_worlds, np.int64)
        self._ticks = np.zeros(self.num_worlds, np.int64)
        self._won = np.zeros(self.num_worlds, np.bool_)
        steps = (self.num_worlds, self.task.max_ticks + 1)
        self._actions = np.zeros((*steps, len(COLUMNS)), np.float32)
        self._rewards = np.zeros(steps, np.float32)
        self._inventory = np.zeros((*steps, len(words.items)), np.int16)
        self._held = np.zeros(steps, np.int8)

    def saved(self) -> dict[int, Path]:
        """The runs that this author has already recorded here, by seed."""
        pattern = re.compile(rf"{re.escape(self._prefix)}-(-?\d+)_0-\d+")
        matches = (pattern.fullmatch(folder.name) for folder in self.folder.iterdir())
        return {int(match[1]): self.folder / match[0] for match in matches if match}

    def reset(self, worlds: Indices, seeds: Indices) -> Outcome:
        outcome = self.backend.reset(worlds, seeds)
        worlds = np.asarray(worlds, np.int64)
        self._seeds[worlds], self._ticks[worlds] = seeds, 0
        for world in worlds.tolist():
            self._videos[world] = VideoWriter(*self.task.frame_size) if self._video else None
        self._observe(worlds, outcome)
        return outcome

    def run(self, worlds: Indices, macros: Macros) -> Outcome:
        worlds = np.asarray(worlds, np.int64)
        lengths = np.array([len(macro) for macro in macros])
        total = self.backend.run(worlds, [macro[:0] for macro in macros])  # how things stand
        for tick in range(int(lengths.max(initial=0))):
            rows = np.flatnonzero((tick < lengths) & (total.ending == Ending.RUNNING))
            if not len(rows):
                break
            step = self._tick(worlds[rows], [macros[row][tick : tick + 1] for row in rows.tolist()])
            sums = step._replace(
                reward=total.reward[rows] + step.reward, ticks=total.ticks[rows] + step.ticks
            )
            for column, values in zip(total, sums):
                column[rows] = values
        return total

    def frames(self, worlds: Indices) -> NDArray[np.uint8]:
        return self.backend.frames(worlds)

    def save(self, seed: int) -> Path:
        """Publishes this seed's episode so far, ended or not, and returns its folder."""
        world = next((world for world in self._videos if self._seeds[world] == seed), None)
        if world is None or not self._ticks[world]:
            raise OreboundError(f"the episode of seed {seed} has no tick to save")
        ticks = int(self._ticks[world])
        video = self._videos.pop(world)
        name = f"{self._prefix}-{seed}_0-{ticks}"
        rewards = self._rewards[world, :ticks]
        metadata = {
            "success": bool(self._won[world]),
            "duration_ms": ticks * 1000 // TICKS_PER_SECOND,
            "duration_steps": ticks,
            "total_reward": float(rewards.sum()),
            "stream_name": name,
            "true_video_frame_count": ticks + 1,
            "orebound": {**self._label, "seed": seed},
        }
        inventory = self._inventory[world, : ticks + 1] if self.task.vocabulary.items else None
        actions, held = self._actions[world, :ticks], self._held[world, : ticks + 1]
        with (
            _writing(self.folder / name),
            tempfile.TemporaryDirectory(prefix=".recording-", dir=self.folder) as scratch,
        ):
            draft = Path(scratch, name)
            draft.mkdir()
            if video:
                (draft / VIDEO).write_bytes(video.finish())
            write_run(Run(draft, actions, rewards, inventory, held, metadata, self.task.vocabulary))
            return draft.rename(self.folder / name)

    def close(self) -> None:
        self._videos.clear()
        self.backend.close()

    def _tick(self, worlds: NDArray[np.int64], actions: list[Macro]) -> Outcome:
        outcome = self.backend.run(worlds, actions)
        played = outcome.ticks > 0  # a tick that faulted did not happen
        worlds, step = worlds[played], Outcome._make(column[played] for column in outcome)
        self._actions[worlds, self._ticks[worlds]] = np.concatenate(actions)[played]
        self._rewards[worlds, self._ticks[worlds]] = step.reward
        self._ticks[worlds] += 1
        self._observe(worlds, step)
        return outcome

    def _observe(self, worlds: NDArray[np.int64], outcome: Outcome) -> None:
        self._inventory[worlds, self._ticks[worlds]] = outcome.inventory
        self._held[worlds, self._ticks[worlds]] = outcome.held
        self._won[worlds] = outcome.won
        if self._video:
            for world, frame in zip(worlds.tolist(), self.backend.frames(worlds)):
                self._videos[world].add(frame)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OreboundError(f"cannot write {path}: {error.strerror}") from None
