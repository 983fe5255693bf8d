"""A limit on the size of files stands in for a full disk."""

from contextlib import contextmanager
from pathlib import Path

import pygame
import pytest

resource = pytest.importorskip("resource")


@contextmanager
def failing_at(size):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        with pytest.raises(SystemExit, match=r"^orebound: cannot write \S+: File too large$"):
            yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize("name", ["a.mp4", "a.gif"])
def test_watch_keeps_the_old_film(orebound, untrained, name):
    untrained("agent")
    command = f"watch --agent agent --seconds 1 --height 200 --out {name}"
    orebound(command)
    old = Path(name).read_bytes()
    with failing_at(1000):
        orebound(f"{command} --seed 1")
    assert Path(name).read_bytes() == old
    assert {each.name for each in Path().iterdir()} == {"agent", name}


@pytest.mark.parametrize("command", ["data record --episodes 1 --out", "play --record --data"])
def test_a_recording_leaves_nothing_behind(orebound, monkeypatch, command):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    events = iter([[], [pygame.event.Event(pygame.QUIT)]] * 2)
    monkeypatch.setattr(pygame.event, "get", lambda: next(events))
    orebound(f"{command} compiled")  # numba's cache is written here
    with failing_at(1000):
        orebound(f"{command} demos")
    assert {each.name for each in Path("demos").rglob("*")} == {"VERSION", "MineRLObtainDiamond-v0"}
