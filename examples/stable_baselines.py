"""Stable-Baselines3's PPO learns to chop trees.

pip install stable-baselines3
python -m examples.stable_baselines 50000
"""

import sys

import gymnasium
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

from orebound.wrappers.craftrl import MACROS
from orebound.wrappers.flat import Flat


def make_env() -> gymnasium.Env:
    return Flat(gymnasium.make("orebound/Treechop-v0"), MACROS)


def train(steps: int) -> PPO:
    envs = make_vec_env(make_env, n_envs=4, seed=0)
    model = PPO("CnnPolicy", envs, n_steps=min(steps // 4, 256), n_epochs=3, verbose=1, seed=0)
    return model.learn(steps)


if __name__ == "__main__":
    train(int(sys.argv[1]) if sys.argv[1:] else 50_000).save("runs/sb3_chopper")
