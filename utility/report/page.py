"""Gathers what the report shows, and fills in the template."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

import jinja2
from tqdm import tqdm

from orebound.agents import Agent, load_agent
from orebound.agents.algorithms.dagger import TEACHER_SHARE
from orebound.agents.discovery.repertoire import Repertoire
from orebound.agents.evaluation import intervals
from orebound.agents.evaluation.intervals import Interval
from orebound.agents.evaluation.scoring import EvaluationConfig
from orebound.agents.training.runs import DEMONSTRATIONS, RunFolder
from orebound.agents.worlds import open_worlds
from orebound.backend import TRAITS
from orebound.data_processing.dataset import Dataset
from orebound.data_processing.events import MADE_BY
from orebound.data_processing.segmentation import find_segments
from orebound.utility import jobs
from orebound.utility.report import charts, records
from orebound.utility.report.charts import Stretch
from orebound.utility.viewer.spectator import Spectator
from orebound.wrappers.craftrl import CRAFTED

DEMONSTRATIONS_SHOWN = 10
OPTION_GRAIN = 2  # ticks


@dataclass
class ScoredRun:
    folder: Path
    agent: Agent
    evaluation: EvaluationConfig
    result: dict[str, Any]


def build_page(
    folders: Sequence[Path],
    evaluation_for: Callable[[Agent], EvaluationConfig],
    data: Path,
    curve_episodes: int = 0,
) -> str:
    agents = {folder: load_agent(folder) for folder in folders}  # any bad folder stops us early
    groups: dict[str, list[ScoredRun]] = {}
    for folder, agent in agents.items():
        evaluation = evaluation_for(agent)
        run = ScoredRun(folder, agent, evaluation, jobs.run_evaluation(agent, evaluation))
        groups.setdefault(_all_but_the_seed(agent), []).append(run)
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    sections = [_section(runs, data, curve_episodes) for runs in groups.values()]
    return templates.get_template("page.html").render(groups=sections, teachers=jobs.TEACHERS)


def _all_but_the_seed(agent: Agent) -> str:
    sources = dict(sorted(agent.origin.demonstrations.items()))
    origin = replace(agent.origin, seed=0, demonstrations=sources)
    return repr((agent.task, agent.recipe_name, agent.settings, origin))


def _section(runs: list[ScoredRun], data: Path, curve_episodes: int) -> dict[str, Any]:
    first = runs[0]
    episodes = _by_stage(runs, records.episode_curves)
    learners = _by_stage(runs, records.learner_curves)
    played = {*episodes, *records.stage_starts(first.folder)}
    shares = {stage: _teacher_shares(named) for stage, named in learners.items()}
    stages = [
        {
            "name": stage,
            "episodes": stage in episodes
            and charts.curves(episodes[stage], True, "samples", shares.get(stage, {})),
            "taught": bool(shares.get(stage)),
            "learner": stage in learners
            and charts.curves(learners[stage], False, "samples" if stage in played else "step"),
        }
        for stage in learners | episodes
    ]
    results, networks = [run.result for run in runs], first.agent.networks.values()
    return {
        "runs": runs,
        "result": first.result,
        "settings": json.dumps(asdict(first.agent.settings), indent=2, default=str),
        "score": _score(results),
        "milestones": {item: _rate(results, item) for item in _rates(first.result)},
        "measures": _measures(results),
        "progress": _progress(runs, curve_episodes),
        "stages": stages,
        "found": [row for each in networks if isinstance(each, Repertoire) for row in each.table()],
        "options": _options(first),
        "cuts": _cuts(first, data),
    }


def _by_stage(
    runs: list[ScoredRun], read: Callable[[Path], records.Curves]
) -> dict[str, dict[str, dict[str, records.Curve]]]:
    """Curves by stage, name and run."""
    stages: dict[str, dict[str, dict[str, records.Curve]]] = {}
    for number, run in enumerate(runs, 1):
        for stage, named in read(run.folder).items():
            for name, curve in named.items():
                stages.setdefault(stage, {}).setdefault(name, {})[f"run {number}"] = curve
    return stages


def _teacher_shares(named: dict[str, dict[str, records.Curve]]) -> dict[str, records.Curve]:
    """By learner. The runs of a group share one schedule."""
    return {
        name.partition("/")[0]: next(iter(by_run.values()))
        for name, by_run in named.items()
        if name.endswith(f"/{TEACHER_SHARE}")
    }


def _progress(runs: list[ScoredRun], episodes: int) -> dict[str, Any] | None:
    """Each run's snapshots and then its agent, all on the first worlds of its evaluation."""
    scores = {}
    for number, run in enumerate(runs if episodes else (), 1):
        evaluation, end = replace(run.evaluation, episodes=episodes), run.agent.origin.samples
        # Every tick of the real game counts against the budget, and takes long.
        kept = RunFolder(run.folder).snapshots() if TRAITS[evaluation.backend].is_quick else {}
        returns = {
            samples: jobs.returns_of(load_agent(folder), evaluation)
            for samples, folder in tqdm(kept.items(), "snapshots", disable=None if kept else True)
            if samples < end
        }
        if returns:
            scores[f"run {number}"] = returns | {end: run.result["returns"][:episodes]}
    if not scores:
        return None
    starts = records.stage_starts(runs[0].folder)
    return {"episodes": episodes, "chart": charts.progress(scores, starts)}


def _score(results: list[dict[str, Any]]) -> Interval | None:
    if len(results) > 1:
        return intervals.bootstrap([each["mean_return"] for each in results])
    returns = results[0]["returns"]
    return intervals.student(returns) if len(returns) > 1 else None


def _measures(results: list[dict[str, Any]]) -> dict[str, Interval]:
    names = sorted({name for each in results for name in each["measures"]})
    return {
        name: intervals.bootstrap([each["measures"].get(name, 0) for each in results])
        for name in names
    }


def _rates(result: dict[str, Any]) -> dict[str, float]:
    success = {"success": result["success_rate"]} if "success_rate" in result else {}
    return result["milestones"] | success


def _rate(results: list[dict[str, Any]], item: str) -> Interval:
    rates = [_rates(each)[item] for each in results]
    if len(rates) > 1:
        return intervals.bootstrap(rates)
    return intervals.wilson(rates[0], results[0]["episodes"])


def _options(run: ScoredRun) -> dict[str, Any] | None:
    """The evaluation episode of median return, played again."""
    ranked = sorted(zip(run.result["returns"], run.result["seeds"]))
    seed = ranked[len(ranked) // 2][1]
    rows: dict[str, list[Stretch]] = {}
    with open_worlds(run.evaluation.task, 1, run.evaluation.backend) as game:
        spectator = Spectator(game, run.agent.program(), seed)
        while not spectator.episode:
            start = spectator.ticks
            spectator.advance(OPTION_GRAIN)
            if name := spectator.player.option:
                row = rows.setdefault(name, [])
                if row and row[-1].stop == start:  # the same option runs on
                    start = row.pop().start
                row.append(Stretch(name, start, spectator.ticks))
    if not rows:
        return None
    return {"episode": spectator.episode, "chart": charts.timeline(rows, spectator.milestones)}


def _cuts(run: ScoredRun, data: Path) -> dict[str, Any] | None:
    if not run.agent.origin.demonstrations:
        return None
    dataset = Dataset(run.folder / DEMONSTRATIONS, obtain=True)
    if dataset.is_empty and (dataset := Dataset(data, obtain=True)).is_empty:
        return None
    items = CRAFTED if run.agent.recipe_name == "craftrl" else MADE_BY
    rows = {
        f"{number}. {each.source}": [
            Stretch(event.item if event else "after the last", start, stop)
            for start, stop, event in find_segments(each, items)
        ]
        for number, each in enumerate(islice(dataset, DEMONSTRATIONS_SHOWN), 1)
    }
    return {"root": dataset.root, "chart": charts.timeline(rows, {})}
