from contextlib import closing

import numpy as np
import pytest
from toy import ToyBackend

from orebound.backend import Ending
from orebound.data_processing.dataset import Dataset
from orebound.data_processing.reader import read_run
from orebound.data_processing.recorder import Recorder
from orebound.data_processing.run import OBTAIN
from orebound.errors import OreboundError
from orebound.macro import chain, macro


@pytest.fixture
def recorder(tmp_path):
    with closing(Recorder(ToyBackend(3), tmp_path, "test", {"rules_version": 7})) as recorder:
        recorder.reset([0, 1, 2], [10, 11, 12])
        yield recorder


def test_recording_changes_no_outcome(recorder):
    plain = ToyBackend(3)
    plain.reset([0, 1, 2], [10, 11, 12])
    macros = [macro(60, attack=1), chain(macro(9, attack=1), macro(5, back=1)), macro(7, attack=1)]
    for ours, theirs in zip(recorder.run([2, 0, 1], macros), plain.run([2, 0, 1], macros)):
        np.testing.assert_array_equal(ours, theirs)


def test_macros_differ_in_length(recorder):
    assert recorder.run([0, 1, 2], [macro(0), macro(2), macro(5)]).ticks.tolist() == [0, 2, 5]


def test_frames_actions_and_rewards_line_up(recorder):
    played = chain(macro(20, attack=1, camera=(1, 2)), macro(craft="planks"))
    recorder.run([1, 2], [played, macro(30)])
    run = read_run(recorder.save(11))
    np.testing.assert_array_equal(run.actions, played)
    lamps = recorder.backend.lamps[1, :22]
    assert [frame[32, 32, 0] > 127 for frame in run.frames()] == lamps.tolist()
    assert run.rewards.tolist() == [*lamps[:20], 0]
    assert run.inventory[:, OBTAIN.index["log"]].tolist() == [0, *run.rewards.cumsum()]
    label = run.metadata["orebound"]
    assert (run.source, label["seed"], label["rules_version"]) == ("scripted", 11, 7)


def test_a_faulted_tick_is_not_recorded(recorder):
    outcome = recorder.run([0], [chain(macro(4), macro(sneak=1))])
    assert outcome.ending[0] == Ending.FAULTED
    run = read_run(recorder.save(10))
    assert (run.ticks, len(list(run.frames()))) == (4, 5)


def test_only_saved_episodes_can_be_seen(recorder, tmp_path):
    recorder.run([0, 1], [macro(5)] * 2)
    assert Dataset(tmp_path).is_empty
    folder = recorder.save(10)
    for seed in (10, 12):
        with pytest.raises(OreboundError, match="no tick to save"):
            recorder.save(seed)
    recorder.close()
    assert recorder.saved() == {10: folder}
    assert {each.name for each in tmp_path.iterdir()} == {"VERSION", folder.parent.name}
