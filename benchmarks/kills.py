"""Kills a training run at random moments, and checks that the same command always resumes it.

    python -m benchmarks.kills

After each kill, the agent must load and play if one was ever saved,
and the count of samples must not have fallen.
The moments are drawn from the time after a process first touches the run.
"""

import random
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import tyro

from orebound.agents import load_agent
from orebound.agents.evaluation.scoring import EvaluationConfig, evaluate
from orebound.agents.training.runs import CHECKPOINT, RunFolder


@dataclass
class Flags:
    kills: int = 20
    seconds: float = 8
    """Each process lives for up to this long, once it has opened the run."""
    seed: int = 0
    train: str = "--steps 200000"
    """For `orebound train`, as --train="...". When a run finishes, another is begun."""


def start(flags: Flags, folder: Path) -> subprocess.Popen:
    command = [sys.executable, "-m", "orebound.utility.cli", "train", *flags.train.split()]
    command += ["--out", str(folder), "--data", str(folder / "none")]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def last_touched(folder: Path) -> int:
    checkpoint = folder / CHECKPOINT
    return checkpoint.stat().st_mtime_ns if checkpoint.exists() else 0


def live(flags: Flags, folder: Path, seconds: float | None) -> bool:
    """Runs one process, and returns whether it had to be killed."""
    before = last_touched(folder)
    with start(flags, folder) as process:
        try:
            while process.poll() is None and last_touched(folder) == before:
                time.sleep(0.01)
            if process.wait(seconds):
                sys.exit(f"FAILED: `orebound train` could not resume {folder}")
            return False
        except subprocess.TimeoutExpired:
            return True
        finally:
            process.kill()


def check(folder: Path, earlier: int) -> int:
    samples = sum(RunFolder(folder).samples().values())
    if not (earlier or RunFolder(folder).has_agent):
        return 0  # killed before it had learned anything
    agent = load_agent(folder)
    evaluate(agent, EvaluationConfig(agent.task.changed({"endings.ticks": 300}), 1))
    if not max(earlier, agent.origin.samples) <= samples <= agent.origin.budget:
        sys.exit(f"FAILED: the count of samples went from {earlier} to {samples}")
    return samples


def main(flags: Flags, root: Path) -> None:
    moments, kills, runs = random.Random(flags.seed), 0, 0
    while kills < flags.kills:
        runs += 1
        folder, samples = root / str(runs), 0
        while not RunFolder(folder).is_finished:
            seconds = moments.uniform(0, flags.seconds) if kills < flags.kills else None
            killed = live(flags, folder, seconds)
            kills += killed
            samples = check(folder, samples)
            state = f"kill {kills} after {seconds:.1f} s" if killed else "finished"
            print(f"run {runs}: {state}, at {RunFolder(folder).samples()}", flush=True)
    print(f"{kills} kills in {runs} run(s): each left a working agent, and every run finished")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(tyro.cli(Flags, description=__doc__), Path(scratch))
