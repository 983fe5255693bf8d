from contextlib import closing
from functools import partial

import numpy as np
import pytest
from toy import ToyBackend

from orebound.backends import open_backend
from orebound.errors import OreboundError
from orebound.macro import macro
from orebound.tasks.files import load_task
from orebound.wrappers import diving
from orebound.wrappers.options import META, Option, choose_options
from orebound.wrappers.programs import Ask, Policy
from orebound.wrappers.runner import Runner


class FirstAllowed(Policy):
    def __init__(self):
        self.ticks, self.masks = [], []

    def __call__(self, observations):
        self.ticks += [player.ticks for player in observations.players]
        self.masks += observations.masks.tolist()
        return observations.masks.argmax(1).tolist()


def wait(player):
    for _ in range(5):
        yield macro(4)


def runner_of(*options, **policies):
    meta = FirstAllowed()
    program = partial(choose_options, options, {META: meta, **policies}, lambda _: np.zeros(1))
    return meta, Runner(ToyBackend(1), program, [0])


def test_the_options_say_when_they_start_and_stop():
    early = Option("early", wait, lambda player: player.ticks < 8, lambda player: player.ticks >= 8)
    meta, runner = runner_of(early, Option("late", wait))
    list(runner.play())
    assert meta.ticks == [0, 8, 28, 48]
    assert meta.masks == [[True, True]] + [[False, True]] * 3


def test_an_interruption_waits_for_the_macro_and_lets_the_option_tidy_up():
    def tidy(player):
        try:
            yield from wait(player)
        finally:
            tidied.append(player.ticks)

    tidied = []
    meta, runner = runner_of(Option("tidy", tidy))
    list(runner.play(5))
    runner.players[0].interrupt()
    list(runner.play(24))
    assert (meta.ticks, tidied) == ([0, 8, 28], [8, 28])


def test_a_generator_that_is_yielded_whole_is_not_cut():
    def twice(player):
        yield wait(player)
        yield wait(player)

    meta, runner = runner_of(Option("twice", twice, should_stop=lambda player: True))
    list(runner.play())
    assert meta.ticks == [0, 20, 40]


def test_an_option_that_should_stop_at_once_still_plays_the_macro_that_it_asked_for():
    def steered(policy, player):
        while True:
            yield macro(10 + (yield Ask(policy, mask=np.array([False, True]))))

    option = Option("steered", steered, should_stop=lambda player: True, policies=("low",))
    meta, runner = runner_of(option, low=FirstAllowed())
    list(runner.play())
    assert meta.ticks == [0, 11, 22, 33, 44]


def test_some_option_must_be_able_to_start():
    _, runner = runner_of(Option("never", wait, lambda player: False))
    with pytest.raises(OreboundError, match=r"none of the options \['never'\]"):
        list(runner.play())


def test_a_diver_that_is_interrupted_at_every_tick_decides_at_every_step():
    meta, task = FirstAllowed(), load_task("diving", {"endings.steps": 12})
    with closing(open_backend(task, 1, "sim", threads=1)) as backend:
        runner = Runner(backend, partial(diving.dive, meta), [0])
        while not (episodes := list(runner.play(1))):
            runner.players[0].interrupt()
    assert episodes[0].measures["steps"] == len(meta.ticks) == 12
