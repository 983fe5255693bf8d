"""Times reading and segmenting ten times the real ObtainDiamond dataset's 122 runs.

python -m benchmarks.dataset
"""

import shutil
import tempfile
import time
import tracemalloc
from itertools import islice
from pathlib import Path

import numpy as np
import tyro

from orebound.data_processing.dataset import OBTAIN_ENVS, Dataset
from orebound.data_processing.events import MADE_BY
from orebound.data_processing.run import ARRAYS, OBTAIN, Run
from orebound.data_processing.segmentation import craftrl_samples
from orebound.data_processing.writer import named_arrays, write_run
from orebound.game.vocabulary import KEYS
from orebound.macro import COLUMNS, PITCH, WORDS, YAW, macro


def made_up_run(folder: Path, ticks: int) -> Run:
    """As busy as a person: keys and camera change often, and there are 130 crafts."""
    rng = np.random.default_rng(0)
    actions = macro(ticks)
    for key in KEYS:
        actions[:, COLUMNS[key]] = np.cumsum(rng.random(ticks) < 0.05) % 2
    actions[:, [PITCH, YAW]] = rng.normal(0, 3, (ticks, 2)) * (rng.random((ticks, 1)) < 0.5)
    gains = np.zeros((ticks + 1, len(OBTAIN.index)), np.int16)
    for item, command in MADE_BY.items():
        when = rng.integers(ticks - 2, size=10)
        actions[when, COLUMNS[command]] = WORDS.index(item)
        gains[when + 2, OBTAIN.index[item]] = 1
    gains[rng.integers(ticks, size=500), OBTAIN.index["cobblestone"]] = 1
    held = (np.cumsum(rng.random(ticks + 1) < 0.005) % len(OBTAIN.held)).astype(np.int8)
    inventory = gains.cumsum(axis=0, dtype=np.int16)
    return Run(folder, actions, np.zeros(ticks, np.float32), inventory, held, {})


def main(runs: int = 1220, ticks: int = 18_000) -> None:
    with tempfile.TemporaryDirectory() as root:
        folders = [Path(root, OBTAIN_ENVS[0], f"v4_run-{n}_0-{ticks}") for n in range(runs)]
        folders[0].mkdir(parents=True)
        run = made_up_run(folders[0], ticks)
        write_run(run)
        np.savez_compressed(folders[0] / ARRAYS, **named_arrays(run))  # as MineRL packs it
        for folder in folders[1:]:
            shutil.copytree(folders[0], folder)

        start = time.process_time()
        samples = craftrl_samples(Dataset(root, obtain=True))
        seconds = time.process_time() - start
        print(f"{runs} runs of {ticks} ticks, {len(samples.option)} samples: {seconds:.1f} CPU s")

        tracemalloc.start()  # slows things down, so it gets a short pass of its own
        craftrl_samples(islice(Dataset(root, obtain=True), 20))
        print(f"peak memory over 20 runs: {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB")


if __name__ == "__main__":
    tyro.cli(main)
