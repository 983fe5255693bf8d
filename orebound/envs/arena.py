"""Arenas as Gymnasium envs. A step is one of the task file's actions."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from orebound.arena.files import arena_task
from orebound.arena.referee import Referee
from orebound.backend import Ending, Indices
from orebound.backends import open_backend
from orebound.envs.game import METADATA, check_render_mode, frame_sides, world_seed
from orebound.envs.vector import SeededVectorEnv
from orebound.errors import OreboundError


class ArenaGame:
    """The arguments of `gymnasium.make`, and the steps of any number of worlds."""

    def __init__(
        self,
        task: str | Path | None,
        num_worlds: int,
        changes: Mapping[str, Any] | None = None,
        backend: str | None = None,
        pov: bool = True,
        ground_truth: bool = False,
        render_mode: str | None = None,
        threads: int | None = None,
        frame_size: int | tuple[int, int] | None = None,
        **rules: Any,
    ) -> None:
        if task is None:
            raise OreboundError("name the task file, as in task='my_arena.toml'")
        if unknown := rules.keys() - {"break_speed", "max_ticks", "random_looks"}:
            raise OreboundError(f"an arena takes no {min(unknown)}; change its file by `changes`")
        if frame_size is not None:
            rules["frame_size"] = frame_sides(frame_size)
        self.render_mode, self.ground_truth = check_render_mode(render_mode), ground_truth
        self.task = replace(arena_task(task, changes), **rules)
        referee = open_backend(self.task, num_worlds, backend, threads)
        assert isinstance(referee, Referee)
        self.backend, self.arena = referee, referee.arena
        self.pov = pov and self.arena.observations.frame is not None
        self.action_space = self.arena.action_space()
        parts = dict(self.arena.observation_space().spaces)
        if self.pov:
            parts["pov"] = spaces.Box(0, 255, (*self.task.frame_size, 3), np.uint8)
        if not parts:
            raise OreboundError(f"with pov=False, {self.task.name} has nothing to observe")
        self.observation_space = spaces.Dict(parts)

    def reset(self, worlds: Indices, seeds: Indices, options: Mapping[str, Any] | None) -> None:
        if options:
            raise OreboundError("an arena takes no reset options: its file sets the scene")
        self.backend.reset(worlds, seeds)

    def play(self, actions: Mapping[int, Any]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """One action in each of these worlds. Returns all worlds' rewards and two endings."""
        matches, rewards = self.backend.matches, np.zeros(self.backend.num_worlds)
        if not matches:
            raise OreboundError("call reset() before step()")
        steps = {
            world: matches[world].step(checked_action(self.action_space, each))
            for world, each in actions.items()
        }
        while macros := {
            world: ticks for world, step in steps.items() if (ticks := next(step, None)) is not None
        }:
            outcome = self.backend.run(list(macros), list(macros.values()))
            rewards[list(macros)] += outcome.reward
            steps = {
                world: steps[world] for world, ended in zip(macros, outcome.ending) if not ended
            }
        endings = np.array([matches[world].ending for world in range(len(rewards))])
        return rewards, endings == Ending.TERMINATED, endings >= Ending.TRUNCATED

    def observe(self) -> dict[str, np.ndarray]:
        """With a row for each world."""
        worlds = range(self.backend.num_worlds)
        rows = [self.backend.matches[world].observe() for world in worlds]
        seen = {name: np.array([row[name] for row in rows]) for name in rows[0]}
        return seen | {"pov": self.backend.frames(worlds)} if self.pov else seen

    def info(self, world: int) -> dict[str, Any]:
        match = self.backend.matches[world]
        info: dict[str, Any] = {"action_mask": match.mask(), "measures": dict(match.tally)}
        if match.ending == Ending.FAULTED:
            info["faulted"] = True
        if self.ground_truth:
            x, y, z, yaw, pitch, health, _, air, *_ = match.senses.stats
            info |= {"position": np.array([x, y, z]), "yaw": yaw, "pitch": pitch}
            info |= {"health": health, "air": int(air)}
        return info


def checked_action(space: spaces.Space, action: Any) -> Any:
    if isinstance(space, spaces.Box):
        if np.shape(action) == space.shape and np.isfinite(action).all():
            return np.clip(action, space.low, space.high).tolist()
    elif space.contains(action):
        return int(action)
    raise OreboundError(f"the action must be in {space}, not {action!r}")


class ArenaEnv(gymnasium.Env):
    metadata = METADATA

    def __init__(self, task: str | Path | None = None, **settings: Any) -> None:
        self.game = ArenaGame(task, 1, **settings)
        self.render_mode = self.game.render_mode
        self.action_space = self.game.action_space
        self.observation_space = self.game.observation_space

    def reset(self, *, seed: int | None = None, options: dict | None = None) -> tuple[dict, dict]:
        super().reset(seed=seed)
        self.game.reset([0], [world_seed(seed, self.np_random)], options)
        return self._observe(), self.game.info(0)

    def step(self, action: Any) -> tuple[dict, float, bool, bool, dict]:
        reward, terminated, truncated = (each.item() for each in self.game.play({0: action}))
        return self._observe(), reward, terminated, truncated, self.game.info(0)

    def render(self) -> Any:
        return self.game.backend.frames([0])[0] if self.render_mode else None

    def close(self) -> None:
        self.game.backend.close()

    def blocks(self, lo: Sequence[int], hi: Sequence[int]) -> np.ndarray:
        """Block names between inclusive corners, as [x, y, z]."""
        if self.game.backend.name != "sim":
            raise OreboundError("blocks() needs the simulator: the real game does not offer it")
        return self.game.backend.venue.blocks(0, lo, hi)  # type: ignore[attr-defined]

    def _observe(self) -> dict:
        return {name: rows[0] for name, rows in self.game.observe().items()}


class ArenaVectorEnv(SeededVectorEnv):
    def __init__(
        self,
        task: str | Path | None = None,
        num_envs: int = 1,
        autoreset_mode: Any = "NextStep",
        **settings: Any,
    ) -> None:
        self.game = game = ArenaGame(task, num_envs, **settings)
        super().__init__(num_envs, game.action_space, game.observation_space, autoreset_mode)

    def _checked(self, actions: Any) -> Any:
        if np.shape(actions)[:1] != (self.num_envs,):
            raise OreboundError(f"{self.num_envs} envs need as many actions, not {actions!r}")
        return actions

    def _play(self, actions: Any, playing: np.ndarray) -> tuple[np.ndarray, ...]:
        return self.game.play({n: actions[n] for n in np.flatnonzero(playing).tolist()})

    def _observe(self) -> dict:
        return self.game.observe()

    def _infos(self) -> dict[int, dict]:
        return {n: self.game.info(n) for n in range(self.num_envs)}
