"""The fastest other games of the kind. Their resets are left out, as ours are."""

from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Any

import crafter
import jax
import numpy as np
from craftax.craftax_env import make_craftax_env_from_name

from benchmarks.speed.timing import Workload
from benchmarks.speed.workloads import BATCH, BOUT


def crafter_steps() -> Workload:
    env, random = crafter.Env(seed=0), np.random.default_rng(0)

    def episode() -> int:
        return next(n for n in count(1) if env.step(random.integers(env.action_space.n))[2])

    def prepare(_: int) -> Callable[[], int]:
        env.reset()
        return episode

    return prepare


def craftax_steps() -> Workload:
    """A batch of Craftax-Classic-Pixels on the CPU, one compiled call a step."""
    jax.config.update("jax_platforms", "cpu")
    env = make_craftax_env_from_name("Craftax-Classic-Pixels-v1", auto_reset=False)
    reset, step = jax.jit(jax.vmap(env.reset)), jax.jit(jax.vmap(env.step))
    keys = list(jax.random.split(jax.random.PRNGKey(0), (BOUT, BATCH)))
    actions = list(jax.random.randint(keys[0][0], (BOUT, BATCH), 0, env.num_actions))

    def bout(state: Any) -> int:
        for key, action in zip(keys, actions):
            frames, state, *_ = step(key, state, action)
            frames.block_until_ready()
        return BOUT * BATCH

    def prepare(seed: int) -> Callable[[], int]:
        _, state = reset(jax.random.split(jax.random.PRNGKey(seed), BATCH))
        return partial(bout, jax.block_until_ready(state))

    return prepare
