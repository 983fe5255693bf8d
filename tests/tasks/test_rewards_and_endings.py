from pathlib import Path

import gymnasium
import numpy as np
import pytest

import orebound  # noqa: F401
from orebound.errors import OreboundError
from orebound.macro import chain, macro
from orebound.tasks.files import load_task

CLIFF = Path(__file__).with_name("cliff.toml")
NORTH, SOUTH, WEST, EAST = range(4)
FLOOR = {"boxes": [["stone", -9, 199, -9, 9, 199, 9]], "position": (0.5, 200, 0.5)}


def walk(actions, changes=None):
    """The return, where the player stands after each step, and how the episode stands."""
    env = gymnasium.make("orebound/Arena-v0", task=CLIFF, changes=changes)
    env.reset(seed=0)
    steps = [env.step(action) for action in actions]
    won = env.unwrapped.game.backend.episodes[0].progress["won"]
    return sum(step[1] for step in steps), [step[0]["stats"] for step in steps], steps[-1][2], won


def test_three_steps_along_the_cliff_cost_three():
    total, places, terminated, _ = walk([WEST] * 3)
    assert (total, terminated) == (-3, False)
    np.testing.assert_allclose(places, [[x, 46, 1.5] for x in (3.5, 2.5, 1.5)], atol=0.15)


def test_the_goal_wins_and_lava_loses():
    assert walk([WEST, *[SOUTH] * 6, EAST])[::2] == (92, True)
    assert walk([WEST, *[SOUTH] * 6, EAST])[3]
    assert walk([SOUTH])[::2] == (-101, True)
    assert not walk([SOUTH])[3]


@pytest.mark.parametrize(
    ("block", "changes", "won"),
    [
        ("lava", {"rewards.touch": False}, False),
        ("lava", {"rewards.touch.lava": 5}, True),
        ("tnt", {"rewards.touch.tnt": -1, "endings.touch": ["tnt"]}, False),
        ("tnt", {"endings.touch": ["tnt"]}, True),
        ("tnt", {"endings.avoid": ["tnt"]}, False),
    ],
)
def test_which_touches_win(block, changes, won):
    assert walk([SOUTH], {"blocks.lava.block": block, **changes})[2:] == (True, won)


@pytest.mark.parametrize("changes", [{}, {"actions.delay": 3}, {"player.at": [4.9, 46, 1.1]}])
def test_any_walk_on_land_goes_from_the_middle_of_one_cell_to_the_next(changes):
    changes = {"blocks.lava.block": "stone", "blocks.goal": False, **changes}
    actions, cell = np.random.default_rng(1).integers(4, size=90), np.array([4, 1])
    for action, place in zip(actions, walk(actions, changes)[1]):
        cell = np.clip(cell + [(0, -1), (0, 1), (-1, 0), (1, 0)][action], -2, (7, 13))
        assert np.floor(place[::2]).tolist() == cell.tolist()


def test_advancing_off_a_step_stops_in_the_next_cell():
    step = {"block": "stone", "from": [4, 46, 1], "to": [4, 47, 1]}
    changes = {"blocks.step": step, "player.at": [4.5, 48, 1.5]}
    np.testing.assert_allclose(walk([WEST], changes)[1], [[3.5, 46, 1.5]], atol=0.15)


def test_a_long_action_does_not_pass_over_its_ending():
    run = {"keys": ["forward"], "ticks": 60, "face": 0, "run": False}
    assert walk([SOUTH], {"blocks.lava.block": "stone", "actions.choices.south": run})[::2] == (
        99,
        True,
    )


@pytest.mark.parametrize(
    ("name", "changes"), [("zombies", {}), ("diving", {"rewards.step": 1}), ("golem", {})]
)
def test_nothing_is_paid_or_counted_after_the_end(name, changes):
    env = gymnasium.make("orebound/Arena-v0", task=name, changes=changes | {"endings.steps": 2})
    env.reset(seed=0)
    *_, info = [env.step(1) for _ in range(2)][-1]
    for _ in range(3):
        _, reward, terminated, truncated, later = env.step(1)
        assert (reward, terminated or truncated, later["measures"]) == (0, True, info["measures"])


@pytest.mark.parametrize(
    ("name", "pay"), [("ObtainDiamond", [2, 0]), ("ObtainDiamondDense", [8, 8])]
)
def test_an_item_in_the_kit_pays_when_it_is_first_gained(name, pay):
    env = gymnasium.make(f"orebound/{name}-v0", pov=False)
    env.reset(seed=0, options=FLOOR | {"inventory": {"planks": 5, "log": 2}})
    assert env.step(macro(5))[1] == 0
    assert [env.step(chain(macro(craft="planks"), macro(2)))[1] for _ in range(2)] == pay


def test_a_goal_counts_what_was_gained_and_not_the_kit():
    changes = {"endings.possess": {"diamond": False, "planks": 8}}
    env = gymnasium.make("orebound/ObtainDiamond-v0", changes=changes, pov=False)
    env.reset(seed=0, options=FLOOR | {"inventory": {"planks": 9, "log": 2}})
    assert [env.step(chain(macro(craft="planks"), macro(2)))[2] for _ in range(2)] == [False, True]


SWORDSMITH = """
world.terrain = "forest"
player.kit = { log = 2, crafting_table = 1 }
player.pitch = 50
actions.keyboard = true
actions.commands.craft = ["planks", "stick"]
actions.commands.place = ["crafting_table"]
actions.commands.NearbyCraft = ["wooden_sword"]
observations = { inventory = ["planks", "wooden_sword"], stats = ["life"] }
rewards = { possess = { wooden_sword = 7 }, step = -0.5, win = 1 }
endings = { steps = 50, possess = { wooden_sword = 1 } }
"""


def test_a_task_names_its_own_items_and_commands(tmp_path):
    (tmp_path / "smith.toml").write_text(SWORDSMITH)
    env = gymnasium.make("orebound/Arena-v0", task=tmp_path / "smith.toml")
    assert env.action_space["nearbyCraft"].values == ("none", "wooden_sword")
    seen, _ = env.reset(seed=0, options=FLOOR)
    assert (list(seen["inventory"]), seen["stats"]) == (["planks", "wooden_sword"], 20)
    for action in ({"craft": 1}, {"craft": "stick"}, {"place": 1}, {"nearbyCraft": "wooden_sword"}):
        assert env.step(action)[1:3] == (-0.5, False)
    assert env.step({})[1:3] == (7.5, True)
    for foreign in ({"craft": "torch"}, {"equip": "air"}, macro(craft="torch")):
        with pytest.raises(OreboundError, match=r"torch|equip"):
            env.step(foreign)


def test_drawings_and_own_actions_work_on_generated_terrain():
    changes = {"world.terrain": "default", "world.spawning": True}
    assert walk([WEST] * 3, changes)[::2] == (-3, False)


@pytest.mark.parametrize(
    ("changes", "nearest"),
    [
        ({"rewards.steps": 1}, "step"),
        ({"endings.step": 1}, "steps"),
        ({"endings.kill": 1}, "kills"),
        ({"mobs.hostile.kind": ["zombie"]}, "kinds"),
        ({"observations.maps.layers.a.block": []}, "blocks"),
        ({"actions.choices.left.tick": 1}, "ticks"),
        ({"block.a": 1}, "blocks"),
    ],
)
def test_an_unknown_key_s_suggestion_is_from_its_own_table(changes, nearest):
    with pytest.raises(OreboundError, match=f"unknown key; the nearest is '{nearest}'"):
        load_task("zombies", changes)


def test_mobs_of_reset_options_count_in_a_task_that_has_none():
    changes = {"rewards.hit": 7, "actions.choices.hit": {"keys": ["attack"]}}
    env = gymnasium.make("orebound/Arena-v0", task=CLIFF, changes=changes)
    env.reset(seed=0, options={**FLOOR, "yaw": 0, "pitch": 20, "mobs": [["cow", 0.5, 200, 2]]})
    assert env.step(4)[1] == 7 - 1
