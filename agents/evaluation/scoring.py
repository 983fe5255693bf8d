"""Scores an agent: one whole episode for each seed, so that short episodes gain no weight."""

import hashlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.torch

from orebound.agents.agent import Agent
from orebound.agents.algorithms.cluster import join_cluster
from orebound.agents.storage import read_json, reading, write_json
from orebound.agents.worlds import open_worlds, rules_version
from orebound.backend import Ending
from orebound.errors import OreboundError
from orebound.task import Task
from orebound.wrappers.player import Episode
from orebound.wrappers.runner import Runner
from orebound.wrappers.seeds import evaluation_seeds

JOURNALS = Path("logs")


@dataclass(frozen=True)
class Trial:
    task: Task
    episodes: int
    seed: int = 0
    backend: str = "sim"


def summarise(episodes: Sequence[Episode]) -> dict[str, Any]:
    """Episodes in which the game crashed are counted apart, and not scored."""
    scored = [each for each in episodes if each.ending != Ending.FAULTED]
    if not scored:
        raise OreboundError(f"the game crashed in all {len(episodes)} episode(s)")
    returns = np.array([each.reward for each in scored])
    return {
        "episodes": len(scored),
        "crashed": len(episodes) - len(scored),
        "mean_return": float(returns.mean()),
        "stderr": float(returns.std(ddof=1) / len(scored) ** 0.5) if len(scored) > 1 else 0.0,
        "milestones": {
            item: float(np.mean([each.milestones[item] for each in scored]))
            for item in scored[0].milestones
        },
        "measures": {
            name: float(np.mean([each.measures.get(name, 0) for each in scored]))
            for name in sorted({name for each in scored for name in each.measures})
        },
        "endings": Counter("won" if each.won else each.ending.name.lower() for each in scored),
        "returns": returns.tolist(),
        "seeds": [each.seed for each in scored],
    }


def evaluate(
    agent: Agent, trial: Trial, progress: Callable[[float], None] = lambda share: None
) -> dict[str, Any]:
    """The score, and all that it depends on. The ranks share out the episodes."""
    cluster = join_cluster()
    agent.networks.to(cluster.device)
    seeds = evaluation_seeds(trial.seed, trial.episodes)[cluster.rank :: cluster.size]
    journal = Journal(agent, trial, seeds)
    played = {each.seed for each in journal.episodes}
    if todo := [seed for seed in seeds if seed not in played]:
        with open_worlds(trial.task, min(agent.most_worlds, len(todo)), trial.backend) as backend:
            for episode in Runner(backend, agent.program(), todo).play():
                journal.add(episode)
                progress(len(journal.episodes) / len(seeds))
    episodes = sorted(cluster.gather(journal.episodes), key=lambda each: each.seed)
    journal.path.unlink(missing_ok=True)
    summary = summarise(episodes)
    if arena := trial.task.arena:
        summary["arena"] = arena.as_dict()
        if arena.winnable:
            summary["success_rate"] = summary["endings"]["won"] / summary["episodes"]
    return {
        "task": trial.task.label,
        "backend": trial.backend,
        "rules_version": rules_version(trial.backend),
        "standard_rules": trial.task.standard_rules,
        "world": trial.task.world and str(trial.task.world),
        "seed": trial.seed,
        "recipe": agent.recipe_name,
        "training": agent.provenance(),
        **summary,
    }


class Journal:
    """An episode of the real game takes minutes, so its result is kept until the rest are in."""

    def __init__(self, agent: Agent, trial: Trial, seeds: range) -> None:
        subject = repr((agent.settings, trial, seeds)).encode()
        digest = hashlib.sha256(subject + safetensors.torch.save(agent.weights())).hexdigest()
        self.path = JOURNALS / f"evaluation-{digest[:16]}.json"
        self.episodes: list[Episode] = []
        self._kept = trial.backend == "minerl"
        if self.path.exists():
            with reading(self.path):
                for row in read_json(self.path, "evaluation")["episodes"]:
                    self.episodes.append(Episode(**row | {"ending": Ending(row["ending"])}))

    def add(self, episode: Episode) -> None:
        self.episodes.append(episode)
        if self._kept:
            JOURNALS.mkdir(exist_ok=True)
            write_json(self.path, "evaluation", {"episodes": list(map(asdict, self.episodes))})
