"""Compiled code checks no bounds, so nothing wild may reach it by any route."""

import gymnasium
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from orebound.backends import open_backend
from orebound.errors import OreboundError
from orebound.macro import ATTACK, COLUMNS, CRAFT, EQUIP, PITCH, PLACE, YAW, macro
from orebound.real.env_backend import EnvBackend
from orebound.tasks.files import load_task
from orebound.wrappers.flat import Flat
from orebound.wrappers.grouping import MacroActions
from orebound.wrappers.runner import Runner


class Still:
    def reset(self):
        return {"pov": np.zeros((64, 64, 3), np.uint8)}

    def step(self, action):
        return self.reset(), 0, False, {}


def started(env):
    env.reset()
    return env


def sandbox():
    return gymnasium.make("orebound/Sandbox-v0")


def run(backend, ticks):
    def program(player):
        yield ticks

    return list(Runner(backend, program, [0]).play())


ROUTES = {
    "play_macro": lambda ticks: started(sandbox()).unwrapped.play_macro(ticks),
    "step": lambda ticks: started(sandbox()).step(ticks),
    "batch": lambda ticks: started(gymnasium.make_vec("orebound/Sandbox-v0", 1)).step([ticks]),
    "array": lambda ticks: started(gymnasium.make_vec("orebound/Sandbox-v0", 1)).step(ticks[None]),
    "flat": lambda ticks: started(Flat(sandbox(), [ticks])).step(0),
    "opening": lambda ticks: MacroActions(sandbox(), opening=ticks).reset(),
    "runner": lambda ticks: run(open_backend(load_task("Sandbox")), ticks),
    "arena": lambda ticks: run(open_backend(load_task("zombies")), ticks),
    "golem": lambda ticks: run(open_backend(load_task("golem")), ticks),
    "real": lambda ticks: run(EnvBackend(load_task("diamond"), [Still()]), ticks),
}


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize(
    ("column", "value"),
    [
        (YAW, np.nan),
        (PITCH, np.inf),
        (YAW, 1e30),
        (PLACE, 1e9),
        (CRAFT, -7),
        (EQUIP, 1.5),
        (ATTACK, 2),
    ],
)
def test_a_wild_value_is_named(route, column, value):
    ticks = macro(3)
    ticks[1, column] = value
    with pytest.raises(OreboundError, match=list(COLUMNS)[column]):
        ROUTES[route](ticks)


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize(
    "ticks", [np.zeros((3, 4)), np.zeros(15), np.zeros((2, 2, 15)), np.full((1, 15), "x")]
)
def test_a_wrong_shape_is_refused(route, ticks):
    with pytest.raises(OreboundError, match="macro"):
        ROUTES[route](ticks)


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (lambda game: game.run([1], [macro()]), "not been reset"),
        (lambda game: game.frames([1]), "not been reset"),
        (lambda game: game.run([0, 0], [macro()] * 2), "once"),
        (lambda game: game.run([0], [macro()] * 2), "as many macros"),
        (lambda game: game.frames([-1]), "numbered"),
        (lambda game: game.reset([2], [0]), "numbered"),
        (lambda game: game.blocks(7, (0, 0, 0), (1, 1, 1)), "numbered"),
        (lambda game: game.restore(2, game.save(0)), "numbered"),
        (lambda game: list(game.episodes[0].step(5)), "action"),
    ],
)
def test_a_backend_checks_its_worlds(call, named):
    game = open_backend(load_task("zombies"), 2)
    game.reset([0], [0])
    with pytest.raises(OreboundError, match=named):
        call(game)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.sampled_from(range(len(COLUMNS))), st.floats(width=32) | st.integers(-3, 130))
def test_any_number_is_played_or_refused(column, value):
    env = sandbox().unwrapped
    env.reset(options={"inventory": {"dirt": 9, "log": 9}})
    ticks = macro(2)
    ticks[:, column] = value
    try:
        assert env.play_macro(ticks)[4]["ticks"] == 2
    except OreboundError as error:
        assert list(COLUMNS)[column] in str(error)
