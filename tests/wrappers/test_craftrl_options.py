from functools import partial

import gymnasium as gym
import numpy as np
import pytest
from sandbox import FLOOR, Sandbox

from orebound.errors import OreboundError
from orebound.wrappers import craftrl
from orebound.wrappers.grouping import MacroActions
from orebound.wrappers.programs import Policy
from orebound.wrappers.runner import Runner

STONE_AGE = {"stick": 4, "cobblestone": 8, "crafting_table": 1}


class Attacker(Policy):
    def __call__(self, observations):
        return [3] * len(observations.players)


def test_macros_over_an_env_are_the_same_at_once_and_tick_by_tick():
    make = partial(gym.make, "orebound/Treechop-v0", ground_truth=True, max_ticks=60)
    envs = MacroActions(make()), MacroActions(gym.Wrapper(make()))
    assert [env.reset(seed=0)[1]["pitch"] for env in envs] == [30, 30]
    for action, ticks in (0, 1), (2, 5), (3, 35), (1, 1), (3, 17):
        fast, slow = (env.step(action) for env in envs)
        assert np.array_equal(fast[0]["pov"], slow[0]["pov"])
        assert fast[1:4] == slow[1:4]
        assert fast[4]["ticks"] == slow[4]["ticks"] == ticks
    assert fast[3]
    with pytest.raises(OreboundError, match="from 0 to 3"):
        envs[0].step(4)


@pytest.mark.parametrize(
    ("options", "kit", "gained", "held"),
    [
        (["chop_tree"], {"log": 2}, "planks", "air"),
        (["wooden_pickaxe"], {"planks": 9}, "wooden_pickaxe", "wooden_pickaxe"),
        (["wooden_pickaxe", "dig_down"], {"planks": 9}, "cobblestone", "wooden_pickaxe"),
        (["stone_pickaxe"], STONE_AGE, "stone_pickaxe", "stone_pickaxe"),
        (["furnace"], STONE_AGE, "furnace", "other"),
    ],
)
def test_each_option_does_its_job(options, kit, gained, held):
    simulator = Sandbox().sim
    scene = {"boxes": [FLOOR], "position": (0.5, 10, 0.5), "inventory": kit}
    simulator.reset = partial(simulator.reset_with, options=[scene])
    named = {option.name: option for option in craftrl.OPTIONS}
    players = []

    def program(player):
        players.append(player)
        yield craftrl.LOOK_DOWN
        for name in options:
            yield from named[name].run(player, {"chop": Attacker()})

    list(Runner(simulator, program, [0]).play())
    assert players[0].count(gained) > 0
    assert players[0].held == held
