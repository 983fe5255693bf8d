import base64
import re
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from orebound.agents import load_agent
from orebound.agents.evaluation import intervals
from orebound.agents.evaluation.scoring import EvaluationConfig
from orebound.agents.training.logger import Logger
from orebound.agents.training.runs import RunFolder
from orebound.backend import Ending
from orebound.utility.report import charts, records
from orebound.utility.report.page import build_page
from orebound.wrappers.player import EpisodeResult


def log_training(folder, episodes=30):
    with closing(Logger(folder)) as logger:
        for n in range(episodes):
            measures = {"kills": n} if n else {}
            logger.episode(
                "chop", EpisodeResult(n, n, 9, Ending.TRUNCATED, False, {}, measures), 100 * n
            )
            logger.metrics("chop", {"entropy": 1 / (n + 1)}, 100 * n)


def test_runs_are_grouped_on_one_self_contained_page(untrained):
    folders = [untrained("a"), untrained("b & $c$", seed=1), untrained("longer", budget=5)]
    for folder in folders[:2]:
        log_training(folder)
    page = build_page(
        folders,
        lambda agent: EvaluationConfig(agent.task.changed({"endings.ticks": 200}), 2),
        Path(),
    )
    first, second = page.split("<h2")[1:]
    assert "b &amp; $c$" in first
    assert "longer" in second
    assert "0% (0% to 66%)" in second  # Wilson's interval for 0 of 2
    assert all(
        link.startswith(("#", "data:")) for link in re.findall(r'(?:src|href)="(.*?)"', page)
    )
    drawn = "".join(
        base64.b64decode(each).decode() for each in re.findall(r"base64,(.*?)\"", first)
    )
    assert all(words in drawn for words in ("return", "kills", "entropy", "mean, 95% interval"))
    assert "Options along an episode" in first


def test_the_agent_is_scored_alone_along_its_run_and_the_teacher_is_marked(orebound):
    orebound("train golem --steps 800 --set endings.steps=10 --out run --threads 1")
    snapshots = RunFolder(Path("run")).snapshots()
    assert len(snapshots) == 8 and min(snapshots) == 0
    first, last = (load_agent(snapshots[end(snapshots)]) for end in (min, max))
    assert last.origin.samples == max(snapshots) < 800
    assert any(not each.equal(last.weights()[key]) for key, each in first.weights().items())
    orebound("report run --episodes 2 --threads 1")
    page = Path("report.html").read_text()
    assert "The agent alone" in page and "A teacher made some" in page
    [share] = next(
        [curve.values for name, curve in stage.items() if name.endswith("teacher_share")]
        for stage in records.learner_curves(Path("run")).values()
    )
    assert share[0] > 0.5 and share[-1] == 0


def test_a_folder_without_an_agent_is_named(orebound):
    with pytest.raises(SystemExit, match="nowhere holds no agent"):
        orebound("report nowhere")


def test_a_row_torn_by_a_kill_is_left_out(tmp_path):
    log_training(tmp_path, 3)
    with (tmp_path / "episodes.csv").open("a") as file:
        file.write("chop,300,3,")
    log_training(tmp_path, 3)
    assert set(records.episode_curves(tmp_path)["chop"]["return"].values) == {0, 1, 2}


def test_smoothing_keeps_a_quartic_and_removes_noise():
    x = np.linspace(-1, 1, 501)
    assert charts.smoothed(records.Curve(x, x**4)).values == pytest.approx(x**4, abs=1e-5)
    noisy = x**4 + np.random.default_rng(0).normal(0, 1, len(x))
    assert np.std(charts.smoothed(records.Curve(x, noisy)).values - x**4) < 0.25


def test_intervals_on_known_values():
    assert intervals.wilson(0.5, 100) == pytest.approx((0.5, 0.4038, 0.5962), abs=1e-4)
    assert intervals.student([1, 2, 3]) == pytest.approx((2, -0.484, 4.484), abs=1e-3)
    values = np.random.default_rng(0).normal(0, 1, 200)
    assert intervals.bootstrap(values) == pytest.approx(intervals.student(values), abs=0.02)
