import json

import pytest

from benchmarks.golem import play, teach
from orebound.agents import load_agent
from orebound.agents.agent import PRETRAINED, Agent, Origin
from orebound.agents.algorithms.tables import Sample, SampleTable, ValueTable
from orebound.agents.algorithms.two_tables import LastMap, TableLearner, TwoTables
from orebound.agents.evaluation.scoring import EvaluationConfig, evaluate
from orebound.agents.recipes.qtable import Settings
from orebound.errors import OreboundError
from orebound.golem.attempt import Attempt
from orebound.golem.generator import random_map
from orebound.golem.inference import needs_guess
from orebound.golem.maps import parse_map, write_map
from orebound.golem.remembered import RememberedMap
from orebound.golem.rules import ACTIONS
from orebound.tasks.files import load_task
from orebound.utility.commands import evaluate as evaluate_command
from orebound.utility.commands import train as train_command
from orebound.wrappers.golem.targets import view
from orebound.wrappers.golem.window import state_key

KEY = "W U U W S C W C C"
GOLEM = load_task("golem")


def after(chart, letters):
    attempt, remembered = Attempt(chart), RememberedMap(chart.grid)
    remembered.note(attempt.percepts)
    for letter in letters:
        attempt.step(ACTIONS.index(letter))
        remembered.note(attempt.percepts)
    return remembered


def test_the_state_is_the_front_row_first_from_the_left():
    chart = parse_map("GolemGlobe_map:m encoding=1\nBBGT\nEBBB\nBBBP")
    assert state_key(after(chart, "lrfl")) == KEY
    assert state_key(after(chart, "lrflF")) == "W K U W C C W C C"


def test_what_is_hidden_changes_nothing_that_the_network_sees():
    first, second = (
        view(after(parse_map(f"GolemGlobe_map:m encoding=1\n{rows}"), "f"))
        for rows in ("BBGT\nBBBB\nEBPB", "TBBG\nBPBB\nEBBB")
    )
    assert all((one == other).all() for one, other in zip(first, second))


def test_values_blend_reward_with_return_and_current_with_previous():
    previous, current = SampleTable(), ValueTable()
    previous.merge([(KEY, Sample(0, 10, 20)), (KEY, Sample(0, 30, 80)), (KEY, Sample(1, 5, 5))])
    current.add(KEY, Sample(0, -100, -100))
    current.add(KEY, Sample(2, 7, 7))
    tables = TwoTables(previous, LastMap(), Settings(si_factor=0.25))
    values = [tables.value(current, KEY, action) for action in range(4)]
    assert values == pytest.approx([0.75 * -100 + 0.25 * 26, 5, 7, 0])


def test_the_memory_file_in_both_layouts(tmp_path):
    (tmp_path / "one.txt").write_bytes(
        f"\ufeff{KEY.lower()} : (f:-10000:-10000) (B:-100:-2100.0)\r\n\r\n".encode()
    )
    memory, again = SampleTable(), SampleTable()
    memory.merge_file(tmp_path / "one.txt")
    lines = [f"{KEY} :", "\t(f:-10000:-10000.0)", "\t(B:-100:-2100.0)"]
    assert memory.text().splitlines() == ["# orebound memory version 1", *lines]
    again.load_state_dict(memory.state_dict())
    assert again.table.value(KEY, ACTIONS.index("B")) == pytest.approx(-500)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# orebound memory version 2", "line 1: it has format version 2"),
        ("W U U :", "line 1: a key is nine tokens"),
        ("(f:1:1)", "line 1: a sample comes before any key"),
        (f"{KEY} :\n\t(x:1:1)", "line 2: a sample is"),
        (f"{KEY} :\n\t(f:nan:1)", "line 2: .* not finite"),
    ],
)
def test_a_bad_memory_file(tmp_path, text, message):
    (tmp_path / "memory.txt").write_text(text)
    with pytest.raises(OreboundError, match=message):
        SampleTable().merge_file(tmp_path / "memory.txt")


def test_the_tables_master_maps_and_si_factor_matters():
    def lessons(settings):
        return [teach(GOLEM, random_map(seed), SampleTable(), settings, seed) for seed in range(3)]

    usual = lessons(Settings())
    assert all(each.mastered and each.success >= 0.9 for each in usual)
    assert usual != lessons(Settings(si_factor=1))


@pytest.mark.parametrize("keep_current", [False, True])
def test_current_can_span_all_attempts_at_a_map(keep_current):
    previous = SampleTable()
    learner = TableLearner(previous, LastMap(), Settings(keep_current=keep_current))
    play(GOLEM.changed({"golem.map": str(random_map(0))}), learner.program, range(1))
    state, [sample, *_] = next(iter(previous.samples.items()))
    known = previous.table.value(state, sample.action)
    assert learner.value(ValueTable(), state, sample.action) == (0 if keep_current else known)
    assert learner.value(learner._current, state, sample.action) == pytest.approx(known, abs=0.01)
    learner.begin_map()
    assert learner.value(ValueTable(), state, sample.action) == known != 0


def test_qtable_moves_on_from_map_to_map_and_starts_from_a_memory_file(tmp_path, capsys):
    command = ["golem", "--recipe", "qtable", "--threads", "1"]
    train_command.main([*command, "--steps", "5000", "--out", str(tmp_path / "a")])
    assert "Reached 90% success on" in capsys.readouterr().err
    first = tmp_path / "a" / "memory.txt"
    assert first.read_text() == load_agent(tmp_path / "a").networks["previous"].text()
    train_command.main(
        [*command, "--steps", "10", "--out", str(tmp_path / "b"), "--memory", str(first)]
    )
    assert len((tmp_path / "b" / "memory.txt").read_text()) >= len(first.read_text())


def test_qtable_is_scored_on_the_map_that_it_learned(tmp_path, capsys):
    write_map(random_map(0), tmp_path / "map.txt")
    run, change = str(tmp_path / "run"), f"golem.map={tmp_path / 'map.txt'}"
    train_command.main(
        ["golem", "--recipe", "qtable", "--steps", "3000", "--out", run, "--set", change]
    )
    capsys.readouterr()
    evaluate_command.main(["--agent", run, "--episodes", "20", "--json"])
    assert json.loads(capsys.readouterr().out)["success_rate"] >= 0.9


def test_the_default_recipe_learns_to_swing_at_a_stench_and_walk_on(tmp_path):
    small = ["--channels", "16", "--layers", "3", "--worlds", "16", "--dagger.replays", "6"]
    train_command.main(["golem", "--steps", "6000", "--out", str(tmp_path), *small])
    trained = load_agent(tmp_path)
    untrained = Agent("golem", "dagger", trained.settings, Origin())
    no_pits = EvaluationConfig(load_task("golem", {"golem.pits": 0}), 20)
    before, after = (evaluate(each, no_pits)["success_rate"] for each in (untrained, trained))
    assert after >= 0.8 and after > before + 0.3


def test_the_shipped_agent_seldom_dies_needlessly():
    episodes = play(GOLEM, load_agent(PRETRAINED / "golem").program(), range(150))
    fair = [each.won for each in episodes if not needs_guess(random_map(each.seed))]
    assert len(fair) > 100 and sum(fair) >= 0.97 * len(fair)
