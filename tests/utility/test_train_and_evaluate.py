"""The commands and the competition's scripts, on the simulator."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import pytest

from orebound.agents import load_agent
from orebound.agents.agent import PRETRAINED
from orebound.agents.evaluation.scoring import had_teachers
from orebound.agents.training.runs import RunFolder
from orebound.errors import OreboundError
from orebound.utility import cli, submission
from orebound.utility.variables import read_variables

ROOT = Path(__file__).parents[2]
SMALL = ["--recipe", "craftrl", "--chop-worlds", "2", "--meta-worlds", "2", "--cloning.steps", "5"]
SMALL += ["--chop.decisions", "64", "--meta.decisions", "4"]


def environment(**variables):
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("MINERL_", "OREBOUND_"))}
    path = os.pathsep.join([str(ROOT), *filter(None, [os.environ.get("PYTHONPATH")])])
    return kept | {"PYTHONPATH": path, "OMP_NUM_THREADS": "1", **variables}


def python(*arguments, **variables):
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, env=environment(**variables), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


@pytest.fixture(autouse=True)
def alone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in os.environ.keys() - environment().keys():
        monkeypatch.delenv(name)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    arguments = ["--steps", "12000", "--out", str(folder), "--data", str(folder / "absent")]
    cli.main(["train", *SMALL, *arguments, "--backend", "sim"])
    return folder


def test_without_data_a_run_records_scripted_demonstrations(trained):
    origin = load_agent(trained).origin
    assert (origin.samples, origin.demonstrations) == (12000, {"scripted": 1})
    assert RunFolder(trained).samples().keys() == {"chop", "meta"}
    assert list((trained / "tensorboard").iterdir())


def test_training_closes_with_the_score_that_evaluate_gives(capsys):
    cli.main(["train", "diving", "--steps", "9000", "--set", "endings.steps=5"])
    closing = capsys.readouterr().out
    episodes = re.search(r"\+/- \S+ over (\d+) unseen .*; trained without teachers", closing)[1]
    cli.main(["evaluate", "--agent", "train/diving", "--episodes", episodes])
    assert capsys.readouterr().out in closing
    assert 4 < int(episodes) < 100
    assert RunFolder(Path("train/diving")).samples() == {"meta": 9000}


@pytest.mark.parametrize(
    ("shipped", "taught"),
    [("diamond", True), ("zombies", True), ("golem", True), ("diving", False)],
)
def test_the_shipped_agents_say_whether_they_had_teachers(shipped, taught):
    assert had_teachers(load_agent(PRETRAINED / shipped)) is taught


@pytest.mark.parametrize(
    ("ground_truth", "backend", "init", "taught"),
    [
        (False, "sim", None, False),
        (True, "minerl", None, False),
        (True, "minerl", {"backend": "sim", "teachers": True}, True),
        (False, "sim", {"backend": "sim", "teachers": False}, False),
        (True, "minerl", {"backend": "minerl", "init": None}, False),
        (True, "minerl", {"backend": "sim", "init": None}, None),
    ],
)
def test_teachers_follow_from_settings_backend_and_forebears(ground_truth, backend, init, taught):
    agent = load_agent()
    agent.settings = replace(agent.settings, ground_truth=ground_truth)
    agent.origin = replace(agent.origin, backend=backend, init=init)
    assert had_teachers(agent) is taught


def test_a_score_names_the_teachers_and_demonstrations_behind_it(trained, capsys):
    cli.main(["evaluate", "--agent", str(trained), "--episodes", "1"])
    said = capsys.readouterr().out
    assert "without teachers that have ground truth; demonstrations: 1 scripted" in said


def test_evaluate_prints_json_alone(trained, capsys):
    cli.main(["evaluate", "--agent", str(trained), "--episodes", "2", "--seed", "3", "--json"])
    result = json.loads(capsys.readouterr().out)
    assert (result["backend"], result["recipe"], result["standard_rules"]) == (
        "sim",
        "craftrl",
        True,
    )
    assert result["mean_return"] == sum(result["returns"]) / 2
    assert result["seeds"] == [3_000_000, 3_000_001]
    assert len(result["milestones"]) == 12


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train --out {run}", "finished agent"),
        ("train nether", "unknown task 'nether'"),
        ("train --recipe soup", "unknown recipe 'soup'"),
        ("train --steps 0", "steps should be greater than 0"),
        ("train treechop --init {run}", "do not fit this recipe"),
        ("train --backend malmo", "backend must be"),
        ("evaluate --agent nowhere", "nowhere holds no agent"),
        ("evaluate treechop --agent {run}", "plays diamond, not treechop"),
        ("evaluate --agent {run} --episodes 0", "episodes must be"),
        ("evaluate --agent {run} --threads 0", "threads must be"),
    ],
)
def test_a_mistake_gets_one_line(trained, arguments, message):
    with pytest.raises(SystemExit, match=message):
        cli.main([word.format(run=trained) for word in arguments.split()])


@pytest.mark.parametrize("value", ["soon", "-1", "0", "nan", "inf"])
@pytest.mark.parametrize(
    "name",
    [
        "MINERL_GYM_ENV",
        "MINERL_TRAINING_MAX_STEPS",
        "MINERL_TRAINING_MAX_INSTANCES",
        "MINERL_TRAINING_TIMEOUT_MINUTES",
        "MINERL_MAX_EVALUATION_EPISODES",
    ],
)
def test_a_bad_variable_is_named(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(OreboundError, match=name):
        read_variables()


def test_help_imports_nothing_heavy():
    script = "import sys; from orebound.utility import cli; cli.main([])"
    script += "; assert not {'torch', 'numba', 'pydantic'} & set(sys.modules)"
    assert "evaluate" in python("-c", script).stdout


def test_the_scripts_resume_after_a_kill_and_train_beside_a_finished_agent(monkeypatch):
    variables = {"MINERL_GYM_ENV": "MineRLTreechop-v0", "MINERL_TRAINING_MAX_STEPS": "40000"}
    folder = RunFolder(Path("train"))
    with subprocess.Popen([sys.executable, ROOT / "train.py"], env=environment(**variables)) as run:
        while run.poll() is None and sum(folder.samples().values()) < 2000:
            time.sleep(0.02)
        run.kill()
    assert not load_agent("train").origin.finished

    resumed = python(ROOT / "train.py", **variables)
    assert "Resuming" in resumed.stderr
    assert "Finished: 40,000 of 40,000 ticks" in resumed.stdout
    tested = python(ROOT / "test.py", MINERL_MAX_EVALUATION_EPISODES="2", **variables)
    assert "over 2 unseen episode(s)" in tested.stdout

    monkeypatch.setenv("MINERL_GYM_ENV", "MineRLTreechop-v0")
    monkeypatch.setenv("MINERL_TRAINING_MAX_STEPS", "50")
    progress = []
    submission.train(progress.append)
    assert progress == [step / 50 for step in range(1, 51)]
    assert [load_agent(each).origin.samples for each in ("train", "train/previous/1")] == [
        40000,
        50,
    ]


def test_two_ranks_keep_one_budget_and_equal_weights(trained):
    shutil.copytree(trained / "demonstrations", "data")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launch = ["-m", "torch.distributed.run", "--nproc-per-node", 2]
    launch += ["--master-addr", "127.0.0.1", "--master-port", port]
    loopback = socket.if_nameindex()[0][1]
    probe = Path(__file__).with_name("rank_probe.py")
    done = python(*launch, probe, *SMALL, "--steps", 30001, GLOO_SOCKET_IFNAME=loopback)

    first, second = (json.loads(Path(f"rank{rank}.json").read_text()) for rank in range(2))
    assert first["ticks"] + second["ticks"] == load_agent("train").origin.samples == 30001
    assert not set(first["seeds"]) & set(second["seeds"])
    assert len(set(first["weights"])) == 4  # at the start, and changed by each stage
    assert first["weights"][2:] == second["weights"][2:]  # the leader alone clones
    assert json.loads(done.stdout.splitlines()[-1])["seeds"] == [0, 1, 2]


@pytest.mark.parametrize(
    ("flag", "message"), [("--chop.gamma", "chop.gamma should be"), ("--chop.gama", "--chop.gamma")]
)
def test_a_bad_or_misspelt_setting_is_refused(capsys, flag, message):
    with pytest.raises(SystemExit) as refusal:
        cli.main(["train", "treechop", flag, "nan"])
    assert message in capsys.readouterr().err + str(refusal.value)


def test_a_start_that_failed_leaves_no_agent_and_blocks_no_other_run():
    Path("data/MineRLObtainDiamond-v0/v3_bad-1_0-1").mkdir(parents=True)
    with pytest.raises(SystemExit, match="none is usable"):
        cli.main(["train", *SMALL])
    assert not RunFolder(Path("train")).has_agent
    cli.main(["train", "treechop", "--steps", "9", "--chop-worlds", "1", "--out", "train"])
    assert load_agent("train").origin.samples == 9
