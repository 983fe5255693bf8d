import multiprocessing
import os
import signal
import sys
from pathlib import Path

import pytest

from orebound.errors import OreboundError
from orebound.wrappers.processes import allowed_cores, share_out

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")


def test_each_seed_is_played_once_and_every_process_plays():
    all_here = multiprocessing.get_context("fork").Barrier(3)

    def play(seeds):
        first = next(seeds)
        all_here.wait()
        yield from ((seed, os.getpid()) for seed in (first, *seeds))

    seeds, players = zip(*share_out(play, range(50), 3))
    assert sorted(seeds) == list(range(50)) and len(set(players)) == 3
    assert not multiprocessing.active_children()


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (Path("/absent/file").read_text, "No such file"),
        (lambda: 1 / 0, "worker process failed: ZeroDivisionError"),
        (lambda: os.kill(os.getpid(), signal.SIGKILL), "ended with status -9"),
    ],
)
def test_a_workers_fault_is_one_error(fault, message, capfd):
    def play(seeds):
        if os.getpid() != parent:
            fault()
        return seeds

    parent = os.getpid()
    with pytest.raises(OreboundError, match=message):
        list(share_out(play, range(9), 3))
    assert not multiprocessing.active_children() and not capfd.readouterr().err


def test_cores_follow_the_flag_then_the_variable_then_the_affinity(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: {1, 4, 5})
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    assert allowed_cores() == 3
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    assert (allowed_cores(), allowed_cores(1)) == (2, 1)
