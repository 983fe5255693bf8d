import json
import os
import subprocess
from pathlib import Path
from unittest import mock

import pytest

from orebound.errors import OreboundError
from orebound.utility import harness

ROOT = Path(__file__).parents[2]


def fail(progress):
    raise OreboundError("no luck")


def test_events_reach_the_grader_through_crowdai_api(monkeypatch):
    pytest.importorskip("crowdai_api")
    monkeypatch.setenv("CROWDAI_IS_GRADING", "1")
    with mock.patch("redis.Redis") as redis:
        harness.run(lambda progress: [progress(share) for share in (0.5, 0.501, 0.2)], fail)
    sent = [json.loads(call.args[1]) for call in redis().lpush.call_args_list]
    assert [tuple(event["payload"].values()) for event in sent] == [
        ("minerl_challenge:training_started",),
        ("minerl_challenge:register_progress", 0.5),
        ("minerl_challenge:register_progress", 1.0),
        ("minerl_challenge:training_ended",),
        ("minerl_challenge:inference_started",),
        ("minerl_challenge:inference_error",),
    ]


@pytest.mark.parametrize(("stage", "phase"), [("training", "training"), ("testing", "inference")])
def test_a_stage_runs_alone_on_the_real_game_and_its_failure_is_an_event(stage, phase, capsys):
    os.environ["EVALUATION_STAGE"] = stage
    harness.run(fail, fail)
    said = capsys.readouterr()
    assert said.out.split() == [f"minerl_challenge:{phase}_{end}" for end in ("started", "error")]
    assert said.err == "no luck\n"
    assert os.environ["OREBOUND_BACKEND"] == "minerl"


def test_an_unknown_stage_is_named():
    os.environ["EVALUATION_STAGE"] = "tuning"
    with pytest.raises(OreboundError, match="tuning"):
        harness.run(fail, fail)


@pytest.mark.skipif(os.name == "nt", reason="they are shell scripts")
@pytest.mark.parametrize(
    ("command", "runs"),
    [
        (["train_locally.sh"], ["-m orebound.utility.cli data download", "train.py"]),
        (["train_locally.sh", "--verbose", "--no-data"], ["train.py"]),
        (["evaluation_locally.sh"], ["test.py"]),
    ],
)
def test_the_local_commands(command, runs):
    os.environ["PYTHON"] = "echo"
    said = subprocess.check_output([ROOT / "utility" / command[0], *command[1:]], text=True)
    assert said.splitlines() == runs
