"""Wall time to a Treechop mean of 40: our PPO against Stable-Baselines3's.

    python -m benchmarks.learning --seeds 0 1 2

Both have the same simulator, macros, network, number of worlds, PPO settings and threads, except
that Stable-Baselines3 can discount only by decision, mirrors no frames, and has no bfloat16. The
mean is that of the latest training episodes. Each result is kept in --out, so a run can resume.
"""

import json
import statistics
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import gymnasium as gym
import torch
import tyro
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from torch import Tensor, nn

from orebound.agents.networks.layers import CRAFTRL_CONVOLUTIONS, PIXEL_MEAN, PIXEL_SPREAD
from orebound.agents.recipes.treechop import Settings
from orebound.agents.storage import write_atomically
from orebound.agents.training.loop import Session, Status, train
from orebound.agents.training.runs import RunConfig
from orebound.tasks.files import load_task, minerl_id
from orebound.wrappers.grouping import MacroActions

WINDOW = 20  # episodes
TICKS_PER_DECISION = 10  # about the macros' mean length
SETTINGS = Settings()


@dataclass
class Flags:
    seeds: tuple[int, ...] = (0, 1, 2)
    target: float = 40
    max_ticks: int = 8_000_000
    """A side that has not reached the target by then has failed."""
    threads: int = 2
    out: Path = Path("runs/learning.json")


class Over(Exception):
    """Ends either side's training."""


class Race:
    def __init__(self, flags: Flags) -> None:
        self.flags = flags
        self.ticks = 0
        self.returns: deque[float] = deque(maxlen=WINDOW)

    @property
    def reached(self) -> bool:
        return len(self.returns) == WINDOW and statistics.mean(self.returns) >= self.flags.target

    def check(self) -> None:
        if self.reached or self.ticks >= self.flags.max_ticks:
            raise Over


def ours(race: Race, seed: int) -> None:
    def on_round(status: Status) -> None:
        race.ticks = status.samples
        race.returns = deque((episode.reward for episode in status.recent), WINDOW)
        race.check()

    config = RunConfig(
        minerl_id(load_task("Treechop")), "craftrl", SETTINGS, race.flags.max_ticks, seed
    )
    with TemporaryDirectory() as folder:
        train(config, Path(folder), Session(on_round=on_round))


class PlainChopNetwork(BaseFeaturesExtractor):
    """Our layers, written as Stable-Baselines3's users write them."""

    def __init__(self, space: gym.Space) -> None:
        super().__init__(space, 64)
        self.layers, inputs = nn.Sequential(), 3
        for channels, kernel, stride in CRAFTRL_CONVOLUTIONS:
            self.layers.extend([nn.Conv2d(inputs, channels, kernel, stride), nn.ReLU()])
            inputs = channels
        self.layers.extend(
            [nn.Flatten(), nn.Linear(1024, 64), nn.ReLU(), nn.Linear(64, 64), nn.ReLU()]
        )

    def forward(self, frames: Tensor) -> Tensor:
        return self.layers((frames - PIXEL_MEAN) / PIXEL_SPREAD)


def macro_env() -> gym.Env:
    env = MacroActions(gym.make("orebound/Treechop-v0", backend="sim"))
    space = env.observation_space["pov"]
    env = gym.wrappers.TransformObservation(env, lambda observation: observation["pov"], space)
    return gym.wrappers.TransformReward(env, lambda reward: reward * SETTINGS.chop.reward_scale)


def stable_baselines(race: Race, seed: int) -> None:
    def on_step(variables: dict[str, Any], _: dict[str, Any]) -> bool:
        for info in variables["infos"]:
            race.ticks += info["ticks"]
            if "episode" in info:
                race.returns.append(info["episode"]["r"] / SETTINGS.chop.reward_scale)
        race.check()
        return True

    chop, worlds = SETTINGS.chop, SETTINGS.chop_worlds
    PPO(
        "CnnPolicy",
        make_vec_env(macro_env, worlds, seed * worlds),
        learning_rate=chop.learning_rate,
        n_steps=chop.decisions // worlds,
        batch_size=chop.minibatch,
        n_epochs=chop.epochs,
        gamma=chop.gamma**TICKS_PER_DECISION,
        gae_lambda=chop.gae_lambda,
        clip_range=chop.clip,
        normalize_advantage=chop.normalise_advantages,
        ent_coef=chop.entropy_weight,
        vf_coef=chop.value_weight / 2,  # our value loss has a factor of a half
        max_grad_norm=chop.max_gradient_norm,
        policy_kwargs={"features_extractor_class": PlainChopNetwork, "net_arch": []},
        device="cpu",
        seed=seed,
    ).learn(race.flags.max_ticks, on_step)


SIDES = {"orebound": ours, "stable-baselines3": stable_baselines}


def measure(side: Callable[[Race], None], flags: Flags) -> dict[str, Any]:
    race, wall, cpu = Race(flags), time.perf_counter(), time.process_time()
    with suppress(Over):
        side(race)
    return {
        "reached": race.reached,
        "seconds": round(time.perf_counter() - wall, 1),
        "cpu_seconds": round(time.process_time() - cpu, 1),
        "ticks": race.ticks,
    }


def main(flags: Flags) -> None:
    torch.set_num_threads(flags.threads)
    for side in SIDES.values():  # neither pays for imports or compilation
        measure(partial(side, seed=0), replace(flags, max_ticks=100))
    flags.out.parent.mkdir(parents=True, exist_ok=True)
    kept = json.loads(flags.out.read_text()) if flags.out.exists() else {}
    results: dict[str, list[dict[str, Any]]] = {name: [] for name in SIDES}
    for seed, (name, side) in product(flags.seeds, SIDES.items()):
        key = f"{name}, seed {seed}, target {flags.target:g}, {flags.threads} thread(s)"
        if key not in kept or not (kept[key]["reached"] or kept[key]["ticks"] >= flags.max_ticks):
            kept[key] = measure(partial(side, seed=seed), flags)
            write_atomically(flags.out, json.dumps(kept, indent=2).encode())
        results[name].append(kept[key])
        print(f"{key}: {kept[key]}", flush=True)
    if all(run["reached"] for runs in results.values() for run in runs):
        mine, theirs = (
            statistics.mean(run["seconds"] for run in runs) for runs in results.values()
        )
        print(f"{mine:.0f} s against {theirs:.0f} s: {theirs / mine:.1f} times as fast")
    else:
        print("No ratio: a run ended short of the target")


if __name__ == "__main__":
    main(tyro.cli(Flags, description=__doc__))
