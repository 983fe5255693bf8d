"""The commands on several processes."""

import json
import multiprocessing
import os
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
import torch
from toy import ToyBackend

from orebound.agents import load_agent, worlds
from orebound.agents.algorithms.policies import BestPolicy, NetworkPolicy
from orebound.agents.algorithms.ppo import PPO
from orebound.agents.training import loop
from orebound.agents.training.runs import RunConfig, RunFolder
from orebound.errors import OreboundError
from orebound.tasks.files import load_task
from orebound.utility import cli
from orebound.wrappers.player import Player
from orebound.wrappers.programs import ObservationBatch

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
TOY_RUN = RunConfig.default(load_task("Treechop", {"endings.ticks": 200}), 6001)


@pytest.fixture(autouse=True)
def threads_put_back():
    threads = torch.get_num_threads()
    yield
    torch.set_num_threads(threads)


@pytest.fixture
def toy(monkeypatch):
    """The worlds that each rank opened, and the ticks that it played."""
    notes = multiprocessing.get_context("fork").SimpleQueue()

    class Noted(ToyBackend):
        def close(self):
            notes.put((self.num_worlds, self.ticks_played))

    monkeypatch.setattr(worlds, "open_backend", lambda task, count, *_: Noted(count, 200))
    monkeypatch.setattr(loop, "RANK_TICKS", 2000)
    return notes


@pytest.mark.parametrize(
    "task", ["diamond --set endings.ticks=1500", "golem", "zombies --set endings.ticks=200"]
)
def test_a_score_does_not_depend_on_the_processes(task, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    results = []
    for threads in "1", "3":
        cli.main(["evaluate", *task.split(), "--episodes", "7", "--json", "--threads", threads])
        results.append(json.loads(capsys.readouterr().out))
    assert results[0] == results[1] and len(set(results[0]["returns"])) > 1


@pytest.mark.parametrize("kind", [NetworkPolicy, BestPolicy])
def test_a_choice_does_not_depend_on_the_rounding_of_its_batch(kind):
    class Swayed(torch.nn.Linear):
        sees = False

        def forward(self, frames, features):
            return features + torch.tensor([1e-5 if len(features) > 1 else -1e-5, 0]), features

    def choices(seeds):
        players = [Player(load_task("Treechop"), 0, seed, None) for seed in seeds]
        lots = np.array([np.random.default_rng(seed).random() for seed in seeds])
        ties = np.log([lots, 1 - lots], dtype=np.float32).T * (kind is NetworkPolicy)
        return kind(Swayed(1, 1))(ObservationBatch(players, None, ties, None))

    assert choices(range(8)) == [choices([seed])[0] for seed in range(8)]


def test_recordings_do_not_depend_on_the_processes(tmp_path):
    files = []
    for threads in "1", "2":
        root = tmp_path / threads
        cli.main(["data", "record", "--episodes", "3", "--out", str(root), "--threads", threads])
        files.append({each.relative_to(root): each.read_bytes() for each in root.glob("*/*/*")})
    assert files[0] == files[1] and len(files[0]) == 9


def test_forked_ranks_share_the_worlds_and_the_budget_and_repeat_exactly(toy, tmp_path):
    for name in "ab":
        loop.train(TOY_RUN, tmp_path / name, loop.Session(processes=8))
        _warm_up, *ranks = (toy.get() for _ in range(4))
        assert sorted(count for count, _ in ranks) == [5, 5, 6]
        assert sum(ticks for _, ticks in ranks) == 6001
    assert len({(tmp_path / name / "agent.safetensors").read_bytes() for name in "ab"}) == 1
    assert load_agent(tmp_path / "a").origin.ranks == 3
    assert not multiprocessing.active_children()


def test_another_ranks_error_is_the_runs_and_it_resumes(toy, tmp_path, monkeypatch):
    def learn(learner, progress):
        if learner.cluster.rank == 2 and progress > 0.5:
            raise OreboundError("no luck")
        return usual(learner, progress)

    usual = PPO.learn
    monkeypatch.setattr(PPO, "learn", learn)
    with pytest.raises(OreboundError, match=r"^no luck$"):
        loop.train(TOY_RUN, tmp_path, loop.Session(processes=3))
    assert 3000 < load_agent(tmp_path).origin.samples < 3100
    assert loop.train(TOY_RUN, tmp_path, loop.Session(processes=2)).agent.origin.finished


@pytest.mark.parametrize(("send", "sign"), [(os.killpg, "SIGINT"), (os.kill, "SIGKILL")])
def test_a_stopped_run_leaves_its_agent_and_no_process(send, sign, tmp_path):
    command = [sys.executable, "-m", "orebound.utility.cli", "train", "treechop", "--threads", "2"]
    command += ["--backend", "sim", "--out", tmp_path]
    run = subprocess.Popen(command, start_new_session=True, stderr=subprocess.PIPE, text=True)
    with run:
        while run.poll() is None and not RunFolder(tmp_path).has_agent:
            time.sleep(0.02)
        send(run.pid, signal.Signals[sign])
        assert "Traceback" not in run.communicate(timeout=60)[1]  # a worker would hold the pipe
    assert run.returncode == {"SIGINT": 130, "SIGKILL": -9}[sign]
    assert load_agent(tmp_path).origin.ranks == 2
