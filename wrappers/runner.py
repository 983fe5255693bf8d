"""Plays one program in many worlds, batching their macros and their asks."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from orebound.backend import Backend, Ending, Outcome
from orebound.errors import OreboundError
from orebound.macro import Macro
from orebound.tasks.sections import NO_LIMIT
from orebound.wrappers.player import EpisodeResult, Player
from orebound.wrappers.programs import Ask, Frames, ObservationBatch, Policy, Program, Steps


class Runner:
    """Plays one episode for each seed. A program that returns truncates its episode."""

    def __init__(self, backend: Backend, program: Program, seeds: Iterable[int]) -> None:
        self.backend = backend
        self.players: dict[int, Player] = {}  # by world, while an episode runs there
        self.ticks = 0  # played so far, in all worlds
        self._program = program
        self._seeds = iter(seeds)
        self._idle = list(range(backend.num_worlds))
        self._steps: dict[int, Steps] = {}
        self._asks: dict[Policy, dict[int, Ask]] = {}  # keeps every policy ever asked
        self._macros: dict[int, Macro] = {}  # in order of arrival, so that a cap starves no world
        self._finished: list[EpisodeResult] = []

    def play(self, ticks: int = NO_LIMIT) -> Iterator[EpisodeResult]:
        """Play exactly this many ticks, or until the seeds run out, and yield episodes as they end.

        A later call carries on from there, in the middle of a macro if need be.
        """
        end = self.ticks + ticks
        while self.ticks < end:
            self._start_episodes()
            if not (self.players or self._finished):
                return
            self._answer_asks()
            if self._macros:
                self._play_macros(end - self.ticks)
            while self._finished:
                yield self._finished.pop(0)

    def _start_episodes(self) -> None:
        seeds = dict(zip(self._idle, self._seeds))
        if not seeds:
            return
        del self._idle[: len(seeds)]
        outcome = self.backend.reset(list(seeds), list(seeds.values()))
        for world, seed in seeds.items():
            self.players[world] = Player(
                self.backend.task, world, seed, self.backend.episodes[world]
            )
        for world in self._observe(list(seeds), outcome):
            self._steps[world] = self._program(self.players[world])
            self._resume(world)

    def _answer_asks(self) -> None:
        while policy := next((policy for policy, asks in self._asks.items() if asks), None):
            asks, self._asks[policy] = self._asks[policy], {}
            observations = ObservationBatch(
                [self.players[world] for world in asks],
                self.backend.frames(list(asks)) if policy.sees else None,
                _rows([ask.features for ask in asks.values()]),
                _rows([ask.mask for ask in asks.values()]),
            )
            for world, answer in zip(asks, policy(observations), strict=True):
                self._resume(world, answer)

    def _play_macros(self, allowed: int) -> None:
        due, self._macros = self._macros, {}
        caps = {}
        for world, macro in due.items():
            if allowed > 0:
                caps[world] = min(len(macro), allowed)
                allowed -= len(macro)
            else:
                self._macros[world] = macro
        outcome = self.backend.run(list(caps), [due[world][:cap] for world, cap in caps.items()])
        for world in self._observe(list(caps), outcome):
            if caps[world] < len(due[world]):
                self._macros[world] = due[world][caps[world] :]
            else:
                self._resume(world)

    def _observe(self, worlds: list[int], outcome: Outcome) -> list[int]:
        """Update these players, and return the worlds whose episodes go on."""
        running = []
        for world, reward, ticks, ending, won, inventory, peaks, held in zip(
            worlds,
            outcome.reward.tolist(),
            outcome.ticks.tolist(),
            outcome.ending.tolist(),
            outcome.won.tolist(),
            outcome.inventory,
            outcome.peaks,
            outcome.held.tolist(),
        ):
            player = self.players[world]
            player.inventory, player.peaks, player.held_index = inventory, peaks, held
            player.won = won
            player.reward += reward
            player.ticks += ticks
            self.ticks += ticks
            if ending:
                self._finish(world, Ending(ending))
            else:
                running.append(world)
        return running

    def _resume(self, world: int, answer: Any = None) -> None:
        try:
            request = self._steps[world].send(answer)
        except StopIteration:
            self._finish(world, Ending.TRUNCATED)
            return
        if isinstance(request, Ask):
            self._asks.setdefault(request.policy, {})[world] = request
        elif isinstance(request, np.ndarray):
            self._macros[world] = request
        else:
            raise OreboundError(
                f"a program must yield a macro or an Ask, not {request!r:.80}; "
                "`macro(...)` makes one, and `yield from` runs another program"
            )

    def _finish(self, world: int, ending: Ending) -> None:
        player = self.players.pop(world)
        for policy in self._asks:
            policy.episode_ended(player, ending, partial(self._frame, world))
        self._steps.pop(world, None)
        self._idle.append(world)
        self._finished.append(player.result(ending))

    def _frame(self, world: int) -> Frames:
        return self.backend.frames([world])[0]


def _rows(rows: list[Any]) -> NDArray[Any] | None:
    return None if rows[0] is None else np.array(rows)
