"""train.py and test.py beside an existing agent, and within the grader's limits."""

import os
import shutil
import subprocess
from itertools import count, repeat
from pathlib import Path

import pytest
from toy import ToyBackend

from orebound.agents import load_agent, worlds
from orebound.agents.training import loop
from orebound.errors import OreboundError
from orebound.tasks.files import load_task
from orebound.utility import cli, jobs, submission

TRAIN = Path("train")


@pytest.fixture(autouse=True)
def opened(tmp_path, monkeypatch):
    backends = []

    def open_toy(task, count, name, threads):
        backends.append(ToyBackend(count, max_ticks=5))
        return backends[-1]

    monkeypatch.chdir(tmp_path)
    for name in [each for each in os.environ if each.startswith(("MINERL_", "OREBOUND_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("MINERL_GYM_ENV", "MineRLTreechop-v0")
    monkeypatch.setattr(worlds, "open_backend", open_toy)
    monkeypatch.setattr(worlds, "import_minerl", lambda: None)
    monkeypatch.setattr(loop, "MIN_ROUNDS", 4)
    return backends


@pytest.fixture
def train_py(monkeypatch):
    def run(steps, progress=None):
        monkeypatch.setenv("MINERL_TRAINING_MAX_STEPS", str(steps))
        submission.train(progress)

    return run


@pytest.fixture(params=["whole run", "clone"])
def existing(request, train_py, capsys):
    """An agent of 20 ticks in train/, and its files' content."""
    train_py(20)
    if request.param == "clone":
        for each in set(TRAIN.iterdir()) - set(TRAIN.glob("agent.*")):
            shutil.rmtree(each) if each.is_dir() else each.unlink()
    capsys.readouterr()
    return agent_files(TRAIN)


def agent_files(folder):
    return {each.name: each.read_bytes() for each in Path(folder).glob("agent.*")}


def ticks_in_use():
    return jobs.trained_or_shipped(load_task("treechop"), TRAIN).origin.samples


def ctrl_c(share):
    if share >= 0.5:
        raise KeyboardInterrupt


def no_game(*_):
    raise OreboundError("no game")


def test_a_shorter_run_is_kept_but_not_used(existing, train_py, capsys):
    train_py(19)
    said = capsys.readouterr()
    assert agent_files(TRAIN) == existing
    assert load_agent("train/previous/1").origin.samples == 19
    assert "This run is in train/previous/1" in said.out
    assert said.err.endswith("In use: the finished agent of 20 ticks in train\n")


@pytest.mark.parametrize("steps", [20, 21])
def test_a_finished_run_of_as_many_ticks_takes_over(existing, train_py, steps):
    train_py(steps)
    assert agent_files("train/previous/1") == existing
    assert ticks_in_use() == steps
    assert (TRAIN / "checkpoint.pt").exists() and not (TRAIN / "candidate").exists()


def test_an_interrupted_run_displaces_nothing_and_resumes(existing, train_py, opened, capsys):
    opened.clear()
    with pytest.raises(KeyboardInterrupt):
        train_py(80, ctrl_c)
    assert "In use: the finished agent of 20 ticks" in capsys.readouterr().err
    assert (agent_files(TRAIN), ticks_in_use()) == (existing, 20)
    train_py(80)
    assert [each.ticks_played for each in opened[:2]] == [40, 40]
    assert ticks_in_use() == 80


def test_the_time_limit_displaces_nothing(existing, train_py, opened, monkeypatch, capsys):
    opened.clear()
    monkeypatch.setenv("MINERL_TRAINING_TIMEOUT_MINUTES", "1")
    monkeypatch.setattr(loop.Training, "_elapsed", lambda _: sum(b.ticks_played for b in opened))
    train_py(200)
    assert "Stopped by the time limit" in capsys.readouterr().out
    assert 20 < load_agent("train/candidate").origin.samples < 200
    assert agent_files(TRAIN) == existing


def test_a_failed_start_displaces_nothing(existing, train_py, monkeypatch):
    monkeypatch.setattr(ToyBackend, "reset", no_game)
    with pytest.raises(OreboundError, match="no game"):
        train_py(80)
    with pytest.raises(SystemExit, match="no game"):
        cli.main(["train", "treechop", "--out", "train", "--restart"])
    assert agent_files(TRAIN) == existing


def test_a_game_that_never_starts_leaves_no_agent(train_py, monkeypatch):
    monkeypatch.setattr(ToyBackend, "reset", no_game)
    with pytest.raises(OreboundError, match="no game"):
        train_py(80)
    assert not agent_files(TRAIN)


def test_a_restart_takes_over_once_it_is_finished_however_short(existing, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(loop.Training, "_report", lambda *_: ctrl_c(1))
        cli.main(["train", "treechop", "--out", "train", "--steps", "8", "--restart"])
    assert agent_files(TRAIN) == existing
    cli.main(["train", "--out", "train"])
    assert (ticks_in_use(), agent_files("train/previous/1")) == (8, existing)


def test_an_unfinished_agent_is_guarded_too_when_its_checkpoint_is_gone(train_py, capsys):
    with pytest.raises(KeyboardInterrupt):
        train_py(80, ctrl_c)
    existing = agent_files(TRAIN)
    (TRAIN / "checkpoint.pt").unlink()
    with pytest.raises(KeyboardInterrupt):
        train_py(80, ctrl_c)
    assert "Not resuming: cannot read train/checkpoint.pt" in capsys.readouterr().err
    assert agent_files(TRAIN) == existing


def test_a_kill_at_any_move_of_a_replacement_leaves_a_whole_agent(train_py, monkeypatch):
    class Kill(BaseException):
        pass

    def mortal(move):
        return lambda *paths: move(*paths) if next(moves, False) else kill()

    def kill(*_):
        raise Kill

    train_py(20)
    with monkeypatch.context() as patch:
        patch.setattr(loop.replacement, "settle", lambda home: None)
        train_py(30)
    agents = {20: agent_files(TRAIN), 30: agent_files("train/candidate")}
    TRAIN.rename("before")
    for allowed in count():
        shutil.copytree("before", TRAIN)
        home, moves = loop.RunFolder(TRAIN), repeat(True, allowed)
        with monkeypatch.context() as patch:
            patch.setattr(Path, "replace", mortal(Path.replace))
            patch.setattr(Path, "rename", mortal(Path.rename))
            try:
                loop.replacement.settle(home)
                break
            except Kill:
                pass
        used = agent_files(loop.replacement.in_use(home).path)
        assert used.items() >= agents[ticks_in_use()].items()
        loop.replacement.settle(home)
        assert [agent_files(each) for each in ("train/previous/1", TRAIN)] == list(agents.values())
        assert loop.RunFolder(TRAIN / "previous/1").samples() == {"chop": 20}
        assert home.samples() == {"chop": 30}
        shutil.rmtree(TRAIN)
    assert allowed > 12


def test_git_ignores_all_of_train_but_the_agent(train_py):
    train_py(20)
    train_py(10)
    shutil.copy(Path(__file__).parents[2] / ".gitignore", ".")
    subprocess.run(["git", "init", "--quiet"], check=True)
    listing = ["git", "ls-files", "--others", "--exclude-standard", "train"]
    assert subprocess.check_output(listing).split() == [
        b"train/agent.json",
        b"train/agent.safetensors",
    ]


def test_a_closing_evaluation_that_runs_out_of_time_gives_no_score(train_py, monkeypatch, capsys):
    clock = count(0, 20_000)  # the limit is 345,600 seconds
    monkeypatch.setattr("orebound.agents.evaluation.scoring.monotonic", lambda: next(clock))
    train_py(20)
    said = capsys.readouterr().out
    assert "Not scored" in said and "Mean return" not in said


def test_the_real_game_is_played_for_the_budget_alone_and_tested_in_one_game(
    train_py, opened, monkeypatch, capsys
):
    monkeypatch.setenv("OREBOUND_BACKEND", "minerl")
    train_py(20)
    assert "Mean return" not in capsys.readouterr().out
    submission.test()
    assert [(each.num_worlds, each.ticks_played) for each in opened] == [(5, 20), (1, 5 * 5)]


def test_under_the_manager_any_evaluation_has_one_game_and_no_journal(
    existing, opened, monkeypatch
):
    monkeypatch.setenv("MINERL_INSTANCE_MANAGER_REMOTE", "1")
    cli.main(["evaluate", "--agent", "train", "--backend", "minerl", "--episodes", "6"])
    assert (opened[-1].num_worlds, opened[-1].ticks_played) == (1, 6 * 5)
    assert not Path("logs").exists()


def test_a_real_game_starts_before_demonstrations_are_touched(train_py, opened, monkeypatch):
    monkeypatch.setenv("OREBOUND_BACKEND", "minerl")
    monkeypatch.setenv("MINERL_GYM_ENV", "MineRLObtainDiamond-v0")
    monkeypatch.setattr(loop, "read_or_record", lambda *_: ctrl_c(1))
    monkeypatch.setenv("OREBOUND_FROM_SCRATCH", "1")
    with pytest.raises(KeyboardInterrupt):
        train_py(20)
    assert [(each.num_worlds, each.calls, each.ticks_played) for each in opened] == [(1, 1, 0)]
