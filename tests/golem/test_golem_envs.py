import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import orebound  # noqa: F401
from orebound.errors import OreboundError
from orebound.golem import maps
from orebound.golem.picture import COLOURS, TILE, top_down
from orebound.golem.rules import ACTIONS
from orebound.macro import NO_TICKS

SMALL = "GolemGlobe_map:small encoding=1\nBBBPT\nBBGBB\nEBBBB\n"


def make(changes=None, **arguments):
    return gymnasium.make("orebound/GolemGlobe-v0", changes=changes, **arguments)


def scenery(env):
    backend = env.unwrapped.game.backend.scenery_backend
    backend.run([0], [NO_TICKS])
    return backend.episodes[0].raw


def test_gymnasiums_own_checks():
    check_env(make().unwrapped, skip_render_check=True)


def test_a_win_on_a_map_file(tmp_path):
    (tmp_path / "small.txt").write_text(SMALL)
    env = make({"golem.map": str(tmp_path / "small.txt"), "golem.rewards": "code"})
    env.reset(seed=0)
    seen, *_, info = [env.step(ACTIONS.index(letter)) for letter in "fl"][-1]
    assert seen["percepts"].tolist() == [1, 0, 0] and seen["position"].tolist() == [1, 1]
    assert info["action_mask"].tolist() == [False] * 4 + [True] * 4
    assert seen["remembered"].any(axis=-1).sum() == 3 and "pov" not in seen
    seen, *result, info = [env.step(ACTIONS.index(letter)) for letter in "Ffffl"][-1]
    assert result == [1000, True, False] and seen["percepts"].tolist() == [0, 1, 1]
    assert info["measures"] == {"steps": 7, "warnings": 2, "kills": 1, "gold": 1}


def test_a_batch_plays_as_single_envs_and_builds_no_world(monkeypatch):
    monkeypatch.setattr("orebound.sim.backend.Simulator", pytest.fail)
    batch, singles = gymnasium.make_vec("orebound/GolemGlobe-v0", 3), [make() for _ in range(3)]
    batch.reset(seed=5)
    for number, env in enumerate(singles):
        env.reset(seed=5 + number)
    ended, endings = np.zeros(3, bool), 0
    for actions in np.random.default_rng(0).integers(8, size=(200, 3)):
        seen, rewards, terminated, _, _ = batch.step(actions)
        for n, env in enumerate(singles):
            own, *rest = (env.reset()[0], 0, False) if ended[n] else env.step(actions[n])[:3]
            assert rest == [rewards[n], terminated[n]]
            assert all(np.array_equal(own[name], seen[name][n]) for name in own)
        ended, endings = terminated, endings + terminated.sum()
    assert endings >= 3


def test_the_3d_world_catches_up_when_it_is_looked_at():
    env = make({"golem.map": SMALL}, render_mode="rgb_array")
    env.reset(seed=0)
    floor = env.unwrapped.blocks((0, 17, 0), (4, 17, 2))[:, 0, :]
    assert floor[[0, 1, 2, 3, 4], [2, 2, 1, 0, 0]].tolist() == [
        "emerald_block",
        "lapis_block",
        "redstone_block",
        "air",
        "gold_block",
    ]
    for letter in "fl":
        env.step(ACTIONS.index(letter))
    facing_the_monster = env.render()
    senses = scenery(env)
    assert senses.stats[:3] == (1.5, 18, 1.5) and senses.mobs[0][1:4] == (2.5, 18, 1.5)
    env.step(ACTIONS.index("F"))
    assert (env.render() != facing_the_monster).any(axis=-1).mean() > 0.05
    assert not scenery(env).mobs


def test_the_picture_from_above():
    env = make({"golem.map": SMALL})
    env.reset(seed=0)
    env.step(ACTIONS.index("f"))
    picture = top_down(env.unwrapped.game.backend.matches[0].attempt)
    corners = picture[3::TILE, 3::TILE]
    assert corners.shape == (3, 5, 3)
    assert tuple(corners[2, 1]) == COLOURS[maps.FLOOR] and corners[2, 2].sum() < corners[2, 1].sum()
    assert picture[2 * TILE + TILE // 2, TILE + TILE // 2].min() == 255  # the player


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"golem.pits": 31}, "golem.pits"),
        ({"golem.difficulty": "harder"}, "the nearest is 'hard'"),
        ({"golem.map": SMALL.replace("BBGBB", "BB")}, "golem.map: the map, line 3"),
        ({"rewards.kill": 5}, "rewards.kill: Golem Globe does not use"),
    ],
)
def test_bad_settings(changes, message):
    with pytest.raises(OreboundError, match=message):
        make(changes)
