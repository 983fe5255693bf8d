import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import orebound  # noqa: F401
from orebound.errors import OreboundError
from orebound.game import creatures, things
from orebound.tasks import commands
from orebound.tasks.scatter import Site
from orebound.tasks.sight import in_sight

FORWARD, IDLE, BACK, LEFT, RIGHT = range(5)
ADVANCE, SOUTH, WEST, NORTH, EAST, SINK, SWIM, MINE = range(8)
NO_ORE = {"blocks.coal": False, "blocks.diamond": False}
ON_THE_BED = NO_ORE | {"player.at": [0.5, 2, 0.5]}


def start(task, changes=None, seed=0, **settings):
    env = gymnasium.make("orebound/Arena-v0", task=task, changes=changes, **settings).unwrapped
    seen, _ = env.reset(seed=seed)
    return env, env.game.backend.episodes[0], seen


def play(env, action, steps):
    """The return, and the last step."""
    total = 0.0
    for _ in range(steps):
        last = env.step(action)
        total += last[1]
        if last[2] or last[3]:
            break
    return total, last


def at(x, y, z, **more):
    return {"from": [x, y, z], "to": [x, y, z], **more}


@pytest.mark.parametrize("task", ["zombies", "diving", "diving-final"])
def test_gymnasium_accepts_it(task):
    check_env(start(task)[0], skip_render_check=True)


def test_a_batch_plays_as_single_envs_do():
    changes = {"endings.steps": 6}
    batch = gymnasium.make_vec("orebound/ZombieFight-v0", 2, changes=changes)
    batch.reset(seed=3)
    single, *_ = start("zombies", changes, seed=4)
    for action in (LEFT, FORWARD, RIGHT, BACK, IDLE, LEFT):
        many, one = batch.step(np.array([IDLE, action])), single.step(action)
        assert np.array_equal(many[0]["pov"][1], one[0]["pov"])
        assert [part[1] for part in many[1:4]] == list(one[1:4])
    assert one[3]
    with pytest.raises(OreboundError, match="action"):
        single.step(5)


def test_a_reused_world_is_as_a_new_one():
    changes = {"observations.frame": [32, 32]}
    used, *_ = start("diving-uneven", changes, seed=1)
    play(used, [0.5, 0.1, -1, 1], 12)
    used.reset(seed=2)
    new, *_ = start("diving-uneven", changes, seed=2)
    corners = (-25, 0, -25), (25, 15, 25)
    assert np.array_equal(used.blocks(*corners), new.blocks(*corners))
    for _ in range(20):
        assert np.array_equal(*(env.step([1, 0.2, -1, -1])[0]["pov"] for env in (used, new)))


def test_three_full_swings_kill_and_another_zombie_comes():
    env, match, _ = start("zombies", {"mobs.hostile": at(0, 4, 5, count=1)})
    total, swings = 0.0, []
    while not match.tally.get("kills"):
        total += env.step(IDLE)[1]
        swings.append(match.tally.get("hits", 0))
    assert swings[-1] == 3
    assert min(np.diff(np.flatnonzero(np.diff(swings)))) >= 2  # steps: 13 ticks to recharge
    lost = match.tally.get("health_lost", 0)
    assert total == pytest.approx(150 + 3 * 15 - 4 * lost + 0.05 * len(swings))
    env.step(IDLE)
    assert [mob.amount for mob in match.raw.mobs] == [20]


def test_armour_and_easy_leave_a_blow_little_and_nothing_heals():
    changes = {"mobs.hostile": at(7, 4, 5, count=1), "actions.auto_swing": False}
    env, match, _ = start("zombies", changes)
    while not match.tally.get("health_lost"):
        env.step(IDLE)
    assert match.tally["health_lost"] == pytest.approx(2.5 * (1 - (20 - 2.5 / 4) / 25))
    _, last = play(env, IDLE, 1000)
    assert last[2]
    assert last[1] < -99
    assert match.tally["health_lost"] == pytest.approx(20)


def test_a_delay_plays_the_last_action_on():
    env, match, _ = start("zombies", {"actions.delay": 10, "mobs.hostile.count": 0})
    env.step(RIGHT)
    env.step(IDLE)
    assert (match.progress["ticks"], match.raw.stats.yaw) == (30, pytest.approx(90 + 15 * 6.3))


def test_extra_observations_say_where_a_mob_is():
    extras = {"stats": ["life"], "entities": {"most": 2}, "sound": True, "ray": True}
    changes = {"observations": extras, "mobs.hostile": at(1, 4, 8, count=1, kinds=["spider"])}
    _, match, seen = start("zombies", changes)
    assert seen["stats"].tolist() == [20]
    np.testing.assert_allclose(seen["entities"], [[creatures.SPIDER, 0, 4, 3, 0, 16], [0] * 6])
    np.testing.assert_allclose(seen["sound"], np.array([0.8, 0.6]) * (1 - 5 / 16))
    assert seen["ray"][1:3].tolist() == [things.BEDROCK, pytest.approx(1.62 / np.sin(np.pi / 18))]
    assert np.isfinite(match.features()).all()


def test_commands_move_the_player_and_hold_or_remove_a_mob():
    env, match, _ = start("zombies", {"mobs.hostile.count": 0})
    env.game.backend.command(
        0,
        [commands.Summon("zombie", 0.5, 4, 0.5, still=True), commands.Teleport(1.5, 4, 0.5, 0, 0)],
    )
    play(env, IDLE, 10)
    assert match.raw.stats[:6] == (1.5, 4, 0.5, 0, 0, 20)
    assert [mob[1:4] for mob in match.raw.mobs] == [(0.5, 4, 0.5)]
    env.game.backend.command(0, [commands.Remove(0.5, 4, 0.5)])
    env.step(IDLE)
    assert not match.raw.mobs


def test_the_pool_holds_the_stated_share_of_ore():
    _, match, _ = start("diving")
    assert len(match.features()) == 51
    rows = np.concatenate(
        [Site(match.task, np.random.default_rng(seed)).lay_out().boxes for seed in range(50)]
    )
    for ore, share in ((things.DIAMOND_ORE, 0.01), (things.COAL_ORE, 0.03)):
        assert (rows[:, 0] == ore).sum() / 50 == pytest.approx(share * 38**2, rel=0.1)


@pytest.mark.parametrize(("face", "x", "z"), [(SOUTH, 0, 2), (WEST, -2, 0), (EAST, 2, 0)])
def test_advancing_and_mining_run_to_their_end(face, x, z):
    env, match, _ = start("diving", ON_THE_BED | {"blocks.gem": at(x, 2, z, block="diamond_ore")})
    seen, *_ = env.step(face)
    assert np.argwhere(seen["maps"]).tolist() == [[0, 4, 2]]  # two ahead
    assert env.step(ADVANCE)[4]["action_mask"][MINE]
    assert match.raw.stats[:3] == pytest.approx((0.5 + x / 2, 2, 0.5 + z / 2), abs=0.2)
    before = match.progress["ticks"]
    assert env.step(MINE)[1] == 2
    assert match.progress["ticks"] - before > 57  # five times as slow as in air
    assert not match.mask()[MINE]


def test_swimming_up_waits_for_the_threshold_and_staying_down_drowns():
    env, match, _ = start("diving", ON_THE_BED)
    play(env, SWIM, 29)
    assert (match.raw.stats.y, match.mask()[SWIM]) == (2, False)
    play(env, SWIM, 20)
    assert (match.raw.stats.air, match.tally["breaths"]) == (300, 1)
    changes = {"world.regeneration": False, "rewards.empty_handed": -0.5}
    total, last = play(start("diving", ON_THE_BED | changes)[0], SINK, 100)
    assert (total, last[2], last[4]["measures"]["drowned"]) == (-1.5, True, 1)


def test_items_feed_hold_the_air_and_touches_count_once():
    changes = {
        "player.food": 3,
        "items": {"a": at(0, 2, 0, item="bread"), "b": at(0, 2, 0, item="potion")},
        "effects": {"bread": {"food": 5}, "potion": {"air_seconds": 15}},
        "blocks.trap": at(0, 2, 1, block="tnt"),
        "rewards.touch.tnt": -0.1,
    }
    env, match, _ = start("diving", ON_THE_BED | changes)
    assert play(env, ADVANCE, 20)[0] == pytest.approx(-0.1)
    assert match.raw.stats.food == 8
    assert match.raw.stats.air > 280 > 300 - match.progress["ticks"]


def test_a_wall_hides_a_resource():
    changes = {
        "blocks.hidden": at(0, 2, 4, block="diamond_ore"),
        "blocks.wall": {"block": "stone", "from": [-1, 2, 2], "to": [1, 4, 2]},
        "blocks.shown": at(4, 2, 0, block="coal_ore"),
        "items": {"near": at(-3, 2, 0, item="diamond"), "far": at(-15, 2, 0, item="diamond")},
    }
    _, match, _ = start("diving", ON_THE_BED | changes)
    seen = [each[4:] for each in in_sight(match.task, match.raw)]
    assert seen == [("diamond", True, 2), ("coal", False, 0.5)]


def test_a_goal_ends_the_episode_as_won():
    changes = {"items.a": at(0, 2, 0, item="coal"), "endings.collect.coal": 1, "rewards.win": 9}
    env, match, _ = start("diving", ON_THE_BED | changes)
    total, last = play(env, SINK, 5)
    assert (total, last[2], match.progress["won"]) == (9.5, True, True)
