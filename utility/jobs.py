"""Training and evaluation as a person sees them: with progress, and a score at the end."""

import logging
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from tqdm import tqdm

from orebound.agents import Agent, load_agent
from orebound.agents.agent import PRETRAINED
from orebound.agents.algorithms.cluster import join_cluster
from orebound.agents.evaluation.scoring import Trial, evaluate, summarise
from orebound.agents.recipes import game_of
from orebound.agents.training.loop import Session, Status, train
from orebound.agents.training.runs import Plan, RunFolder
from orebound.backend import Ending
from orebound.errors import OreboundError
from orebound.task import Task

Progress = Callable[[float], None]
TRAIN = Path("train")


def default_folder(task: Task) -> Path:
    return TRAIN if game_of(task) == "diamond" else TRAIN / game_of(task)


def use_threads(threads: int | None) -> None:
    """The simulator follows torch."""
    if threads is not None:
        if threads < 1:
            raise OreboundError(f"threads must be above 0, not {threads}")
        torch.set_num_threads(threads)


def trained_or_shipped(task: Task, folder: Path | None = None) -> Agent:
    """The agent in `folder`, by default where `orebound train` puts it, or else the shipped one."""
    folder = folder or default_folder(task)
    if RunFolder(folder).has_agent:
        _say(f"Using the agent in {folder}")
        return load_agent(folder)
    shipped = PRETRAINED / game_of(task)
    if not shipped.exists():
        raise OreboundError(f"{folder} holds no agent, and none is shipped for {game_of(task)}")
    _say(f"No agent in {folder}: using the shipped agent")
    return load_agent(shipped)


def run_training(
    plan: Plan, folder: Path, session: Session, progress: Progress | None = None
) -> None:
    with _bar(plan.steps, unit=" ticks", unit_scale=True) as bar:

        def show(status: Status) -> None:
            bar.set_description(status.stage, refresh=False)
            if status.recent:
                mean = sum(each.reward for each in status.recent) / len(status.recent)
                bar.set_postfix_str(f"return {mean:.1f}", refresh=False)
            bar.update(status.samples - bar.n)
            if progress:
                progress(status.fraction)

        log, handler = logging.getLogger("orebound"), _AboveTheBar()
        log.setLevel(logging.INFO)
        log.addHandler(handler)
        try:
            training = train(plan, folder, replace(session, on_round=show))
        finally:
            log.removeHandler(handler)
    if not training.cluster.leads:
        return
    origin = training.agent.origin
    state = "Finished" if origin.finished else "Stopped by the time limit (run again to resume)"
    sources = ", ".join(f"{runs} {source}" for source, runs in origin.demonstrations.items())
    print(f"{state}: {origin.samples:,} of {plan.steps:,} ticks. The agent is in {folder}")
    print(f"Recipe {plan.recipe}, backend {plan.backend}, demonstrations: {sources or 'none'}")
    if training.recent:
        cut_short = training.recent[0].ending == Ending.RUNNING
        kind = "unfinished training" if cut_short else "latest training"
        print(describe_score(summarise(training.recent), kind))


def require_fit(agent: Agent, task: Task) -> None:
    if game_of(agent.task) != game_of(task):
        raise OreboundError(f"the agent plays {game_of(agent.task)}, not {game_of(task)}")
    if agent.task.arena and (key := _unfamiliar(agent, task)):
        raise OreboundError(f"the agent was trained with other {key} than {task.name} has")


def run_evaluation(agent: Agent, trial: Trial, progress: Progress | None = None) -> dict[str, Any]:
    require_fit(agent, trial.task)
    if not agent.origin.finished:
        _say(
            f"Its training is unfinished: {agent.origin.samples:,} of {agent.origin.budget:,} ticks"
        )
    with _bar(trial.episodes, unit=" episodes") as bar:

        def show(share: float) -> None:
            bar.update(round(share * trial.episodes) - bar.n)
            if progress:
                progress(share)

        return evaluate(agent, trial, show)


def describe_evaluation(result: dict[str, Any]) -> str:
    game = "minerl"
    if result["backend"] == "sim":
        game = f"sim (rules version {result['rules_version']}; not a leaderboard score)"
    heading = f"{result['task']}, recipe {result['recipe']}, backend {game}"
    if not result["standard_rules"] and "arena" not in result:
        heading += ", non-standard rules"
    if result["world"]:
        heading += f", in {result['world']}"
    return f"{heading}\n{describe_score(result, 'unseen')}"


def describe_score(summary: dict[str, Any], kind: str) -> str:
    error = f" +/- {summary['stderr']:.2f}" if summary["episodes"] > 1 else ""
    lines = [
        f"Mean return {summary['mean_return']:.2f}{error} "
        f"over {summary['episodes']} {kind} episode(s)"
    ]
    if summary["crashed"]:
        lines.append(f"The game crashed in {summary['crashed']} more, which are not scored")
    lines += [f"  {item:<16}{rate:7.1%}" for item, rate in summary["milestones"].items()]
    if "success_rate" in summary:
        lines.append(f"  {'success':<16}{summary['success_rate']:7.1%}")
    lines += [f"  {name:<16}{mean:7.2f}" for name, mean in summary["measures"].items()]
    return "\n".join(lines)


def _unfamiliar(agent: Agent, task: Task) -> str | None:
    """What of this arena the agent's networks do not fit."""
    own, other = (agent.recipe.interface(each) for each in (agent.task, task))
    return next((key for key in own if own[key] != other[key]), None)


def _bar(total: int, **style: Any) -> tqdm:
    interval = 0.5 if sys.stderr.isatty() else 10  # spares a log file
    return tqdm(total=total, mininterval=interval, disable=not join_cluster().leads, **style)


def _say(message: str) -> None:
    if join_cluster().leads:
        tqdm.write(message, file=sys.stderr)


class _AboveTheBar(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        _say(record.getMessage())
