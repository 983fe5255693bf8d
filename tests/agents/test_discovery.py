import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from orebound.agents import discovery, load_agent
from orebound.agents.discovery.examples import meta_examples, option_examples
from orebound.agents.discovery.goods import Goods, rises
from orebound.agents.discovery.options import discover as discover_from
from orebound.agents.discovery.primitives import FIRST_TAP, STRIDES
from orebound.agents.discovery.repertoire import Repertoire, may_start
from orebound.agents.discovery.subgoals import NONE, Gains, find_subgoals, pursued
from orebound.agents.evaluation.scoring import EvaluationConfig, evaluate
from orebound.agents.recipes import discover
from orebound.agents.training.loop import Session, train
from orebound.agents.training.runs import RunConfig
from orebound.data_processing.dataset import Dataset
from orebound.data_processing.demonstrations import record_demonstrations
from orebound.data_processing.obfuscating import obfuscate_run
from orebound.errors import OreboundError
from orebound.macro import PITCH, YAW, macro, to_action
from orebound.tasks.files import load_task
from orebound.tasks.obfuscation import Encoding

WORDS = load_task("diamond").vocabulary


@pytest.fixture(scope="module")
def plain_runs(tmp_path_factory):
    root = tmp_path_factory.mktemp("runs")
    record_demonstrations(root, 3, 0, "humanlike", load_task("diamond", {"endings.ticks": 3000}))
    return list(Dataset(root))


@pytest.mark.parametrize("seed", [0, 1])
def test_the_subgoals_keys_and_camera_are_found_in_any_encoding(plain_runs, seed):
    task, encoding = load_task("diamond", {"obfuscation.seed": seed}), Encoding(WORDS, seed)
    repertoire = Repertoire()
    runs = [obfuscate_run(run, task) for run in plain_runs]
    readings = discover_from(runs, repertoire)
    found = repertoire.arrays()

    def levels(**counts):
        inventory = np.array([counts.get(item, 0) for item in WORDS.items])
        return Goods(found.origin, found.axes).levels(encoding.encode_belongings(inventory, 0))

    assert found.rewards[:5].tolist() == [1, 2, 4, 4, 8]
    gained = levels(log=3) - levels(), levels(planks=4) - levels()
    assert np.argmax(gained, axis=1).tolist() == found.goods[:2].tolist()
    for count in (0, 20, 200):
        one_more = rises(levels(planks=count), levels(planks=count + 1))
        assert np.flatnonzero(one_more).tolist() == [found.goods[1]]
    assert found.tapped[:2].tolist() == [False, True]
    assert found.follows[4, 0] >= 4 and found.follows[4, 1:5].tolist() == [1, 1, 1, 0]

    assert may_start(found, np.full(32, -5), np.zeros(16), 0).tolist()[:2] == [True, False]

    idle, held, *others = encoding.decode_actions(found.symbols)
    assert not idle.any() and np.array_equal(held, macro(attack=1)[0])
    assert 60 <= found.hold_ticks[0] < 90  # long enough for a log by hand
    turns = encoding.decode_actions(found.symbols[0] + 30 * found.glides)[:, [PITCH, YAW]]
    assert turns == pytest.approx(30 * np.eye(2), abs=6)

    crafts = np.array([to_action(each)["craft"] for each in others[STRIDES:]])
    usable = found.allowed[:, FIRST_TAP:] > 0
    assert set(crafts[usable[1]]) - {"none"} == {"planks"} and set(crafts[usable[0]]) <= {"none"}
    for each in meta_examples(readings, found, 3000), option_examples(readings, found, np.random):
        assert each.masks[np.arange(len(each.actions)), each.actions].all()


def test_a_smaller_stock_will_do_as_time_passes():
    repertoire = Repertoire()
    repertoire.keep(patiences=[100, 100], follows=np.eye(2, 16, -1) * 10)

    def may_follow(gains, time):
        return may_start(repertoire.arrays(), np.zeros(32), np.eye(16)[0] * gains, time)[1]

    assert may_follow(10, 0) and not may_follow(6, 0) and may_follow(6, 0.25)
    assert may_follow(1, 0.9) and not may_follow(0, 0.9)


def test_the_time_before_a_tap_leads_to_the_next_slow_gain():
    gains = Gains(np.array([9, 500, 800]), np.array([0, 1, 0]))
    goals = pursued(gains, tapped=np.array([False, True]), ticks=900)
    assert goals[[0, 10, 450, 501, 850]].tolist() == [0, 2, 1, 2, NONE]


def test_demonstrations_without_reward_are_refused():
    with pytest.raises(OreboundError, match="earn no reward"):
        find_subgoals([np.zeros((11, 32))], [np.zeros(10)])


def test_it_names_nothing_of_the_game():
    files = [Path(discover.__file__), *Path(discovery.__file__).parent.glob("*.py")]
    words = set(re.findall(r"\w+", "".join(each.read_text() for each in files)))
    assert not words & {*WORDS.items, "attack", "forward", "RECIPES"} - {
        "log",
        "torch",
    }  # numpy's, PyTorch


@pytest.mark.parametrize("name", ["Treechop", "ObtainDiamondVectorObf"])
def test_it_trains_from_the_tasks_own_runs_and_plays_again(name, tmp_path):
    task = load_task(name, {"endings.ticks": 3000})
    config = RunConfig.default(task, 3000, "discover")
    small = replace(config.settings.option_ppo, decisions=64, minibatch=32)
    config = replace(config, settings=replace(config.settings, option_ppo=small))
    training = train(config, tmp_path, Session(tmp_path / "none"))
    agent = load_agent(tmp_path)
    repertoire = agent.networks["repertoire"]
    assert repertoire.table()[0]["Option"] == "1: earn 1"
    assert (repertoire.patiences.count_nonzero() > 1) == (name != "Treechop")
    scores = [evaluate(each, EvaluationConfig(task, 2)) for each in (agent, training.agent)]
    assert scores[0] == scores[1] and scores[0]["teachers"] is False


def test_runs_in_another_encoding_are_refused(tmp_path):
    task = load_task("TreechopVectorObf", {"endings.ticks": 200})
    record_demonstrations(tmp_path, 1, 0, "humanlike", task.changed({"obfuscation.seed": 5}))
    with pytest.raises(OreboundError, match="has the encoding"):
        train(RunConfig.default(task, 100), tmp_path / "run", Session(tmp_path))
