"""`orebound train`: train an agent, or resume a run.

The flags depend on the recipe, and their defaults on the run being resumed, so the arguments are
read twice: once to learn these, and then in full.
"""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any

import tyro

from orebound.agents import allow_recipe
from orebound.agents.recipes import recipe_names
from orebound.agents.settings import Positive, validated
from orebound.agents.training.loop import Session
from orebound.agents.training.replacement import unfinished_runs
from orebound.agents.training.runs import RunConfig, RunFolder
from orebound.agents.training.starting import with_start
from orebound.errors import OreboundError
from orebound.sim.render.packs import pack_changes
from orebound.tasks.content import read_changes
from orebound.tasks.files import label_of, load_task, names_a_task, reference_of
from orebound.utility import jobs
from orebound.utility.variables import DEFAULT_STEPS, read_variables


@dataclass
class Train[S]:
    """Train an agent, or resume the unfinished run in --out with the settings that it had."""

    task: tyro.conf.Positional[str]
    """diamond, treechop, zombies, golem, diving, the id of a MineRL env, or a task file."""
    recipe: str
    """How to train: one of the task's recipes, or your own as module:NAME."""
    steps: int
    """The sample budget, in ticks."""
    out: Path
    """The run's folder."""
    minutes: Positive
    """The time limit. Each stage gets its share of it."""
    seed: int
    """Picks the first weights and the training worlds."""
    init: Path | None
    """Start from the agent in this folder. On the minerl backend, by default the shipped one."""
    backend: str
    """sim or minerl."""
    data: Path
    """Demonstrations in MineRL's format. If there are none, scripted ones are recorded."""
    settings: Annotated[S, tyro.conf.arg(name="")]
    set: tyro.conf.UseAppendAction[list[str]] = field(default_factory=list)
    """Change a key of the task file, as in --set rewards.kill=100. May be repeated."""
    textures: Path | None = None
    """Draw with this resource pack or game jar of Minecraft 1.11: a folder or a zip."""
    threads: int | None = None
    """How many cores to use. By default all."""
    from_scratch: tyro.conf.FlagCreatePairsOff[bool] = False
    """On the minerl backend, do not start from the shipped agent."""
    restart: tyro.conf.FlagCreatePairsOff[bool] = False
    """Start anew. The agent in --out moves to --out/previous once this run finishes."""


@dataclass
class Choice:
    """The flags that the others depend on, and those whose paths may read like a task."""

    recipe: str | None = None
    out: Path | None = None
    init: str | None = None
    data: str | None = None
    textures: str | None = None
    restart: tyro.conf.FlagCreatePairsOff[bool] = False


@dataclass
class NoSettings:
    pass


def main(arguments: list[str]) -> None:
    defaults, task, resumes = _defaults(arguments)
    about = None
    if {"-h", "--help"} & {*arguments} and not any(a.startswith("--recipe") for a in arguments):
        # A recipe's dozens of settings would bury the flags that every run needs.
        defaults, names = replace(defaults, settings=NoSettings()), recipe_names(load_task(task))
        about = (
            f"{Train.__doc__}\n\nThis task's recipes: {', '.join(names)}. "
            "With --recipe NAME, this help also lists that recipe's settings."
        )
    schema: Any = Train[type(defaults.settings)]  # type: ignore[misc]
    flags = tyro.cli(
        schema, default=defaults, prog="orebound train", description=about, args=arguments
    )
    validated(flags)
    if (limit := read_variables().max_steps) and flags.steps > limit:
        raise OreboundError(f"{flags.steps} steps are more than MINERL_TRAINING_MAX_STEPS, {limit}")
    jobs.use_threads(flags.threads)
    changes = read_changes(flags.set) | pack_changes(flags.textures)
    config = RunConfig(
        reference_of(load_task(task if flags.task == defaults.task else flags.task, changes)),
        flags.recipe,
        flags.settings,
        flags.steps,
        flags.seed,
        flags.backend,
        str(flags.init.expanduser().resolve()) if flags.init else None,
    )
    if flags.from_scratch and flags.init:
        raise OreboundError(f"--from-scratch, but the run starts from {flags.init}")
    if not resumes:
        config = with_start(config, flags.from_scratch or read_variables().from_scratch)
    jobs.run_training(config, flags.out, Session(flags.data, 60 * flags.minutes, flags.restart))


def _defaults(arguments: list[str]) -> tuple[Train[Any], Any, bool]:
    """The flags' defaults, the task that was named or is being resumed, and whether one is."""
    known, rest = tyro.cli(
        Choice, prog="orebound train", args=arguments, return_unknown_args=True, add_help=False
    )
    allow_recipe(known.recipe)
    named = next((word for word in rest if names_a_task(word)), None)
    task = load_task(named or "diamond")
    out = known.out or jobs.default_folder(task)
    variables = read_variables()
    runs = [] if known.restart else unfinished_runs(RunFolder(out))
    config = stored = next((run.config() for run in runs if run.has_agent), None)
    if (
        config is None
        or known.recipe not in (None, config.recipe)
        or (named and task.kind != load_task(config.task).kind)
    ):
        config = RunConfig.default(task, variables.max_steps or DEFAULT_STEPS, known.recipe)
    defaults = Train(
        task=named or label_of(load_task(config.task)),
        recipe=config.recipe,
        steps=config.steps,
        seed=config.seed,
        out=out,
        init=Path(config.init) if config.init else None,
        backend=os.environ.get("OREBOUND_BACKEND") or config.backend,
        data=variables.data_root,
        minutes=variables.timeout_minutes,
        settings=config.settings,
    )
    return defaults, named or config.task, config is stored
