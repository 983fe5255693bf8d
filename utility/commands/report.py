"""`orebound report`: one HTML page about some runs."""

from dataclasses import dataclass, field
from pathlib import Path

import tyro

from orebound.utility.commands.data import data_root


@dataclass
class Report:
    """Score each run's agent, and write one page with its curves, milestones and options."""

    runs: tyro.conf.Positional[tuple[Path, ...]] = (Path("train"),)
    """The runs' folders. Those that differ only in their seed are grouped."""
    out: Path = Path("report.html")
    """The page to write."""
    episodes: int = 30
    """How many unseen worlds each agent plays."""
    curve_episodes: int = 10
    """How many of them each snapshot of a run plays, for its learning curve. 0 draws none."""
    seed: int = 0
    """Picks those worlds."""
    data: Path = field(default_factory=data_root)
    """The demonstrations of runs that recorded none of their own."""
    recipe: str | None = None
    """Allows the recipe module:NAME of your own to be imported, if it trained the agents."""
    backend: str | None = None
    """sim or minerl. By default OREBOUND_BACKEND, or else sim."""
    threads: int | None = None
    """How many cores to use. By default all."""


def main(arguments: list[str]) -> None:
    flags = tyro.cli(Report, prog="orebound report", args=arguments)

    from orebound.agents import allow_recipe
    from orebound.agents.evaluation.scoring import EvaluationConfig
    from orebound.agents.storage import write_atomically
    from orebound.backend import backend_name
    from orebound.errors import OreboundError
    from orebound.utility import jobs
    from orebound.utility.report.page import build_page

    if flags.out.is_dir():
        raise OreboundError(f"--out must name a file, and {flags.out} is a folder")
    if flags.curve_episodes < 0:
        raise OreboundError(f"--curve-episodes must be 0 or more, not {flags.curve_episodes}")
    flags.out.parent.mkdir(parents=True, exist_ok=True)
    allow_recipe(flags.recipe)
    jobs.use_threads(flags.threads)
    backend = backend_name(flags.backend)
    folders = {run.expanduser().resolve(): run.expanduser() for run in flags.runs}  # each once
    page = build_page(
        list(folders.values()),
        lambda agent: EvaluationConfig(agent.task, flags.episodes, flags.seed, backend),
        flags.data,
        min(flags.curve_episodes, flags.episodes),
    )
    write_atomically(flags.out, page.encode())
    print(f"Wrote {flags.out}")
