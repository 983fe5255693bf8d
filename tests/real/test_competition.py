"""The entry points, through the real minerl client."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from faults import FAULTS, Saboteur

from orebound.agents import load_agent
from orebound.data_processing.demonstrations import record_demonstrations
from orebound.errors import OreboundError
from orebound.real.env_backend import EnvBackend
from orebound.utility import submission

ROOT = Path(__file__).parents[2]
BUDGET = 600


@pytest.fixture(scope="module")
def demonstrations(tmp_path_factory):
    root = tmp_path_factory.mktemp("data")
    record_demonstrations(root, 1, 0)
    return root


@pytest.fixture(autouse=True)
def competition(minerl, demonstrations, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OREBOUND_BACKEND", "minerl")
    monkeypatch.setenv("MINERL_GYM_ENV", "MineRLObtainDiamond-v0")
    monkeypatch.setenv("MINERL_DATA_ROOT", str(demonstrations))
    monkeypatch.setenv("MINERL_TRAINING_MAX_STEPS", str(BUDGET))
    monkeypatch.setenv("MINERL_MAX_EVALUATION_EPISODES", "1")


def script(name):
    done = subprocess.run([sys.executable, ROOT / name], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_train_py_and_test_py_against_orebound_serve(served_port):
    os.environ["OREBOUND_MINERL_PORTS"] = f"{served_port},{served_port}"
    os.environ["MINERL_GYM_ENV"] = "MineRLObtainIronPickaxe-v0"  # a third as long to evaluate
    script("train.py")
    origin = load_agent("train").origin
    assert (origin.backend, origin.samples, origin.finished) == ("minerl", BUDGET, True)
    assert max(file.stat().st_size for file in Path("train").rglob("*")) < 15e6
    report = script("test.py")
    assert "backend minerl" in report
    assert "over 1 unseen episode" in report
    assert "crashed" not in report


def test_training_survives_every_fault_and_learns_from_none(serve, monkeypatch):
    monkeypatch.setenv("OREBOUND_MINERL_TIMEOUT", "2")
    monkeypatch.setattr("orebound.real.instance.TICKS_TO_RECOVER", 10)
    serve(game := Saboteur(zip(range(50, BUDGET, 60), FAULTS)))
    shown, frames = [], EnvBackend.frames
    monkeypatch.setattr(EnvBackend, "frames", lambda *ask: shown.append(frames(*ask)) or shown[-1])
    submission.train()
    assert not game.config
    assert game.good_steps == BUDGET == load_agent("train").origin.samples
    assert json.loads(Path("train/samples.json").read_text())["total"] == BUDGET
    assert shown
    assert all(game.sent(frame) for batch in shown for frame in batch)
    assert all(b"<Summary>MineRLObtainDiamond-v0<" in mission for mission in game.missions)


def test_repeated_failure_leaves_a_checkpoint_to_resume(serve, monkeypatch):
    monkeypatch.setattr("orebound.real.instance.Instance._pause", lambda self: 0)
    serve(game := Saboteur(dict.fromkeys(range(200, 205), "drop")), instances=1)
    with pytest.raises(OreboundError, match="failed 5 times in a row"):
        submission.train()
    assert not load_agent("train").origin.finished
    submission.train()
    assert load_agent("train").origin.finished
    assert 0.95 * BUDGET <= game.good_steps <= BUDGET  # the rest of one round is forfeit


def test_run_py_trains_then_tests_and_counts_a_crash_apart(serve):
    serve(Saboteur({BUDGET + 10: "drop"}, {"endings.ticks": 100}))
    del os.environ["OREBOUND_BACKEND"]
    os.environ.update(EVALUATION_RUNNING_ON="local", MINERL_MAX_EVALUATION_EPISODES="3")
    said = script("run.py")
    events = [line.split(":")[1] for line in said.splitlines() if "minerl_challenge" in line]
    assert events[0] == "training_started"
    assert events[-4:] == [
        "register_progress 1.0",
        "training_ended",
        "inference_started",
        "inference_ended",
    ]
    assert "over 2 unseen episode" in said
    assert "crashed in 1 more" in said
    assert Path("shared/exited").exists()


def test_the_2021_entry_points(serve, gym_on):
    import test_submission_code as entry
    import train_submission_code

    gym = gym_on(serve(game := Saboteur({}, {"endings.ticks": 100})).port)
    train_submission_code.main()
    agent = entry.MineRLAgent()
    agent.load_agent()

    def evaluate(env):
        with closing(env), pytest.raises(entry.EpisodeDone):
            agent.run_agent_on_episode(entry.Episode(env))

    with ThreadPoolExecutor(2) as threads:
        list(threads.map(evaluate, [gym.make("MineRLObtainDiamond-v0") for _ in range(2)]))
    assert game.good_steps == BUDGET + 2 * 100
