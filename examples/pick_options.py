"""Stable-Baselines3's PPO learns which option to play next, up to an iron pickaxe.

pip install stable-baselines3
python examples/pick_options.py 9    # minutes of processor time
orebound evaluate ObtainIronPickaxe --set endings.ticks=18000 --agent examples/pick_options.py:Agent
"""

import sys
import time

import gymnasium
import numpy as np
import torch
from stable_baselines3 import PPO

import orebound  # noqa: F401

MODEL = "runs/pick_options.zip"
WITHOUT = ["light_up", "stone_axe", "coal", "go_back"]  # they help only on the way to a diamond


class Shaped(gymnasium.Wrapper):
    """Pays 1 for any milestone, and prices wood: there is none to be had underground."""

    def __init__(self, env: gymnasium.Env) -> None:
        super().__init__(env)
        self.observation_space = env.observation_space["features"]

    def reset(self, **arguments):
        seen, info = self.env.reset(**arguments)
        self.planks = 0
        return seen["features"], info

    def step(self, action):
        seen, reward, *rest = self.env.step(action)
        has, before = seen["inventory"], self.planks
        self.planks = min(4 * has["log"] + has["planks"] + min(has["stick"], 6) / 2, 32)
        return seen["features"], np.sign(reward) + 0.1 * (self.planks - before), *rest


def train(minutes: float, rollout: int = 512, seed: int = 0) -> PPO:
    env = gymnasium.make(
        "orebound/DiamondOptions-v0",
        task="ObtainIronPickaxe",
        max_ticks=8000,
        without=WITHOUT,
        observation="dict",
    )
    end = time.process_time() + 60 * minutes

    def time_left() -> float:
        return max(end - time.process_time(), 0) / (60 * minutes)

    # This PPO knows no masks. An option that cannot start costs one tick, so it can afford to try.
    model = PPO(
        "MlpPolicy",
        Shaped(env),
        learning_rate=lambda _: 2e-3 * min(1, 2 * time_left()),
        n_steps=rollout,
        batch_size=rollout // 4,
        n_epochs=6,
        gae_lambda=0.9,
        ent_coef=0.005,
        verbose=1,
        seed=seed,
    )
    return model.learn(10**9, callback=lambda *_: time_left() > 0)


class Agent:
    """For `orebound evaluate` and `orebound watch`."""

    def __init__(self) -> None:
        self.diamond_options = {"without": WITHOUT}
        self.model = PPO.load(MODEL)

    def choose(self, observation: np.ndarray, info: dict) -> int:
        return int(self.model.predict(observation)[0])


if __name__ == "__main__":
    torch.set_num_threads(1)  # the networks are too small to gain from more
    train(float(sys.argv[1]) if sys.argv[1:] else 9).save(MODEL)
