"""The latest transitions of many worlds. Each state is stored once."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from orebound.wrappers.player import Player
from orebound.wrappers.programs import Questions

Rows = dict[str, np.ndarray]
_OPEN = -1


class Replay:
    """A ring of states. A transition leads to a newer one, which therefore outlives it."""

    def __init__(self, size: int) -> None:
        self._size, self._added = size, 0
        self._states: Rows = {}
        self._outcomes: Rows = {
            "action": np.zeros(size, np.int64),
            "reward": np.zeros(size, np.float32),
            "died": np.zeros(size, bool),
        }
        self._next = np.full(size, _OPEN)
        self._open: dict[int, tuple[int, float]] = {}  # by world: the state's number, the return

    def add(self, questions: Questions, actions: Sequence[int]) -> None:
        """These states close their worlds' open transitions, and open the next."""
        states = {
            n: rows for n, rows in questions._asdict().items() if isinstance(rows, np.ndarray)
        }
        for name in states.keys() - self._states.keys():
            self._states[name] = np.zeros((self._size, *states[name].shape[1:]), states[name].dtype)
        for row, (player, action) in enumerate(zip(questions.players, actions)):
            slot = self._added % self._size
            self._close(player, slot)
            for name, rows in states.items():
                self._states[name][slot] = rows[row]
            self._outcomes["action"][slot], self._next[slot] = action, _OPEN
            self._open[player.world] = self._added, player.reward
            self._added += 1

    def end(self, player: Player, died: bool) -> None:
        """But for a death, the open transition leads nowhere and is dropped."""
        if died:
            self._close(player, None)
        self._open.pop(player.world, None)

    def ready(self) -> NDArray[np.int64]:
        """The slots that hold a whole transition."""
        return np.flatnonzero(self._next != _OPEN)

    def transitions(self, slots: NDArray[np.int64]) -> tuple[Rows, Rows]:
        """The states with their actions and outcomes, and the states that followed."""
        now = {name: rows[slots] for name, rows in (self._states | self._outcomes).items()}
        return now, {name: rows[self._next[slots]] for name, rows in self._states.items()}

    def _close(self, player: Player, following: int | None) -> None:
        if player.world not in self._open:
            return
        number, earlier_return = self._open.pop(player.world)
        if number >= self._added - self._size:  # else it has been overwritten
            slot = number % self._size
            self._outcomes["reward"][slot] = player.reward - earlier_return
            self._outcomes["died"][slot] = following is None
            self._next[slot] = slot if following is None else following
