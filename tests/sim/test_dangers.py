import pytest
from sandbox import Sandbox, block

from orebound.backend import Ending
from orebound.game import things


def breach(liquid, *boxes):
    """Digs away the dirt that holds back one source, which then runs over the floor."""
    tank = ["stone", -1, 10, 3, 1, 10, 5], block(liquid, 0, 10, 4), block("dirt", 0, 10, 3)
    game = Sandbox(*tank, *boxes, position=(0.5, 10, -0.5), pitch=18).do(2)
    assert game.ticks_until(lambda game: game.block(0, 10, 3) != "dirt", 30, attack=1)
    game.player["x"] = 15
    return game


@pytest.mark.parametrize(("liquid", "reach", "pace"), [("water", 7, 5), ("lava", 3, 30)])
def test_a_liquid_flows_so_far_at_its_pace(liquid, reach, pace):
    game = breach(liquid)
    arrived = game.ticks_until(lambda game: game.block(0, 10, 4 - reach) != "air", 200)
    assert arrived == reach * pace
    assert game.do(100).block(0, 10, 4 - reach) == f"flowing_{liquid}"
    assert game.block(0, 10, 3 - reach) == "air"


def test_water_heads_for_the_nearest_drop():
    game = breach("water", block("air", 3, 9, 2)).do(100)
    assert game.block_id(3, 9, 2) == things.WATER + things.FALLING_LEVEL
    assert game.block(-1, 10, 2) == "air"


def test_water_recedes_when_its_source_is_blocked():
    game = breach("water").do(100)
    game.player["x"], game.player["z"], game.player["pitch"] = 0.5, 2.5, 60
    game.world["stacks"][0] = things.DIRT, 1, 0
    game.do(place="dirt").do(200)
    assert (game.block(0, 10, 3), game.block(0, 10, 0)) == ("dirt", "air")


def test_two_sources_make_a_third():
    pool = block("water", -1, 9, 2), block("dirt", 0, 9, 2), block("water", 1, 9, 2)
    assert Sandbox(*pool, pitch=40).do(2).do(16, attack=1).do(20).block(0, 9, 2) == "water"


def test_water_turns_a_lava_source_to_obsidian():
    assert (
        breach("water", block("lava", 0, 10, 0), block("stone", 0, 9, 0)).do(60).block(0, 10, 0)
        == "obsidian"
    )


@pytest.mark.parametrize("name", ["sand", "gravel"])
def test_sand_and_gravel_fall_and_suffocate(name):
    pit = ["stone", -1, 10, -1, 1, 11, 1], ["air", 0, 10, 0, 0, 11, 0], block("dirt", 0, 12, 0)
    game = Sandbox(*pit, [name, 0, 13, 0, 0, 14, 0], pitch=-90).do(2).do(16, attack=1).do(60)
    assert [game.block(0, y, 0) for y in range(10, 15)] == [name, name, "air", "air", "air"]
    assert game.player["health"] < 20


@pytest.mark.parametrize(("height", "damage"), [(3, 0), (5, 2), (12, 8), (24, 20)])
def test_a_fall_hurts_beyond_three_blocks(height, damage):
    game = Sandbox(position=(0.5, 10 + height, 0.5))
    game.ticks_until(lambda game: game.player["on_ground"], 60)
    assert 20 - game.player["health"] == pytest.approx(damage, abs=1)
    assert (game.player["health"] == 20) == (damage == 0)


def test_water_breaks_a_fall():
    assert (
        Sandbox(["water", -1, 10, -1, 1, 12, 1], position=(0.5, 40, 0.5)).do(100).player["health"]
        == 20
    )


def test_lava_kills_and_death_terminates():
    game = Sandbox(block("lava", 0, 10, 0)).do(200)
    assert game.last.ending[0] == Ending.TERMINATED
    assert game.last.ticks[0] == 5  # under Malmo the player has no grace between hits


def test_burning_goes_on_after_lava_until_water():
    game = Sandbox(block("lava", 0, 10, 0), ["water", 9, 10, 0, 9, 11, 0]).do()
    game.player["x"], game.world["hunger"]["food"] = 5.5, 10
    assert game.do(100).player["health"] == 20 - 4 - 5
    game.player["x"] = 9.5
    assert game.do(100).player["health"] == 11


def test_drowning_starts_after_sixteen_seconds():
    game = Sandbox(["water", -3, 10, -3, 3, 14, 3])
    assert game.ticks_until(lambda game: game.player["health"] < 20, 400) == 320
    assert game.player["health"] == 18


def test_running_makes_hungry_and_hunger_stops_the_sprint():
    game = Sandbox()
    for _ in range(200):
        game.do(40, forward=1, sprint=1, jump=1).do(12, camera=(0, 15))
        game.player["x"] = game.player["z"] = 0.5
    assert game.world["hunger"]["food"] <= 6
    assert not game.do(5, forward=1, sprint=1).world["controls"]["sprinting"]


def test_food_heals_and_starvation_kills():
    game = Sandbox()
    game.player["health"] = 10
    assert game.do(40).player["health"] > 12
    game.world["hunger"]["food"] = 0
    assert game.do(2000).last.ending[0] == Ending.TERMINATED


def test_leaves_wither_without_their_log_and_a_torch_falls_with_its_wall():
    game = Sandbox(block("log", 0, 11, 2), block("leaves", 0, 12, 2), block("torch", 1, 11, 2))
    game.do(70, attack=1)
    assert (game.block(1, 11, 2), game.block(0, 12, 2)) == ("air", "leaves")
    assert game.do(15000).block(0, 12, 2) == "air"
