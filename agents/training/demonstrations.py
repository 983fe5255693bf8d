"""Where a run's demonstrations come from: the user's data, or else a scripted player."""

import logging
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from orebound.data_processing.dataset import Dataset
from orebound.data_processing.run import Run

MAX_RUNS = 122  # as many as the real dataset has, and as a run may use free of charge
SECONDS_PER_RECORDING = 60  # of the time limit

log = logging.getLogger(__name__)


def affordable_recordings(ticks: int, seconds: float, ticks_per_recording: int) -> int:
    """Recording takes time, so a short run gets few."""
    return int(min(MAX_RUNS, 1 + ticks / ticks_per_recording, 1 + seconds / SECONDS_PER_RECORDING))


def read_or_record(
    root: Path,
    own_folder: Path,
    episodes: int,
    seed: int,
    demonstrator: str,
    video: bool,
    processes: int = 1,
) -> Iterator[Run]:
    dataset = Dataset(root, obtain=True, video=video)
    if dataset.is_empty:
        from orebound.data_processing.demonstrations import record_demonstrations

        log.info(
            f"No demonstrations in {root}: recording {episodes} scripted run(s) "
            f"on the simulator, in {own_folder}"
        )
        record_demonstrations(
            own_folder, episodes, seed, demonstrator, processes=processes, video=video
        )
        dataset = Dataset(own_folder, obtain=True, video=video)
    return islice(dataset, MAX_RUNS)
