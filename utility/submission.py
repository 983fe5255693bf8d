"""What train.py and test.py do: all that they need is in the MINERL_* variables."""

from orebound.agents.algorithms.cluster import join_cluster
from orebound.agents.evaluation.scoring import Trial
from orebound.agents.recipes import find_task
from orebound.agents.training.loop import Session
from orebound.agents.training.runs import Plan, RunFolder
from orebound.backend import backend_name
from orebound.utility import jobs
from orebound.utility.jobs import TRAIN, Progress
from orebound.utility.variables import DEFAULT_STEPS, read_variables

_SET_BY_VARIABLES = ("task", "steps", "backend")


def train(progress: Progress | None = None) -> None:
    """Resume the unfinished run in train/ if the variables still fit it, or else start anew."""
    variables = read_variables()
    folder = RunFolder(TRAIN)
    plan = Plan.default(find_task(variables.env), variables.max_steps or DEFAULT_STEPS)
    earlier = None if folder.is_finished else folder.plan()
    if earlier and all(getattr(earlier, name) == getattr(plan, name) for name in _SET_BY_VARIABLES):
        plan = earlier
    session = Session(
        variables.data_root, 60 * variables.timeout_minutes, restart=plan is not earlier
    )
    jobs.run_training(plan, TRAIN, session, progress)


def test(progress: Progress | None = None) -> None:
    variables = read_variables()
    trial = Trial(find_task(variables.env), variables.episodes, backend=backend_name())
    result = jobs.run_evaluation(jobs.trained_or_shipped(trial.task, TRAIN), trial, progress)
    if join_cluster().leads:
        print(jobs.describe_evaluation(result))
