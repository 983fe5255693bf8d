import os
import shutil
from dataclasses import replace

import numpy as np
import pytest
from made_runs import DIAMOND

from orebound.agents.training.loop import Session, train
from orebound.agents.training.runs import RunConfig
from orebound.data_processing.dataset import Dataset
from orebound.data_processing.demonstrations import record_demonstrations
from orebound.data_processing.reader import read_run
from orebound.data_processing.run import OBTAIN
from orebound.data_processing.segmentation import craftrl_samples
from orebound.errors import OreboundError
from orebound.macro import from_action
from orebound.sim import RULES_VERSION
from orebound.sim.backend import Simulator
from orebound.tasks.files import load_task
from orebound.utility.cli import main
from orebound.wrappers.craftrl import OPTION_NAMES
from orebound.wrappers.seeds import FIRST_TRAINING_SEED

EPISODES = 5


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("recorded")
    main(["data", "record", "--episodes", str(EPISODES), "--out", str(root)])
    return root


@pytest.fixture(scope="module")
def best(root):
    return max(Dataset(root), key=lambda run: (run.rewards.sum(), -run.ticks))


def test_runs_are_labelled_and_show_every_option(root):
    runs = list(Dataset(root, obtain=True))
    assert [run.source for run in runs] == ["scripted"] * EPISODES
    for run in runs:
        assert run.metadata["orebound"]["rules_version"] == RULES_VERSION
        assert run.metadata["orebound"]["seed"] >= FIRST_TRAINING_SEED
    assert set(craftrl_samples(runs).option) == set(range(len(OPTION_NAMES)))


def test_a_run_replays_from_its_seed(best):
    simulator = Simulator(load_task("ObtainDiamond"), 1)
    simulator.reset([0], [best.metadata["orebound"]["seed"]])
    outcome = simulator.run([0], [best.actions])
    assert outcome.reward[0] == best.rewards.sum()
    np.testing.assert_array_equal(outcome.inventory[0], best.inventory[-1])
    *_, last_frame = best.frames()
    assert np.abs(simulator.frames([0])[0] - last_frame.astype(int)).mean() < 8  # H.264 is lossy


def test_recording_again_makes_only_what_is_missing(root, best, tmp_path):
    copy = shutil.copytree(root, tmp_path / "copy")
    shutil.rmtree(copy / DIAMOND / best.name)
    folders = record_demonstrations(copy, EPISODES)
    assert sorted(folders) == Dataset(copy).folders and len(folders) == EPISODES
    np.testing.assert_array_equal(read_run(copy / DIAMOND / best.name).actions, best.actions)


@pytest.fixture
def loader(root):
    minerl = __import__("minerl") if os.environ.get("CI") else pytest.importorskip("minerl")
    loader = minerl.data.make(DIAMOND, data_dir=str(root), num_workers=1)
    loader.processing_pool.terminate()  # load_data does not use it
    return loader


def test_minerl_reads_what_we_record_as_we_do(root, best, loader):
    assert sorted(loader.get_trajectory_names()) == [each.name for each in Dataset(root).folders]
    seen, actions, rewards, seen_next, done = zip(*loader.load_data(best.name))
    np.testing.assert_array_equal([from_action(action)[0] for action in actions], best.actions)
    np.testing.assert_array_equal(rewards, best.rewards)
    assert np.flatnonzero(done).tolist() == [best.ticks - 1]
    observations = [*seen, seen_next[-1]]
    counts = [[each["inventory"][item] for item in OBTAIN.items] for each in observations]
    np.testing.assert_array_equal(counts, best.inventory)
    held = [each["equipped_items"]["mainhand"]["type"] for each in observations]
    assert held == [OBTAIN.held[code] for code in best.held]
    # minerl puts a copy of the frame before it in place of the last one.
    np.testing.assert_array_equal([each["pov"] for each in seen], list(best.frames())[:-1])
    assert set(seen[0]) == set(loader.observation_space.spaces)
    assert set(actions[0]) == set(loader.action_space.spaces)


def test_training_from_frames_goes_on_without_a_damaged_video(best, tmp_path, caplog):
    data = tmp_path / "data"
    cut = shutil.copytree(best.folder, data / "cut") / "recording.mp4"
    cut.write_bytes(cut.read_bytes()[:5000])
    config = RunConfig.default(load_task("ObtainDiamond"), 300, "diamond")
    config = replace(config, settings=replace(config.settings, ground_truth=False))
    with pytest.raises(OreboundError, match=r"none is usable; 'cut'.*recording\.mp4"):
        train(config, tmp_path / "none", Session(data))
    caplog.clear()
    shutil.copytree(best.folder, data / "whole")
    origin = train(config, tmp_path / "run", Session(data)).agent.origin
    assert (origin.finished, origin.demonstrations) == (True, {"scripted": 1})
    assert f"Skipped {str(cut.parent)!r}" in caplog.text
