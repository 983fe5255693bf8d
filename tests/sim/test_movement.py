import json
from pathlib import Path

import pytest
from sandbox import Sandbox, block

TRACES = json.loads((Path(__file__).parents[1] / "oracle/physics_traces.json").read_text())[
    "traces"
]


@pytest.mark.parametrize("trace", TRACES, ids=lambda trace: trace["name"])
def test_replays_the_reference_trace(trace):
    game = Sandbox(*trace["boxes"], floor=False, position=trace["start"]["pos"])
    for keys, yaw, expected in zip(trace["keys"], trace["yaw"], trace["pos"], strict=True):
        turn = (yaw - game.player["yaw"] + 180) % 360 - 180
        game.do(camera=(0, turn), **dict.fromkeys(keys.split(), 1))
        assert game.sim.truth(0)["position"] == pytest.approx(expected, abs=0.01)


def speed(game):
    start = game.player["z"]
    return (game.do(forward=1).player["z"] - start) * 20


def test_sprint_stays_on_until_forward_is_let_go():
    game = Sandbox().do(2).do(forward=1, sprint=1).do(15, forward=1)
    assert speed(game) == pytest.approx(5.612, abs=0.01)
    assert speed(game.do(10).do(15, forward=1)) == pytest.approx(4.317, abs=0.01)


def test_tapping_forward_twice_sprints():
    game = Sandbox().do(2).do(forward=1).do(2).do(15, forward=1)
    assert speed(game) == pytest.approx(5.612, abs=0.01)


def test_pitch_stops_at_straight_down():
    assert Sandbox().do(3, camera=(50, 0)).player["pitch"] == 90


def test_a_current_carries_the_player():
    game = Sandbox(block("water", 0, 10, -2), block("dirt", 0, 10, -1), pitch=35, yaw=180)
    game.do(20, attack=1).do(80)
    assert game.player["z"] > 2
