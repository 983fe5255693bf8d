"""Files that Orebound 0.2.0 wrote, in format version 1. They must never be written anew."""

import json
import shutil
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest
import safetensors.torch
import torch
from torch.optim.optimizer import register_optimizer_step_pre_hook

from orebound.agents import load_agent
from orebound.agents.settings import differences
from orebound.agents.worlds import open_worlds
from orebound.data_processing.dataset import Dataset
from orebound.utility import cli
from orebound.utility.report.records import learner_curves
from orebound.wrappers.runner import Runner
from orebound.wrappers.seeds import evaluation_seeds

STORED = Path(__file__).parent
AGENTS = sorted(each.name for each in (STORED / "agents").iterdir())
DIAMOND = STORED / "agents/diamond-diamond"  # the one that was shipped
MEMORY = STORED / "agents/golem-qtable/memory.txt"


@pytest.mark.parametrize("name", AGENTS)
def test_an_agent_opens_whole(name):
    folder = STORED / "agents" / name
    agent, card = load_agent(folder), json.loads((folder / "agent.json").read_text())
    assert f"{agent.task.game}-{agent.recipe_name}" == name
    for part in "settings", "origin":
        opened = json.loads(json.dumps(asdict(getattr(agent, part))))
        assert not list(differences(opened, card[part]))
    weights = agent.weights().values()
    for key, stored in safetensors.torch.load_file(folder / "agent.safetensors").items():
        if folder == DIAMOND:  # its networks have grown
            assert np.isin(stored, agent.weights()[key]).all(), key
        else:
            assert not stored.is_floating_point() or any(map(stored.equal, weights)), key


@pytest.mark.parametrize("name", [each for each in AGENTS if "resnet" not in each])  # no download
def test_an_agent_plays(name):
    agent = load_agent(STORED / "agents" / name)
    with open_worlds(agent.task, 1, "sim") as backend:
        runner = Runner(backend, agent.program(), range(300))
        list(runner.play(300))
    assert runner.ticks == 300


def test_settings_that_a_file_lacks_behave_as_before_they_were_added():
    settings = load_agent(STORED / "agents/diving-dqn").settings
    assert not (settings.recall or settings.network.standardise or settings.dqn.exploration)
    assert settings.dqn.n_step == settings.dqn.update_every == 1


def test_the_diamond_agent_still_makes_an_iron_pickaxe_in_most_worlds():
    agent = load_agent(DIAMOND)
    task = agent.task.changed({"endings.possess": {"diamond": False, "iron_pickaxe": 1}})
    with open_worlds(task, 32, "sim") as backend:
        episodes = list(Runner(backend, agent.program(), evaluation_seeds(0, 48)).play())
    assert sum(each.milestones["iron_pickaxe"] for each in episodes) > 24


def resume(name, folder):
    shutil.copytree(STORED / "runs" / name, folder, dirs_exist_ok=True)
    before = load_agent(folder).origin
    cli.main(["train", "--out", str(folder)])
    after = load_agent(folder).origin
    assert (before.finished, after.finished, after.samples) == (False, True, before.budget)
    assert not (folder / "previous").exists()


@pytest.mark.parametrize("name", ["ppo", "dqn", "dagger"])
def test_a_run_resumes_with_its_optimizer(tmp_path, name):
    def note(optimizer, *_):
        moments.append([each["exp_avg"].clone() for each in optimizer.state.values()])

    moments = []
    with register_optimizer_step_pre_hook(note):
        resume(name, tmp_path)
    [stored] = torch.load(STORED / "runs" / name / "checkpoint.pt")["optimizers"].values()
    for ours, theirs in zip(moments[0], stored["state"].values(), strict=True):
        assert ours.equal(theirs["exp_avg"])


def test_a_dqn_run_resumes_with_its_epsilon(tmp_path):
    stored = torch.load(STORED / "runs/dqn/checkpoint.pt")["optimizers"]["dqn/q"]
    epsilon = stored["param_groups"][0]["epsilon"]
    resume("dqn", tmp_path)
    assert 0.85 * epsilon < learner_curves(tmp_path)["dqn"]["q/epsilon"].values[0] < epsilon < 0.7


def samples_in(memory):
    return sorted(line for line in memory.read_text().splitlines() if line.startswith("\t"))


def holds_all_of(memory, earlier):
    rest = iter(samples_in(memory))
    return len(samples_in(earlier)) > 200 and all(each in rest for each in samples_in(earlier))


def test_a_q_table_is_kept_by_its_run_its_agent_and_its_file(tmp_path):
    resume("qtable", tmp_path / "resumed")
    assert holds_all_of(tmp_path / "resumed/memory.txt", STORED / "runs/qtable/memory.txt")
    for flag, source in ("--init", MEMORY.parent), ("--memory", MEMORY):
        out = tmp_path / flag.strip("-")
        flags = ["--recipe", "qtable", "--steps", "1", "--out", str(out), flag, str(source)]
        cli.main(["train", "golem", *flags])
        assert holds_all_of(out / "memory.txt", MEMORY)


def test_a_recording_opens_whole():
    [run] = Dataset(STORED / "recording", obtain=True)
    assert (run.source, len(run.actions), sum(1 for _ in run.frames())) == ("scripted", 1748, 1749)
    assert (run.rewards.sum(), run.inventory.sum()) == (99, 30376)
