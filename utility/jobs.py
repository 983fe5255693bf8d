"""Training and evaluation as a person sees them: with progress, and a score at the end."""

import logging
import math
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from tqdm import tqdm

from orebound.agents import Agent, load_agent
from orebound.agents.agent import PRETRAINED
from orebound.agents.algorithms.cluster import join_cluster
from orebound.agents.evaluation.external import ExternalAgent
from orebound.agents.evaluation.scoring import EvaluationConfig, OutOfTime, evaluate
from orebound.agents.training.loop import Session, Status, Training, train
from orebound.agents.training.replacement import in_use
from orebound.agents.training.runs import RunConfig, RunFolder
from orebound.backend import TRAITS
from orebound.errors import OreboundError
from orebound.tasks.task import Task
from orebound.wrappers.processes import allowed_cores, usable_processes

type Progress = Callable[[float], None]
TRAIN = Path("train")
# The evaluation that closes a run on the simulator: its ticks next to the run's, its part of the
# time limit, and the bounds on its episodes.
CLOSING_TICKS, CLOSING_TIME, CLOSING_EPISODES = 0.25, 0.1, (4, 100)
TEACHERS = {
    True: "trained by teachers with ground truth",
    False: "trained without teachers that have ground truth",
    None: "not known whether teachers with ground truth trained it",
}


def default_folder(task: Task) -> Path:
    return TRAIN if task.kind == "diamond" else TRAIN / task.kind


def use_threads(threads: int | None) -> None:
    """The simulator, and the count of processes, follow torch."""
    torch.set_num_threads(allowed_cores(threads))


def _processes(backend: str) -> int:
    """A real game is a process of its own, and a GPU cannot be shared by forking."""
    alone = not TRAITS[backend].is_quick or torch.cuda.is_available() or join_cluster().size > 1
    return 1 if alone else usable_processes(torch.get_num_threads())


def trained_or_shipped(task: Task, folder: Path | None = None) -> Agent:
    """The agent in `folder`, by default where `orebound train` puts it, or else the shipped one."""
    folder = folder or default_folder(task)
    if run := in_use(RunFolder(folder)):
        _say(f"Using the agent in {run.path}")
        return load_agent(run.path)
    shipped = PRETRAINED / task.kind
    if not shipped.exists():
        raise OreboundError(f"{folder} holds no agent, and none is shipped for {task.kind}")
    _say(f"No agent in {folder}: using the shipped agent")
    return load_agent(shipped)


def run_training(
    config: RunConfig, folder: Path, session: Session, progress: Progress | None = None
) -> None:
    """However this ends, its last words say which agent is in use."""
    closes, started = TRAITS[config.backend].is_quick, time.monotonic()
    seconds = session.seconds * (1 - CLOSING_TIME if closes else 1)
    own = replace(session, seconds=seconds, processes=_processes(config.backend))
    try:
        training = _train_with_bar(config, folder, own, progress)
        _print(_describe_training(training))
        spent = time.monotonic() - started
        score = _closing_score(training, spent, session.seconds - spent) if closes else None
        _print(score or "Not scored: `orebound evaluate` does that")
    finally:
        _say(_describe_use(RunFolder(folder)))


def _train_with_bar(
    config: RunConfig, folder: Path, session: Session, progress: Progress | None
) -> Training:
    with _bar(config.steps, unit=" ticks", unit_scale=True) as bar:

        def show(status: Status) -> None:
            bar.set_description(status.stage, refresh=False)
            if status.recent:
                mean = sum(each.reward for each in status.recent) / len(status.recent)
                bar.set_postfix_str(f"training return {mean:.1f}", refresh=False)
            bar.update(status.samples - bar.n)
            if progress:
                progress(status.fraction)

        log, handler = logging.getLogger("orebound"), _AboveTheBar()
        log.setLevel(logging.INFO)
        log.addHandler(handler)
        try:
            return train(config, folder, replace(session, on_round=show))
        finally:
            log.removeHandler(handler)


def _describe_training(training: Training) -> str:
    config, origin = training.config, training.agent.origin
    state = "Finished" if origin.finished else "Stopped by the time limit (run again to resume)"
    return (
        f"{state}: {training.samples:,} of {config.steps:,} ticks. This run is in {training.path}\n"
        f"Recipe {config.recipe}, backend {config.backend}, "
        f"demonstrations: {_sources(origin.demonstrations)}"
    )


def _sources(demonstrations: dict[str, int]) -> str:
    return ", ".join(f"{runs} {source}" for source, runs in demonstrations.items()) or "none"


def _closing_score(training: Training, spent: float, left: float) -> str | None:
    """Nothing is learned or chosen by these episodes, so they are no part of the budget."""
    spent, left = join_cluster().from_leader((spent, left))
    if left <= 0 or not training.samples:
        return None
    fewest, most = CLOSING_EPISODES
    ticks = training.samples * min(CLOSING_TICKS, left / spent)
    lengths = [each.ticks for each in training.recent]  # the first to end are the short ones
    longest = max(1, *lengths) if len(lengths) >= 10 else training.task.max_ticks
    episodes = min(most, max(fewest, int(ticks / longest)))
    try:
        result = run_evaluation(
            training.agent, EvaluationConfig(training.task, episodes), seconds=left
        )
    except OutOfTime:
        return None
    return f"This run's agent, in episodes outside the budget:\n{describe_evaluation(result)}"


def _describe_use(home: RunFolder) -> str:
    try:
        if not (run := in_use(home)):
            return f"{home.path} holds no agent"
        state = "finished" if run.is_finished else "unfinished"
        return f"In use: the {state} agent of {run.ticks:,} ticks in {run.path}"
    except OreboundError as error:
        return f"No agent is in use: {error}"


def require_fit(agent: Agent, task: Task) -> None:
    if agent.task.kind != task.kind:
        raise OreboundError(f"the agent plays {agent.task.kind}, not {task.kind}")
    if key := _unfamiliar(agent, task):
        raise OreboundError(f"the agent was trained with other {key} than {task.name} has")


def returns_of(agent: Agent, evaluation: EvaluationConfig) -> list[float]:
    """Without a word or a bar, for one of many."""
    return evaluate(agent, evaluation, processes=_processes(evaluation.backend))["returns"]


def run_evaluation(
    agent: Agent,
    evaluation: EvaluationConfig,
    progress: Progress | None = None,
    seconds: float = math.inf,
) -> dict[str, Any]:
    require_fit(agent, evaluation.task)
    if not agent.origin.finished:
        _say(
            f"Its training is unfinished: {agent.origin.samples:,} of {agent.origin.budget:,} ticks"
        )
    with _bar(evaluation.episodes, unit=" episodes") as bar:

        def show(share: float) -> None:
            bar.update(round(share * evaluation.episodes) - bar.n)
            if progress:
                progress(share)

        # Someone else's agent is made once, and may count on seeing every episode.
        processes = 1 if isinstance(agent, ExternalAgent) else _processes(evaluation.backend)
        return evaluate(agent, evaluation, show, seconds, processes)


def describe_evaluation(result: dict[str, Any]) -> str:
    game = "minerl"
    if result["rules_version"]:
        game = f"sim (rules version {result['rules_version']}; not a leaderboard score)"
    heading = f"{result['task']}, recipe {result['recipe']}, backend {game}"
    if not result["standard_rules"] and "arena" not in result:
        heading += ", non-standard rules"
    if result["world"]:
        heading += f", in {result['world']}"
    if result["textures"]:
        heading += f", drawn with {result['textures']}"
    return f"{heading}\n{_describe_score(result)}"


def _describe_score(summary: dict[str, Any]) -> str:
    error = f" +/- {summary['stderr']:.2f}" if summary["episodes"] > 1 else ""
    lines = [
        f"Mean return {summary['mean_return']:.2f}{error} "
        f"over {summary['episodes']} unseen episode(s); {TEACHERS[summary['teachers']]}"
    ]
    if summary["training"] and (demonstrations := summary["training"]["demonstrations"]):
        lines[0] += f"; demonstrations: {_sources(demonstrations)}"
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


def _print(message: str) -> None:
    if join_cluster().leads:
        print(message, flush=True)


def _say(message: str) -> None:
    if join_cluster().leads:
        tqdm.write(message, file=sys.stderr)


class _AboveTheBar(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        _say(record.getMessage())
