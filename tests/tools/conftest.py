import signal

import pytest
import torch

from orebound.agents import Agent
from orebound.agents.agent import Origin
from orebound.agents.recipes.craftrl import Settings
from orebound.utility import cli


@pytest.fixture
def orebound(tmp_path, monkeypatch, capsys):
    """Runs a command in this process, in an empty folder, and returns what it printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(signal, "signal", lambda *_: None)

    def run(line):
        cli.main(line.split())
        return capsys.readouterr().out

    return run


@pytest.fixture
def untrained(tmp_path):
    """Saves a CraftRL agent under a name."""

    def save(name, seed=0, **origin):
        torch.manual_seed(seed)
        (tmp_path / name).mkdir()
        origin = Origin("sim", seed=seed, finished=True, **origin)
        Agent("diamond", "craftrl", Settings(), origin).save(tmp_path / name)
        return tmp_path / name

    return save
