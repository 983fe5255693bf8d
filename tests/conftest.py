import json
import os
from pathlib import Path

import pytest

TESTS = Path(__file__).parent
# Before torch is imported. Threads that share a core with another worker's take ten times as long.
os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture(scope="session")
def oracle():
    """Reads a file of reference figures by name."""
    return lambda name: json.loads((TESTS / "oracle" / f"{name}.json").read_text())


@pytest.fixture(scope="session")
def shared_data():
    """The folder of real saves, clips and recordings, which are not ours to ship."""
    folder = Path(os.environ.get("OREBOUND_REAL_DATA", TESTS.parents[1] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("set OREBOUND_REAL_DATA to a folder of real saves, clips and recordings")
    return folder
