"""Golem Globe through the real minerl client, against `orebound serve`."""

from contextlib import closing
from functools import partial

from orebound.backends import open_backend
from orebound.macro import NO_TICKS
from orebound.tasks.files import load_task
from orebound.wrappers.golem.reference import Reference
from orebound.wrappers.golem.targets import explore
from orebound.wrappers.runner import Runner

MAP = "GolemGlobe_map:small encoding=1\nBBBPT\nBBGBB\nEBBBG\n"


def test_an_episode_is_the_same_on_both_backends(minerl, served_port, monkeypatch):
    monkeypatch.setenv("OREBOUND_MINERL_PORTS", str(served_port))
    task, results = load_task("golem", {"golem.map": MAP}), []
    for name in ("minerl", "sim"):
        with closing(open_backend(task, 1, name)) as backend:
            [episode] = Runner(backend, partial(explore, Reference()), [0]).play()
            backend.frames([0])
            backend.scenery_backend.run([0], [NO_TICKS])
            senses = backend.scenery_backend.episodes[0].raw
            results.append((episode, senses.stats[:3], len(senses.mobs)))
    assert results[0] == results[1] == (episode, (4.5, 18, 0.5), 0)
    assert episode.won and episode.measures["kills"] == 2
