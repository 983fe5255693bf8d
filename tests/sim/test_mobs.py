import numpy as np
import pytest
from sandbox import Sandbox

from orebound.game import creatures
from orebound.macro import macro
from orebound.sim.backend import Simulator
from orebound.tasks.files import load_task

MIDNIGHT = 18000
PLAIN = ["grass", -70, 60, -70, 70, 63, 70]


def monsters(game):
    return np.concatenate(
        [game.entities(name) for name in ("zombie", "skeleton", "creeper", "spider")]
    )


def on_a_plain(*boxes, time):
    return Sandbox(
        PLAIN, *boxes, position=(0.5, 64, 0.5), time=time, rules={"world.spawning": True}
    )


def test_monsters_spawn_at_night_and_not_beside_the_player():
    assert (
        len(
            monsters(
                on_a_plain(
                    ["stone", -20, 10, -20, 20, 59, 20],
                    ["stone", -70, 0, -70, 70, 59, 70],
                    time=6000,
                ).do(300)
            )
        )
        == 0
    )
    spawned = monsters(on_a_plain(time=MIDNIGHT).do(20))
    assert len(spawned) > 0
    assert np.sqrt(spawned["x"] ** 2 + (spawned["y"] - 64) ** 2 + spawned["z"] ** 2).min() > 20


def test_all_four_spawn_under_a_roof_by_day_unless_it_is_lit():
    roof = ["stone", -90, 60, -90, 90, 70, 90], ["air", -60, 64, -60, 60, 66, 60]
    assert len(set(monsters(on_a_plain(*roof, time=6000).do(100))["kind"])) == 4
    torches = [["torch", x, 64, -60, x, 64, 60] for x in range(-60, 61, 6)]
    lit = monsters(on_a_plain(*roof, *torches, time=6000).do(100))
    assert not (lit["y"] == 64).any()


@pytest.mark.parametrize(
    ("name", "least", "most"),
    [("zombie", 4.5, 4.5), ("spider", 3, 3), ("skeleton", 4.5, 6), ("creeper", 10, 65)],
)
def test_a_monster_comes_and_hurts(name, least, most):
    game = Sandbox(mobs=[[name, 0.5, 10, 10.5]], time=MIDNIGHT)
    assert game.ticks_until(lambda game: game.player["health"] < 20, 300)
    assert least <= 20 - game.player["health"] <= most


def test_a_creeper_leaves_a_crater():
    game = Sandbox(["dirt", -9, 5, -9, 9, 9, 9], mobs=[["creeper", 0.5, 10, 3.0]]).do(60)
    assert len(game.entities("creeper")) == 0
    assert (game.sim.blocks(0, (-4, 9, -1), (4, 9, 7)) == "air").sum() > 5


def test_a_wall_hides_the_player():
    game = Sandbox(
        ["stone", -20, 10, 4, 20, 14, 4], mobs=[["skeleton", 0.5, 10, 8.5]], time=MIDNIGHT
    )
    assert game.do(400).player["health"] == 20


def test_the_undead_burn_by_day_and_spiders_keep_the_peace():
    pen = ["stone", 9, 10, 9, 11, 13, 11], ["air", 10, 10, 10, 10, 13, 10]
    game = Sandbox(*pen, mobs=[["zombie", 10.5, 10, 10.5], ["spider", 0.5, 10, 4.5]]).do(700)
    assert (len(game.entities("zombie")), game.player["health"]) == (0, 20)


@pytest.mark.parametrize(("wait", "damage"), [(30, 9), (0, 9 * 0.2)])
def test_a_blow_is_weak_until_the_weapon_recharges(wait, damage):
    game = Sandbox(mobs=[["cow", 0.5, 10, 2.5]], pitch=20, inventory={"iron_axe": 1}, seed=1)
    game.world["controls"]["recharge"] = wait
    cow = game.do(attack=1).entities("cow")[0]
    assert 10 - cow["health"] == pytest.approx(damage, abs=0.05)
    assert cow["z"] > 2.7  # knocked back
    assert game.world["stacks"][0]["wear"] == 2


def test_a_falling_blow_is_critical():
    game = Sandbox(mobs=[["cow", 0.5, 10, 1.8]], pitch=45, inventory={"wooden_sword": 1}, seed=1)
    game.world["controls"]["recharge"] = 30
    assert game.do(2).do(jump=1).do(9).do(attack=1).entities("cow")[0]["health"] == 10 - 4 * 1.5


def test_animals_come_with_the_land_and_wander():
    sim = Simulator(load_task("Treechop"))
    sim.reset([0], [0])
    assert creatures.IS_MOB[sim.worlds["entities"]["kind"][0]].any()
    game = Sandbox(mobs=[["sheep", 5.5, 10, 5.5]]).do(1000)
    assert game.entities("sheep")[0]["x"] != 5.5


def test_time_runs_in_obtain_and_stands_in_treechop():
    for name, time in (("ObtainDiamond", 6010), ("Treechop", 0)):
        sim = Simulator(load_task(name))
        sim.reset([0], [0])
        sim.run([0], [macro(10)])
        assert sim.worlds["time"][0] == time
