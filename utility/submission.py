"""What train.py and test.py do: all that they need is in the MINERL_* variables."""

from contextlib import suppress

from orebound.agents.algorithms.cluster import join_cluster
from orebound.agents.evaluation.scoring import EvaluationConfig
from orebound.agents.training.loop import Session
from orebound.agents.training.replacement import unfinished_runs
from orebound.agents.training.runs import RunConfig, RunFolder
from orebound.agents.training.starting import with_start
from orebound.backend import backend_name
from orebound.errors import OreboundError
from orebound.tasks.files import load_task
from orebound.utility import jobs
from orebound.utility.jobs import TRAIN, Progress
from orebound.utility.variables import DEFAULT_STEPS, read_variables

_SET_BY_VARIABLES = ("task", "steps", "backend")


def train(progress: Progress | None = None) -> None:
    """Resume a run in train/ that the variables still fit, or else start one beside its agent."""
    variables = read_variables()
    jobs.use_threads(None)
    config = RunConfig.default(load_task(variables.env), variables.max_steps or DEFAULT_STEPS)
    for run in unfinished_runs(RunFolder(TRAIN)):
        with suppress(OreboundError):  # training says why it does not resume a damaged run
            earlier = run.config()
            fits = all(getattr(earlier, key) == getattr(config, key) for key in _SET_BY_VARIABLES)
            if fits and not (earlier.init and variables.from_scratch):
                config = earlier
                break
    else:
        config = with_start(config, variables.from_scratch)
    session = Session(variables.data_root, 60 * variables.timeout_minutes, beside=True)
    jobs.run_training(config, TRAIN, session, progress)


def test(progress: Progress | None = None) -> None:
    variables = read_variables()
    jobs.use_threads(None)
    evaluation = EvaluationConfig(
        load_task(variables.env), variables.episodes, backend=backend_name(), one_game=True
    )
    result = jobs.run_evaluation(
        jobs.trained_or_shipped(evaluation.task, TRAIN), evaluation, progress
    )
    if join_cluster().leads:
        print(jobs.describe_evaluation(result))
