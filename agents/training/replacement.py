"""Keeps a folder's agent in use until a run beside it has earned its place.

Such a run lives in `candidate/`, and whatever makes way goes to `previous/N/`. Files move in an
order that leaves a whole agent in use after a kill at any moment, and `settle` then carries on.
"""

import logging
import shutil
from itertools import count
from pathlib import Path

from orebound.agents.agent import CARD, WEIGHTS
from orebound.agents.storage import write_atomically
from orebound.agents.training.runs import CONFIG, RUN_FILES, STATE_FILES, RunConfig, RunFolder
from orebound.errors import OreboundError

log = logging.getLogger(__name__)


def candidate_of(home: RunFolder) -> RunFolder:
    return RunFolder(home.path / "candidate")


def in_use(home: RunFolder) -> RunFolder | None:
    """Where the folder's agent is. In the middle of a replacement, that is still the candidate."""
    if home.has_agent:
        return home
    return candidate_of(home) if candidate_of(home).is_finished else None


def unfinished_runs(home: RunFolder) -> list[RunFolder]:
    """The folder's own run comes first, unless a restart has superseded it."""
    runs = [run for run in (home, candidate_of(home)) if run.has(CONFIG) and not run.is_finished]
    return runs[::-1] if len(runs) > 1 and runs[1].is_restart else runs


def run_to_resume(home: RunFolder, config: RunConfig, or_start_beside: bool) -> RunFolder | None:
    """None if there is nothing to resume, and a new run may start."""
    obstacles = []
    for run in unfinished_runs(home):
        try:
            run.require_resumable(config)
            return run
        except OreboundError as obstacle:
            if run.has_agent:
                obstacles.append(str(obstacle))
    if or_start_beside:
        for each in obstacles:
            log.info("Not resuming: %s", each)
        if home.has_agent:
            log.info(f"Only a finished run of at least {home.ticks:,} ticks replaces the agent")
    elif obstacles or home.has_agent:
        held = "a finished agent" if not obstacles and home.is_finished else f"no {CONFIG}"
        reason = obstacles[0] if obstacles else f"{home.path} holds {held}"
        raise OreboundError(
            f"{reason}; pick another folder, or start anew with --restart, which keeps the old "
            "files (--init starts from an agent's weights)"
        )
    return None


def make_room(home: RunFolder) -> RunFolder:
    """An empty place for a new run, which disturbs no agent in use."""
    run = candidate_of(home) if home.has_agent else home
    if any(map(run.has, STATE_FILES)):
        log.info("The earlier run in %s is now in %s", run.path, _set_aside(home, run))
    return run


def settle(home: RunFolder) -> Path | None:
    """Put a finished candidate in use or aside, and return where its agent now is."""
    new = candidate_of(home)
    if not new.is_finished:
        return None
    if home.has_agent and not new.is_restart and new.ticks < home.ticks:
        log.info(f"The new agent has {new.ticks:,} ticks, too few to replace one of {home.ticks:,}")
        return _set_aside(home, new)
    if home.has_agent or new.has(CONFIG):  # else its files have begun to move in
        log.info("The earlier agent is now in %s", _set_aside(home, home))
    _move(RUN_FILES, new.path, home.path)
    write_atomically(home.path / WEIGHTS, (new.path / WEIGHTS).read_bytes())
    _move([CARD], new.path, home.path)
    shutil.rmtree(new.path)
    return home.path


def _set_aside(home: RunFolder, run: RunFolder) -> Path:
    source, previous = run.path, home.path / "previous"
    previous.mkdir(exist_ok=True)
    if run.path == home.path:
        source = previous / "partial"
        source.mkdir(exist_ok=True)
        _move([*RUN_FILES, CARD, WEIGHTS], run.path, source)
    folders = (previous / str(number) for number in count(1))
    return source.rename(next(each for each in folders if not each.exists()))


def _move(names: list[str], source: Path, target: Path) -> None:
    for name in names:
        if (source / name).exists():
            (source / name).replace(target / name)
