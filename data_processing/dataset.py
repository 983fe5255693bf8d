"""Finds the runs under a folder, and reads them one at a time."""

import logging
import re
from collections.abc import Iterator
from pathlib import Path

from orebound.data_processing.reader import read_run
from orebound.data_processing.run import ARRAYS, METADATA, VIDEO, Run
from orebound.errors import OreboundError

# The order is that of preference: the Dense envs' data repeat the plain ones' runs.
OBTAIN_ENVS = (
    "MineRLObtainDiamond-v0",
    "MineRLObtainIronPickaxe-v0",
    "MineRLObtainDiamondDense-v0",
    "MineRLObtainIronPickaxeDense-v0",
)
ENV_NAME = re.compile(r"MineRL\w+-v\d+")
MAX_DEPTH = 4  # ROOT/ENV/RUN is 2
_BROKEN_RUN = "tempting_capers_shapeshifter-14"  # minerl's own loader leaves it out
_ARCHIVE_SUFFIXES = (".zip", ".tar", ".gz", ".tgz")

log = logging.getLogger(__name__)


class Dataset:
    """The runs under `root`: a data root, an env's folder, one run, or a folder around these.

    With `obtain`, only runs that have an inventory are usable, and a run that several envs' data
    repeat comes once. With `video`, only runs whose every frame decodes are usable.

    Iterating holds one run in memory. It skips a bad run with a warning, notes it in `skipped`,
    and raises OreboundError at the end if no run was usable.
    """

    def __init__(self, root: Path | str, obtain: bool = False, video: bool = False) -> None:
        self.root = Path(root).expanduser()
        self.obtain, self.video = obtain, video
        self.skipped: dict[Path, str] = {}  # folder to reason
        folders = _find_runs(self.root)
        # With no Obtain run the others stay, so that the error can say what is wrong with them.
        self.folders = (obtain and _obtain_runs(folders)) or folders

    @property
    def is_empty(self) -> bool:
        """Whether the root is absent or holds no run at all, good or bad."""
        return not self.folders

    def __iter__(self) -> Iterator[Run]:
        if self.is_empty:
            problem = "holds no MineRL run" if self.root.exists() else "does not exist"
            raise OreboundError(f"{self.root} {problem}")
        self.skipped = {}
        for folder in self.folders:
            try:
                run = self._read(folder)
            except (OreboundError, OSError) as error:
                self.skipped[folder] = str(error)
                log.warning("Skipped %r: %s", str(folder), error)
            else:
                yield run
        if len(self.skipped) == len(self.folders):
            folder, reason = next(iter(self.skipped.items()))
            raise OreboundError(
                f"{self.root} holds {len(self.folders)} run(s) but none is usable; "
                f"{folder.name!r}: {reason}"
            )

    def _read(self, folder: Path) -> Run:
        if _BROKEN_RUN in folder.name:
            raise OreboundError("MineRL lists it as broken")
        run = read_run(folder)
        if self.obtain:
            run.require_inventory()
        if self.video:  # now, so that no reader is left with half a run
            for _ in run.frames():
                pass
        return run


def env_of(folder: Path) -> str | None:
    """The env that the folder around a run is named for."""
    name = folder.absolute().parent.name
    return name if ENV_NAME.fullmatch(name) else None


def _obtain_runs(folders: list[Path]) -> list[Path]:
    chosen: list[Path] = []
    for env in (*OBTAIN_ENVS, None):
        repeats = {folder.name for folder in chosen}
        chosen += [each for each in folders if env_of(each) == env and each.name not in repeats]
    return chosen


def _find_runs(root: Path) -> list[Path]:
    if not root.exists():
        return []
    try:
        found = list(_walk(root, MAX_DEPTH, set())) if root.is_dir() else [root]
    except OSError as error:
        raise OreboundError(f"cannot list {error.filename}: {error.strerror}") from None
    folders = [each for each in found if each.is_dir()]
    if found and not folders:
        raise OreboundError(f"{found[0]} is a file, not a folder of runs; unpack it first")
    return folders


def _walk(folder: Path, depth: int, seen: set[Path]) -> Iterator[Path]:
    """Run folders, and archives that may hold some. Links are followed, once."""
    if folder.resolve() in seen:
        return
    seen.add(folder.resolve())
    entries = sorted(
        entry
        for entry in folder.iterdir()
        if not entry.name.startswith((".", "__MACOSX", "lost+found"))
    )
    has_run_name = re.fullmatch(r"v\d+_.+_\d+-\d+", folder.name)
    names = {entry.name for entry in entries}
    if has_run_name or names & {ARRAYS, VIDEO} or names == {METADATA}:
        yield folder
        return
    for entry in entries:
        if not entry.is_dir():
            if entry.suffix.lower() in _ARCHIVE_SUFFIXES:
                yield entry
        elif depth:
            yield from _walk(entry, depth - 1, seen)
