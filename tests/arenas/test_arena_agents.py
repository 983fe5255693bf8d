import json
from contextlib import closing
from dataclasses import replace
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from orebound.agents import Agent, load_agent
from orebound.agents.agent import PRETRAINED
from orebound.agents.algorithms.policies import NetworkPolicy
from orebound.agents.networks import encoders
from orebound.agents.settings import validated
from orebound.agents.training.loop import Session, train
from orebound.agents.training.runs import RunConfig
from orebound.backends import open_backend
from orebound.tasks.files import load_task, reference_of
from orebound.utility.cli import main
from orebound.wrappers.arenas import choose_actions
from orebound.wrappers.diving import dive_by_script
from orebound.wrappers.programs import Ask
from orebound.wrappers.recall import recall_width, with_recall
from orebound.wrappers.runner import Runner
from orebound.wrappers.zombies import fight, fight_by_script, privileged_features, spin

CORRIDOR = """
player.at = [0.5, 1, 0.5]
blocks.floor = { block = "stone", from = [0, 0, -30], to = [0, 0, 30] }
blocks.goal = { block = "gold_block", from = [0, 1, 4], to = [0, 2, 4] }
actions.choices = { back = { keys = ["back"] }, idle = {}, forward = { keys = ["forward"] } }
observations.stats = ["z"]
rewards = { win = 1, step = -0.05 }
endings = { steps = 10, touch = ["gold_block"] }
"""


def mean(name, task, program, episodes=2):
    with closing(open_backend(task, episodes, "sim", threads=1)) as backend:
        played = list(Runner(backend, program, range(episodes)).play())
    return np.mean([each.measures.get(name, 0) if name else each.reward for each in played])


def test_dqn_learns_a_task_file_from_the_command_line(tmp_path, capsys):
    (path := tmp_path / "corridor.toml").write_text(CORRIDOR)
    flags = "--recipe dqn --steps 5000 --dqn.epsilon-decay 0.998 --dqn.epsilon-floor 0"
    flags += " --dqn.target-every 50 --dqn.learning-rate 3e-3 --network.hidden 32 --worlds 4"
    main(["train", str(path), "--out", str(tmp_path), "--set", "rewards.win=2", *flags.split()])
    path.unlink()  # the agent keeps its arena
    capsys.readouterr()
    main(["evaluate", "--agent", str(tmp_path), "--episodes", "2", "--json"])
    result = json.loads(capsys.readouterr().out)
    assert (result["task"], result["success_rate"]) == ("corridor", 1)
    assert result["mean_return"] == pytest.approx(2 - 0.05 * result["measures"]["steps"])
    with pytest.raises(SystemExit, match="other observations"):
        main(["evaluate", "--agent", str(tmp_path), "--set", "observations.ray=true"])


@pytest.mark.parametrize(
    ("name", "recipe"),
    [
        *(("zombies", each) for each in ("hunter", "dqn", "resnet50", "autoencoder", "ppo")),
        *(("diving", each) for each in ("diver", "dqn")),
        ("diving-final", "ppo"),
    ],
)
def test_every_recipe_trains_saves_and_plays(tmp_path, monkeypatch, name, recipe):
    def tiny_resnet(pixels):
        frames_seen.append(len(pixels))
        return SimpleNamespace(last_hidden_state=pixels[:, :1, :2, :2].expand(-1, 2048, -1, -1))

    frames_seen = []
    monkeypatch.setattr(encoders, "pretrained_resnet", lambda device: tiny_resnet)
    task = load_task(name, {"endings.steps": 8})
    config = RunConfig.default(task, 200 if name == "zombies" else 600, recipe)
    settings = replace(config.settings, worlds=2)
    for part, learner in vars(settings).items():
        soon = {"warm_up", "minibatch", "decisions"} & set(dir(learner))
        settings = replace(
            settings, **{part: replace(learner, **dict.fromkeys(soon, 4))} if soon else {}
        )
    if hasattr(settings, "dqn"):
        settings = replace(settings, dqn=replace(settings.dqn, update_every=2))
    if hasattr(settings, "network"):
        convolutions = (4,) * (name != "zombies")
        network = replace(settings.network, hidden=(8,), convolutions=convolutions)
        settings = replace(settings, network=network)
    training = train(replace(config, settings=settings), tmp_path, Session())
    assert sum(frames_seen) < 60  # once a state, however often it is replayed
    agent = load_agent(tmp_path)
    torch.manual_seed(0)
    untrained = Agent(reference_of(task), recipe, settings, agent.origin).weights()
    assert any(not torch.equal(each, untrained[key]) for key, each in agent.weights().items())
    assert training.samples == config.steps
    assert mean("steps", task, agent.program()) == 8


def test_a_diver_recalls_its_heading_and_whether_it_swims():
    def scripted(player):
        steps = choose_actions(None, player, with_recall)
        request = next(steps)
        for choice in ("west", "north", "sink", "forward"):
            request = steps.send(names.index(choice))
            while not isinstance(request, Ask):
                request = steps.send((yield request))
        seen.extend(request.features[-recall_width(task) :].reshape(3, -1))

    task, seen = load_task("diving"), []
    names = list(task.actions.choices)
    mean(None, task, scripted, 1)
    mask, lately, in_force = (dict(zip(names, row.tolist())) for row in seen)
    assert mask["forward"] and not mask["swim"]
    assert lately["forward"] > lately["west"] > lately["east"] == 0
    assert [name for name in names if in_force[name]] == ["north", "sink"]


def trained_and_untrained(folder, task, recipe, steps, **changes):
    config = RunConfig.default(task, steps, recipe)
    settings = validated(config.settings, changes)
    trained = train(replace(config, settings=settings), folder, Session()).agent
    torch.manual_seed(config.seed)
    return trained, Agent(reference_of(task), recipe, settings, trained.origin)


@pytest.mark.parametrize(
    ("name", "length", "recipe", "steps", "changes", "gain"),
    [
        ("zombies", 60, "hunter", 70_000, {"teacher": {"decisions": 1024, "minibatch": 256}}, 1.7),
        (
            "diving-harmful",
            40,
            "diver",
            150_000,
            {"meta": {"decisions": 256, "minibatch": 64}},
            1.25,
        ),
    ],
)
def test_our_recipes_raise_the_return(tmp_path, name, length, recipe, steps, changes, gain):
    task = load_task(name, {"endings.steps": length})
    agents = trained_and_untrained(tmp_path, task, recipe, steps, worlds=16, **changes)
    after, before = (mean(None, task, each.program(), 32) for each in agents)
    assert after > gain * before > 0
    if recipe == "hunter":  # a student that shunned the advice of a bad teacher would pass too
        teacher = NetworkPolicy(agents[0].networks["teacher"])
        assert mean(None, task, partial(fight, teacher, privileged_features), 32) > gain * before


@pytest.mark.parametrize("recurrent", [False, True])
def test_ppo_learns_a_task_file(tmp_path, recurrent):
    (tmp_path / "corridor.toml").write_text(CORRIDOR)
    task, ppo = (
        load_task(str(tmp_path / "corridor.toml")),
        {"decisions": 128, "learning_rate": 0.01},
    )
    _, untrained = trained_and_untrained(
        tmp_path, task, "ppo", 10_000, ppo=ppo, network={"hidden": [16]}, recurrent=recurrent
    )
    after, before = (mean(None, task, x.program(), 16) for x in (load_agent(tmp_path), untrained))
    assert after > 0.6 and before < 0


def test_the_autoencoder_learns_to_redraw_frames(tmp_path):
    task = load_task("zombies", {"endings.steps": 20})
    agents = trained_and_untrained(tmp_path, task, "autoencoder", 1500, dqn={"warm_up": 1000})
    with closing(open_backend(task, 8, "sim", threads=1)) as backend:
        backend.reset(range(8), range(8))
        frames = torch.from_numpy(backend.frames(range(8)))
    after, before = (each.networks["q"].encoder.loss(frames) for each in agents)
    assert after < 0.3 * before


def test_the_shipped_fighter_nears_the_script_and_doubles_spinning():
    task = load_task("zombies", {"endings.steps": 300})
    kills = mean("kills", task, load_agent(PRETRAINED / "zombies").program())
    assert kills > 0.7 * mean("kills", task, fight_by_script)
    assert kills > 1.7 * mean("kills", task, spin)


@pytest.mark.parametrize(("name", "target"), [("diving", 2), ("diving-harmful", 6)])
def test_the_shipped_diver_and_the_script_gather_and_live(name, target):
    task = load_task(name, {"endings.steps": 100})
    for program in (load_agent(PRETRAINED / "diving").program(), dive_by_script):
        assert mean(None, task, program, 4) > target
        assert mean("deaths", task, program, 4) == 0


@pytest.mark.parametrize("recipe", ["ppo", "dqn"])
def test_a_keyboard_task_with_an_inventory_trains(tmp_path, capsys, recipe):
    changes = "--set endings.ticks=50 --set observations.frame=false"
    flags = f"--recipe {recipe} --steps 300 --worlds 2 --network.hidden 8 {changes}"
    main(["train", "cook-meat", "--out", str(tmp_path), *flags.split()])
    capsys.readouterr()
    main(["evaluate", "--agent", str(tmp_path), "--episodes", "2", "--json"])
    assert json.loads(capsys.readouterr().out)["task"] == "cook-meat"
