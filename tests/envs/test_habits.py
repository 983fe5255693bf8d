"""What users of Gymnasium take for granted."""

import copy
import os
import pickle

import gymnasium
import numpy as np
import pytest
import torch
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode

import orebound  # noqa: F401
from orebound.errors import OreboundError
from orebound.macro import macro
from orebound.sim.threads import Threads
from orebound.wrappers.flat import Flat, FlatVector

NAMES = ["ObtainDiamond", "DreamerDiamond", "ZombieFight", "ShallowBlue", "GolemGlobe"]
FLOOR = {"boxes": [["stone", -9, 9, -9, 9, 9, 9]], "position": (0.5, 10, 0.5)}


def make(name="Sandbox", **settings):
    return gymnasium.make(f"orebound/{name}-v0", **settings)


def make_vec(name="Sandbox", count=3, **settings):
    return gymnasium.make_vec(f"orebound/{name}-v0", count, **settings)


def play(env, steps, seed=0):
    env.action_space.seed(seed)
    return [env.step(env.action_space.sample()) for _ in range(steps)]


def same(first, second):
    return data_equivalence(first, second, exact=True)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("opener", [make, make_vec])
def test_a_copy_made_in_mid_episode_plays_on_alike(opener, name, clone):
    env = opener(name, max_ticks=700, render_mode="rgb_array")
    clone(env).reset()
    env.reset(seed=3)
    play(env, 40)
    env.render()
    twin = clone(env)
    assert same(env.render(), twin.render())
    assert same(play(env, 110, seed=1), play(twin, 110, seed=1))
    assert same(env.reset(), twin.reset())


def test_a_copy_respawns_the_same_mobs():
    env = make("ZombieFight")
    env.reset(seed=0)
    while not env.step(3)[4]["measures"].get("kills"):
        pass
    twin = copy.deepcopy(env)
    steps = [env.step(3) for _ in range(100)]
    assert steps[-1][4]["measures"]["kills"] > 2
    assert same(steps, [twin.step(3) for _ in range(100)])


@pytest.mark.parametrize("name", ["Treechop", "ZombieFight"])
def test_a_restored_state_can_be_stepped_at_once(name):
    env, fresh = make(name), make(name)
    with pytest.raises(ResetNeeded):
        play(fresh.unwrapped, 1)
    env.reset(seed=0)
    play(env, 5)
    fresh.unwrapped.restore_state(env.unwrapped.save_state())
    assert same(play(env, 5), play(fresh, 5))


def test_a_restored_state_keeps_the_env_s_own_rules():
    quick, usual = make(break_speed=100, max_ticks=3), make(max_ticks=20)
    quick.reset(options={**FLOOR, "pitch": 90})
    assert quick.step(macro(3))[3]
    usual.unwrapped.restore_state(quick.unwrapped.save_state())
    assert not usual.step(macro(10, attack=1))[3]
    assert usual.unwrapped.blocks((0, 9, 0), (0, 9, 0)).item() == "stone"
    quick.unwrapped.restore_state(usual.unwrapped.save_state())
    *_, truncated, info = quick.step(macro(5))
    assert (truncated, info["ticks"]) == (True, 0)


@pytest.mark.parametrize("mode", list(AutoresetMode))
@pytest.mark.parametrize("name", ["Sandbox", "ShallowBlue", "GolemGlobe"])
def test_a_batch_is_as_gymnasium_s_own_in_every_mode(name, mode):
    settings = {"max_episode_steps": 4, "ground_truth": True}
    native = make_vec(name, autoreset_mode=mode, **settings)
    looped = make_vec(
        name, vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode}, **settings
    )
    assert same(native.reset(seed=np.array([5, 9, 2])), looped.reset(seed=[5, 9, 2]))
    native.action_space.seed(0)
    endings = 0
    for _ in range(14):
        step = native.step(actions := native.action_space.sample())
        assert same(step, looped.step(actions))
        endings += (ended := step[2] | step[3]).sum()
        if mode == AutoresetMode.DISABLED and ended.any():
            assert same(*(envs.reset(options={"reset_mask": ended}) for envs in (native, looped)))
    assert endings >= 6


def test_a_mask_resets_only_its_worlds_and_each_takes_its_own_options():
    envs = make_vec(ground_truth=True)
    _, infos = envs.reset(options=[FLOOR | {"yaw": 10}, None, FLOOR | {"yaw": 30}])
    assert infos["yaw"].tolist() == [10, 0, 30]
    options = FLOOR | {"yaw": 50, "reset_mask": torch.tensor([False, True, False])}
    envs.reset(options=options)
    assert envs.step({})[4]["yaw"].tolist() == [10, 50, 30]
    assert "reset_mask" in options


@pytest.mark.parametrize("name", ["Sandbox", "ZombieFight", "GolemGlobe"])
def test_tensors_are_actions_and_seeds(name):
    def tensors(action):
        if isinstance(action, dict):
            return {key: tensors(part) for key, part in action.items()}
        return torch.as_tensor(action)

    for opener in (
        make,
        make_vec,
        lambda name: Flat(make(name)),
        lambda name: FlatVector(make_vec(name)),
    ):
        env, other = opener(name), opener(name)
        assert same(env.reset(seed=4), other.reset(seed=torch.tensor(4)))
        action = env.action_space.sample()
        assert same(env.step(action), other.step(tensors(action)))


def test_continuous_actions_may_carry_gradients():
    envs = gymnasium.make_vec("orebound/Arena-v0", 2, task="diving-final", ground_truth=True)
    envs.reset(seed=0)
    assert envs.step(torch.ones(2, 4, requires_grad=True))[4]["yaw"].tolist() == [54, 54]


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_a_flat_batch_tells_its_autoreset_mode(mode):
    envs = FlatVector(make_vec(autoreset_mode=mode))
    assert envs.autoreset_mode == envs.metadata["autoreset_mode"] == AutoresetMode(mode)


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="this system has no affinity")
def test_the_default_threads_follow_the_affinity():
    cores = os.sched_getaffinity(0)
    try:
        os.sched_setaffinity(0, [min(cores)])
        assert Threads(None, 64).count == 1
    finally:
        os.sched_setaffinity(0, cores)


@pytest.mark.parametrize(
    ("mistake", "named"),
    [
        (lambda envs: envs.reset(seed=[1, 2]), "as many seeds"),
        (lambda envs: envs.reset(seed=np.array([1.5, 2, 3])), "seed"),
        (lambda envs: envs.reset(options=[{}]), "as many options"),
        (lambda envs: envs.reset(options={"reset_mask": np.array([0, 1, 0])}), "booleans"),
        (lambda envs: envs.reset(options={"reset_mask": np.array([True])}), "reset_mask"),
        (lambda envs: envs.reset(options={"reset_mask": np.eye(3, dtype=bool)[0]}), "reset"),
        (lambda envs: envs.step({}), "reset"),
        (lambda _: make_vec(max_episode_steps=0), "max_episode_steps"),
        (lambda _: make_vec(threads=0), "threads"),
        (lambda _: make(brake_speed=2), "break_speed"),
    ],
)
def test_a_mistake_is_named(mistake, named):
    with pytest.raises(OreboundError, match=named):
        mistake(make_vec())
