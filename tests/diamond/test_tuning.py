"""Fine-tuning by reward: where a run starts, and when the agent changes."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from orebound.agents import load_agent
from orebound.agents.agent import PRETRAINED
from orebound.agents.algorithms.cluster import join_cluster
from orebound.agents.algorithms.dagger import ReplaySettings
from orebound.agents.algorithms.policies import NetworkPolicy
from orebound.agents.algorithms.trial import Trial, is_incumbents
from orebound.agents.recipes import diamond
from orebound.agents.training.loop import Session, train
from orebound.agents.training.runs import RunConfig
from orebound.agents.training.starting import with_start
from orebound.backend import Ending
from orebound.tasks.files import load_task
from orebound.wrappers.diamond import situation
from orebound.wrappers.diamond.pointing import CELLS

SHIPPED = (PRETRAINED / "diamond").resolve()


def config_on(backend, recipe="diamond", **settings):
    config = RunConfig.default(load_task("diamond"), 16_000, recipe)
    return replace(config, backend=backend, settings=replace(config.settings, **settings))


def test_the_real_game_starts_from_the_shipped_agent_as_it_plays():
    config = with_start(config_on("minerl", caution=3.0))
    assert config.init == str(SHIPPED)
    assert config.settings.eagerness == load_agent().settings.eagerness
    assert config.settings.caution == 3.0


@pytest.mark.parametrize(
    ("config", "from_scratch"),
    [
        (config_on("minerl"), True),
        (config_on("sim"), False),
        (config_on("minerl", ground_truth=False), False),
        (config_on("minerl", width=16), False),
        (config_on("minerl", "craftrl"), False),
    ],
)
def test_other_runs_start_from_nothing(config, from_scratch):
    assert with_start(config, from_scratch) == config


@pytest.mark.parametrize(
    ("gain", "episodes", "sign"), [(300, 300, 1), (-300, 300, -1), (300, 30, 0)]
)
def test_a_trial_needs_enough_episodes(gain, episodes, sign):
    trial = Trial(NetworkPolicy(load_agent().networks["meta"]), join_cluster())
    for seed, luck in enumerate(np.random.default_rng(0).normal(800, 500, episodes)):
        player = SimpleNamespace(seed=seed)
        player.reward = luck + gain * (not is_incumbents(player))
        trial.episode_ended(player, Ending.TERMINATED, None)
        trial.episode_ended(player, Ending.FAULTED, None)
    trial.learn(1)
    assert len(trial.returns) == episodes and np.sign(int(trial.lead() / 2)) == sign


def differing(agent):
    start, weights = load_agent().weights(), agent.weights()
    return {name.partition(".")[0] for name in start if not start[name].equal(weights[name])}


@pytest.mark.parametrize("lead", [0.9, 2.0])
def test_the_agent_changes_only_once_its_copy_has_won(lead, tmp_path, monkeypatch):
    monkeypatch.setattr(Trial, "lead", lambda trial: lead)
    monkeypatch.setattr(diamond, "is_incumbents", lambda player: False)
    config = config_on("sim", ground_truth=False)
    small = replace(config.settings.chop_ppo, decisions=32, epochs=1, learning_rate=1e-6)
    settings = replace(config.settings, chop_ppo=small, mine_tuning=ReplaySettings(replays=20))
    config = with_start(replace(config, init=str(SHIPPED), settings=settings))

    def interrupt(status):
        if status.samples > 6000:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(config, tmp_path, Session(on_round=interrupt))
    assert not differing(load_agent(tmp_path))
    train(config, tmp_path, Session())
    agent = load_agent(tmp_path)
    assert set(agent.networks) == {"meta", "chop", "mine"}
    assert differing(agent) == ({"chop", "mine"} if lead > 1 else set())
    assert agent.origin.ticks == 16_000

    seen = torch.randint(255, (2, 64, 64, 3), dtype=torch.uint8), torch.ones(2, situation.FEATURES)
    old, new = (each.networks["mine"](*seen)[0][:, CELLS:] for each in (load_agent(), agent))
    assert old.equal(new)  # how it works the shaft


@pytest.mark.parametrize("lead", [0.9, 2.0])
def test_a_tuned_meta_controller_must_win_its_trial_too(lead, tmp_path, monkeypatch):
    monkeypatch.setattr(Trial, "lead", lambda trial: lead)
    monkeypatch.setattr(diamond, "is_incumbents", lambda player: False)
    config = config_on("sim", ground_truth=False, meta_share=0.4)
    settings = replace(config.settings, meta_ppo=replace(config.settings.meta_ppo, decisions=4))
    train(replace(config, init=str(SHIPPED), settings=settings, steps=6000), tmp_path, Session())
    assert ("meta" in differing(load_agent(tmp_path))) == (lead > 1)
