"""The store of every learner: a policy's decisions, each linked to the next of its episode."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from orebound.wrappers.player import Player
from orebound.wrappers.rewards import Score, task_score

Slots = NDArray[np.int64]
Columns = dict[str, np.ndarray]
NO_SLOT = -1


class SequenceBuffer:
    """Named columns, with a row for each decision. When full it `grows`, or drops the oldest.

    A decision is open until the policy's next one in that episode, or the ending, closes it. Then
    `rewards` is the rise of `score` in between, `ticks` the time, and `following` the next one's
    slot. That one is newer, so it outlives it. `steps` counts the episode's earlier decisions.
    """

    def __init__(self, capacity: int, score: Score = task_score, grows: bool = False) -> None:
        self.capacity, self._score, self._grows = capacity, score, grows
        self.columns: Columns = {"closed_at": np.zeros(capacity, np.int64)}  # from 1; 0 while open
        self.added = 0  # a row's number is the count before it, and its slot that modulo capacity
        self._closed = 0
        self._open: dict[
            int, tuple[int, int, float, int]
        ] = {}  # by world: number, step, score, tick

    def __len__(self) -> int:
        return min(self.added, self.capacity)

    def __getitem__(self, name: str) -> np.ndarray:
        return self.columns[name]

    def add(self, players: Sequence[Player], **columns: np.ndarray | None) -> None:
        """A decision for each player."""
        if self._grows and self.added + len(players) > self.capacity:
            self._grow(2 * (self.added + len(players)))
        numbers = range(self.added, self.added + len(players))
        self.added += len(players)
        steps, closing = [], []
        for number, player in zip(numbers, players):
            score, step = self._score(player), 0
            if earlier := self._open.get(player.world):
                closing.append((*earlier, score, player.ticks, number % self.capacity))
                step = earlier[1] + 1
            self._open[player.world] = number, step, score, player.ticks
            steps.append(step)
        own = {"worlds": np.array([player.world for player in players]), "steps": np.array(steps)}
        slots = np.array(numbers) % self.capacity
        self.put(slots, columns | own)
        self["closed_at"][slots] = 0
        self._close(closing)

    def end(self, player: Player, **columns: Any) -> None:
        """Close the player's open decision, with nothing to follow, and note these values in it."""
        slot = self.open_slot(player)
        if slot is not None:
            self._close([(*self._open[player.world], self._score(player), player.ticks, NO_SLOT)])
            self.put(np.array([slot]), {name: np.array([value]) for name, value in columns.items()})
        self.forget(player)

    def forget(self, player: Player) -> None:
        """Leave the player's open decision open for good."""
        self._open.pop(player.world, None)

    def put(self, slots: Slots, columns: Mapping[str, np.ndarray | None]) -> None:
        """Write these columns. A learner that needs no links may pick all its slots in this way."""
        for name, rows in columns.items():
            if rows is not None:
                if name not in self.columns:
                    self.columns[name] = np.zeros((self.capacity, *rows.shape[1:]), rows.dtype)
                self.columns[name][slots] = rows

    def open_slot(self, player: Player) -> int | None:
        earlier = self._open.get(player.world)
        return earlier[0] % self.capacity if earlier and self._holds(earlier[0]) else None

    def closed_slots(self) -> Slots:
        return np.flatnonzero(self["closed_at"])

    def rows(self, slots: Slots, *names: str) -> Columns:
        """Of those named columns that exist."""
        return {name: self[name].take(slots, 0) for name in names if name in self.columns}

    def sequences(self, starts: Slots, length: int) -> Slots:
        """The slots [step, sequence] from each start on, and NO_SLOT once a sequence has ended."""
        slots = np.full((length, len(starts)), NO_SLOT)
        slots[0] = starts
        for now, after in zip(slots, slots[1:] if self._closed else ()):
            linked = (now != NO_SLOT) & (self["closed_at"][now] > 0)
            after[linked] = self["following"][now[linked]]
        return slots

    def sequence_rows(self, sequences: Slots, *names: str) -> Columns:
        """Their rows, step after step, and as `present` where in [step, sequence] those belong."""
        present = sequences != NO_SLOT
        return self.rows(sequences[present], *names) | {"present": present}

    def trajectories(self) -> Slots:
        """The closed slots of a buffer that grows: world after world, each in the order played."""
        slots = self.closed_slots()
        worlds, closed_at = self["worlds"][slots], self["closed_at"][slots]
        _, first, world = np.unique(worlds, return_index=True, return_inverse=True)
        return slots[closed_at[first][world].argsort(kind="stable")]

    def keep_only_open(self) -> None:
        kept = np.array([number for number, *_ in self._open.values()], np.int64)
        for column in self.columns.values():
            column[: len(kept)] = column[kept]
        self["closed_at"][:] = 0
        for number, (world, earlier) in enumerate(self._open.items()):
            self._open[world] = number, *earlier[1:]
        self.added = len(kept)

    def _holds(self, number: int) -> bool:
        return number >= self.added - self.capacity

    def _close(self, closing: list[tuple[Any, ...]]) -> None:
        rows = [
            (number % self.capacity, float(score - old_score), ticks - old_ticks, following)
            for number, _, old_score, old_ticks, score, ticks, following in closing
            if self._holds(number)
        ]
        if rows:
            slots, *outcomes = map(np.array, zip(*rows))
            self.put(slots, dict(zip(("rewards", "ticks", "following"), outcomes)))
            self["closed_at"][slots] = np.arange(self._closed + 1, self._closed + 1 + len(rows))
            self._closed += len(rows)

    def _grow(self, capacity: int) -> None:
        old, self.columns, self.capacity = self.columns, {}, capacity
        self.put(np.arange(self.added), {name: each[: self.added] for name, each in old.items()})
