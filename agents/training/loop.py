"""Runs a recipe's stages within a budget of ticks and of time."""

import logging
import math
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import asdict, dataclass, replace
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch

from orebound.agents.agent import PRETRAINED, Agent, Origin, load_agent
from orebound.agents.algorithms.cluster import Cluster, forked_cluster, join_cluster
from orebound.agents.algorithms.policies import Learner
from orebound.agents.evaluation.scoring import had_teachers
from orebound.agents.migrations import upgraded_checkpoint
from orebound.agents.recipes import find_recipe
from orebound.agents.recipes.recipe import TICKS_PER_RECORDING, Stage
from orebound.agents.settings import validated
from orebound.agents.storage import reading
from orebound.agents.training import replacement
from orebound.agents.training.demonstrations import affordable_recordings, read_or_record
from orebound.agents.training.logger import Logger
from orebound.agents.training.runs import (
    CHECKPOINT,
    DEMONSTRATIONS,
    SNAPSHOTS,
    RunConfig,
    RunFolder,
)
from orebound.agents.worlds import open_worlds, require_backend, rules_version, warm_up
from orebound.backend import Backend, Ending
from orebound.data_processing.run import Run
from orebound.errors import OreboundError
from orebound.tasks.files import label_of, load_task
from orebound.tasks.task import Task
from orebound.wrappers.budget import Budget, portion
from orebound.wrappers.disturbances.settings import Mixture
from orebound.wrappers.options import Option
from orebound.wrappers.player import EpisodeResult
from orebound.wrappers.programs import Program
from orebound.wrappers.runner import Runner
from orebound.wrappers.seeds import training_seeds

CHECKPOINT_SECONDS = 20
RECENT_EPISODES = 50
SNAPSHOTS_A_RUN = 8
USABLE_TIME = 0.98  # of the time limit: the last round and the saving must fit in too
# Ticks are granted a round at a time. Between rounds the ranks meet, learn and look at the clock.
# A round, like the count of worlds, is that of all ranks together: they learn as one would.
ROUND_TICKS = {"sim": 8000, "minerl": 500}
MIN_ROUNDS = 100  # a kill forfeits what is left of a round
RANK_TICKS, RANK_EPISODES = 25_000, 3  # the least that is worth a rank of its own

log = logging.getLogger(__name__)


class Status(NamedTuple):
    stage: str
    samples: int
    fraction: float  # of the whole run
    recent: list[EpisodeResult]  # the stage's latest episodes


@dataclass(frozen=True)
class Session:
    """What may differ each time that a run is resumed."""

    data_root: Path = Path("data")
    seconds: float = math.inf  # the time limit
    restart: bool = False  # start a new run, whose finished agent replaces the folder's
    beside: bool = False  # if no run can be resumed, start one beside the folder's agent
    on_round: Callable[[Status], None] = lambda status: None  # called on the leading rank
    processes: int = 1  # that it may fork into, if it is long enough


def train(config: RunConfig, folder: Path, session: Session) -> "Training":
    """Start or resume a run. However this ends, what was learned is saved as a usable agent."""
    validated(config)
    require_backend(config.backend)
    home = RunFolder(folder)
    training = Training(join_cluster().from_leader(config), home, session)
    if not training.cluster.leads:
        training.run_stages()
        return training
    with home.locked():
        replacement.settle(home)
        training.open_folder(home)
        with (
            training.ranks() as training.cluster,
            closing(Logger(training.path)) as training.logger,
        ):
            try:
                training.run_stages()
            finally:
                training.save()
        training.folder = RunFolder(replacement.settle(home) or training.path)
    return training


class Training:
    """A run in progress. `recipes.recipe.Training` says what its stages may ask of it."""

    logger: Logger  # on the leading rank only

    def __init__(self, config: RunConfig, folder: RunFolder, session: Session) -> None:
        self._started = time.monotonic()
        self.config, self.folder, self.session = config, folder, session
        self.steps, self.seed, self.init = config.steps, config.seed, config.init
        self.backend = config.backend
        self.cluster = join_cluster()
        torch.manual_seed(config.seed)
        origin = Origin(
            config.backend, rules_version(config.backend), config.seed, self.cluster.size
        )
        recipe = find_recipe(load_task(config.task), config.recipe)
        taught = recipe.teachers(config.settings, config.backend)
        self.agent = Agent(
            config.task,
            config.recipe,
            config.settings,
            replace(origin, budget=config.steps),
            None if taught else recipe.untaught_options,
        )
        self.task, self.settings = self.agent.task, config.settings
        self.networks = self.agent.networks.to(self.cluster.device)
        self.recent: deque[EpisodeResult] = deque(maxlen=RECENT_EPISODES)
        self._spent: dict[str, int] = {}  # by stage
        self._done: list[str] = []
        self._learner_states: dict[str, Any] = {}  # by stage and learner
        self._learners: dict[str, Learner] = {}
        self._saved = -math.inf  # when the agent last was
        self._snapshot_part = -1  # the latest part of the budget to have one
        self._under_way = False  # a start that failed must not pass for an agent

    @property
    def path(self) -> Path:
        return self.folder.path

    @property
    def options(self) -> Sequence[Option]:
        return self.agent.options

    @property
    def samples(self) -> int:
        return sum(self._spent.values())

    def demonstrations(
        self,
        demonstrator: str = "craftrl",
        ticks_per_recording: int = TICKS_PER_RECORDING,
        video: bool = False,
        own_task: bool = False,
    ) -> Iterator[Run]:
        episodes = affordable_recordings(
            self.config.steps, self.session.seconds, ticks_per_recording
        )
        own_folder, processes = self.path / DEMONSTRATIONS, self.session.processes
        sources: Counter[str] = Counter()
        for run in read_or_record(
            self.session.data_root,
            own_folder,
            episodes,
            self.config.seed,
            demonstrator,
            video,
            processes,
            (self.task, self.backend) if own_task else None,
        ):
            sources[run.source] += 1
            self.agent.origin.demonstrations = dict(sources)
            yield run

    def worlds(
        self, count: int, task: Task | None = None, disturbances: Mixture | None = None
    ) -> closing[Backend]:
        count = max(1, portion(count, self.cluster.rank, self.cluster.size))
        return open_worlds(task or self.task, count, self.config.backend, disturbances)

    def play(self, backend: Backend, program: Program, **learners: Learner) -> None:
        cluster, budget, stage = self.cluster, self._budget, self._stage.name
        self._adopt(learners)
        seeds = training_seeds(self.config.seed, cluster.rank, self.samples)
        runner = Runner(backend, program, seeds)
        per_round = min(ROUND_TICKS[self.backend], math.ceil(self.steps / MIN_ROUNDS))
        self.recent.clear()
        while not any(cluster.gather([cluster.leads and self._elapsed() >= self._deadline])):
            began = time.monotonic()
            if cluster.leads:
                self._keep_snapshot()
            # No rank plays ahead of the leader's note.
            if not (granted := min(cluster.gather([budget.grant(per_round)]))):
                break
            episodes = list(runner.play(portion(granted, cluster.rank, cluster.size)))
            episodes = cluster.gather(episodes)
            self.recent.extend(each for each in episodes if each.ending != Ending.FAULTED)
            metrics = {
                f"{name}/{figure}": value
                for name, learner in learners.items()
                for figure, value in learner.learn(budget.spent / budget.limit).items()
            }
            self._under_way = True
            if cluster.leads:
                self._report(stage, episodes, metrics, granted / (time.monotonic() - began))

    def record(self, topic: str, metrics: Mapping[str, float], step: int) -> None:
        self.logger.metrics(topic, metrics, step)

    def open_folder(self, home: RunFolder) -> None:
        config, session = self.config, self.session
        if not session.restart and (run := replacement.run_to_resume(home, config, session.beside)):
            self.folder = run
            self._resume()
        else:
            if config.init:
                self._start_from(load_agent(config.init))
            self.folder = replacement.make_room(home)
            self.folder.begin(config, session.restart)
        if self.path != home.path:
            log.info("Training in %s, while the agent in %s stays in use", self.path, home.path)
        self.save()

    def ranks(self) -> AbstractContextManager[Cluster]:
        """Forks, if that is worth it. The other ranks run the stages too."""
        worth = self.steps // max(RANK_TICKS, RANK_EPISODES * self.task.max_ticks)
        size = min(self.session.processes, self.agent.recipe.most_ranks, worth)
        if size < 2:
            return nullcontext(self.cluster)

        def follow(cluster: Cluster) -> None:
            self.cluster = cluster
            self.run_stages()

        self.agent.origin.ranks = size
        warm_up(self.task, self.backend)
        return forked_cluster(size, self.networks, follow)

    def run_stages(self) -> None:
        self._spent, self._done, self._learner_states = self.cluster.from_leader(
            (self._spent, self._done, self._learner_states)
        )
        self.agent.load_state_dict(self.cluster.from_leader(self.agent.state_dict()))
        stages = self.agent.recipe.stages(self.settings)
        if self.backend == "minerl" and not (stages[0].share or self._done):
            # The grader wants a game within three minutes, and demonstrations can take far longer.
            warm_up(self.task, self.backend)
        marks = list(accumulate((stage.share for stage in stages), initial=0))
        for stage, (start, end) in zip(stages, pairwise(mark / marks[-1] for mark in marks)):
            if stage.name not in self._done:
                ticks = round(end * self.config.steps) - round(start * self.config.steps)
                self._run_stage(stage, ticks, end)
                self.cluster.share_weights(self.networks)
        self.agent.origin.finished = len(self._done) == len(stages)
        self._under_way |= bool(self.samples or self._done)

    def save(self) -> None:
        self.agent.origin.samples = self.samples
        for name, learner in self._learners.items():
            self._learner_states[name] = learner.state_dict()
        checkpoint = {
            **self.agent.state_dict(),
            "learners": self._learner_states,
            "done": self._done,
            "origin": asdict(self.agent.origin),
        }
        self.folder.save_checkpoint(checkpoint)
        if self._under_way:
            self.agent.save(self.path)
            self._saved = self._elapsed()

    def _run_stage(self, stage: Stage, ticks: int, end: float) -> None:
        """A stage that runs out of its part of the time makes way for the next, and stays to do."""
        self._stage, self._deadline = stage, end * self.session.seconds * USABLE_TIME
        self._budget = Budget(ticks, self._spent.get(stage.name, 0), self._note)
        torch.manual_seed(next(training_seeds(self.config.seed, self.cluster.rank, self.samples)))
        if self._budget.spent < ticks or (self.cluster.leads and not stage.share):
            stage.run(self)
        self._learners = {}
        if self._budget.spent >= ticks:
            self._done.append(stage.name)
            self._learner_states = {
                name: state
                for name, state in self._learner_states.items()
                if not name.startswith(f"{stage.name}/")
            }
        if self.cluster.leads:
            self.save()

    def _resume(self) -> None:
        self._spent, checkpoint = self.folder.samples(), self.folder.checkpoint()
        with reading(self.path / CHECKPOINT):
            checkpoint = upgraded_checkpoint(checkpoint, self.config.recipe)
            self.agent.load_state_dict(checkpoint)
            self._done, self._learner_states = checkpoint["done"], checkpoint["learners"]
            self.agent.origin = replace(
                Origin(**checkpoint["origin"]),
                finished=False,
                rules_version=rules_version(self.backend),
            )
        if kept := self.folder.snapshots():
            self._snapshot_part = max(kept) * SNAPSHOTS_A_RUN // self.steps
        log.info("Resuming %s at %d of %d ticks", self.path, self.samples, self.steps)

    def _start_from(self, agent: Agent) -> None:
        try:
            self.agent.load_state_dict(agent.state_dict())
        except (RuntimeError, OreboundError):
            raise OreboundError(
                f"the networks of {self.config.init}, a {agent.recipe_name} agent for "
                f"{label_of(agent.task)}, do not fit this recipe"
            ) from None
        shipped = Path(str(self.config.init)).resolve().parent == PRETRAINED.resolve()
        facts = {"teachers": had_teachers(agent), "shipped": shipped}
        self.agent.origin.init = asdict(agent.origin) | facts

    def _adopt(self, learners: dict[str, Learner]) -> None:
        self._learners = {f"{self._stage.name}/{name}": each for name, each in learners.items()}
        for name, learner in self._learners.items():
            if name in self._learner_states:
                learner.load_state_dict(self._learner_states[name])

    def _keep_snapshot(self) -> None:
        """The report scores these afterwards, so that training plays no tick outside its budget."""
        part = self.samples * SNAPSHOTS_A_RUN // self.steps
        if self._snapshot_part < part < SNAPSHOTS_A_RUN:
            self._snapshot_part, self.agent.origin.samples = part, self.samples
            (folder := self.path / SNAPSHOTS / str(self.samples)).mkdir(parents=True, exist_ok=True)
            self.agent.save(folder)

    def _note(self, spent: int) -> None:
        self._spent[self._stage.name] = spent
        if self.cluster.leads:
            self.folder.note_samples(self._spent)

    def _report(
        self, stage: str, episodes: list[EpisodeResult], metrics: dict[str, float], speed: float
    ) -> None:
        for episode in episodes:
            self.logger.episode(stage, episode, self.samples)
        metrics["ticks_per_second"] = speed
        if episodes and self.recent:
            metrics["return"] = float(np.mean([each.reward for each in self.recent]))
        self.logger.metrics(stage, metrics, self.samples)
        fraction = max(self.samples / self.config.steps, self._elapsed() / self.session.seconds)
        self.session.on_round(Status(stage, self.samples, min(fraction, 1), list(self.recent)))
        if self._elapsed() - self._saved > CHECKPOINT_SECONDS:
            self.save()

    def _elapsed(self) -> float:
        return time.monotonic() - self._started
