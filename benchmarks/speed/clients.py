"""The interfaces that take one episode at a time: `serve`, `play(env)` and `watch`."""

import io
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing, redirect_stderr, redirect_stdout
from typing import Any

import psutil
import torch

from benchmarks.speed.timing import Rows, Settings
from orebound.agents import load_agent
from orebound.agents.agent import PRETRAINED
from orebound.game.constants import TICKS_PER_SECOND
from orebound.macro import macro, to_action
from orebound.real import client
from orebound.tasks.files import load_task
from orebound.utility.commands import watch

TICKS = 2000
WALKING = to_action(macro(forward=1, jump=1, attack=1, camera=(0, 1))[0])


class InstantEnv:
    """Shows one observation until its time is up, so that only the agent is timed."""

    def __init__(self, observation: Any, ticks: int) -> None:
        self._observation, self._left = observation, ticks

    def reset(self) -> Any:
        return self._observation

    def step(self, action: Any) -> tuple[Any, float, bool, dict]:
        self._left -= 1
        return self._observation, 0.0, not self._left, {}


def clients(settings: Settings) -> Rows:
    def row(name: str, job: Callable[[], int]) -> tuple[str, ...]:
        job()  # compiles
        done, before = 0, (time.process_time(), sum(server.cpu_times()[:2]))
        while time.process_time() < before[0] + settings.seconds / 2:
            done += job()
        spent = time.process_time() - before[0], sum(server.cpu_times()[:2]) - before[1]
        return name, *(f"{1e6 * seconds / done:,.0f}" for seconds in spent)

    def served(side: int) -> closing:
        task = load_task("diamond", {"observations.frame": (side, side)})
        spec = client.env_spec(task)
        spec.max_episode_steps = TICKS
        return closing(spec.make(instances=[client.game_at(port)]))

    def walk(env: Any, ticks: int) -> int:
        env.seed(1)
        env.reset()
        return len([env.step(WALKING)[1] for _ in range(ticks)])

    def play(env: Any) -> int:
        env.seed(7)
        return agent.play(env).ticks

    def film(height: int, seconds: int) -> int:
        flags = f"--height {height} --seconds {seconds} --speed 1".split()
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            watch.main([*flags, "--agent", str(PRETRAINED / "diamond"), "--out", f"{folder}/a.mp4"])
        return TICKS_PER_SECOND * seconds

    yield "CPU microseconds a tick, resets included", "This process", "The server"
    threads, agent = torch.get_num_threads(), load_agent()
    torch.set_num_threads(1)
    command = [sys.executable, "-m", "orebound.utility.cli", "serve", "--port", "0"]
    with psutil.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            port = int(re.findall(r":(\d+)", server.stdout.readline())[0])
            for side, ticks in ((256, TICKS // 10), (64, TICKS)):
                with served(side) as env:
                    yield row(f"minerl on `serve`, {side} pixels", lambda n=ticks: walk(env, n))
            with served(64) as env:
                seen = env.reset()
                yield row("`play(env)` through minerl and `serve`", lambda: play(env))
            for ticks in (100, 18_000):
                name = f"`play(env)` on an instant env of {ticks:,} ticks"
                yield row(name, lambda n=ticks: agent.play(InstantEnv(seen, n)).ticks)
            with tempfile.TemporaryDirectory() as folder:
                yield row("`watch`, 240 high", lambda: film(240, 20))
                yield row("`watch`, 1080 high", lambda: film(1080, 2))
        finally:
            server.kill()
            torch.set_num_threads(threads)
