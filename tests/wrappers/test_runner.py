from itertools import count, islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from toy import ToyBackend

from orebound.backend import Ending
from orebound.data_processing.run import OBTAIN
from orebound.errors import OreboundError
from orebound.macro import macro
from orebound.sim.backend import Simulator
from orebound.tasks.files import load_task
from orebound.wrappers.budget import Budget, portion
from orebound.wrappers.player import Player
from orebound.wrappers.programs import Ask, Policy
from orebound.wrappers.rewards import logs_gained
from orebound.wrappers.runner import Runner
from orebound.wrappers.seeds import MAX_EPISODES, MAX_SEED, evaluation_seeds, training_seeds


class Echo(Policy):
    def __init__(self, sees=False):
        self.sees, self.batches, self.endings = sees, [], []

    def __call__(self, observations):
        self.batches.append(len(observations.players))
        return observations.features[:, 0].tolist()

    def episode_ended(self, player, ending, look):
        self.endings.append(ending)


def wanderer(player):
    while True:
        yield macro(int(player.rng.integers(1, 30)), attack=1)
        if player.rng.random() < 0.2:
            yield macro(back=1)


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(st.integers(0, 200), max_size=8), st.integers(1, 5))
def test_grants_are_played_exactly_and_change_no_episode(grants, worlds):
    backend = ToyBackend(worlds)
    runner = Runner(backend, wanderer, count())
    episodes = [episode for grant in grants for episode in runner.play(grant)]
    assert backend.ticks_played == runner.ticks == sum(grants)
    for episode in episodes:
        assert [episode] == list(Runner(ToyBackend(1), wanderer, [episode.seed]).play())


def test_frames_that_threads_draw_ahead_are_those_that_were_asked_for():
    class Glance(Policy):
        sees = True

        def __call__(self, observations):
            return [frame.tobytes() for frame in observations.frames]

    def program(player):
        while player.ticks < 30:
            seen[-1].setdefault(player.seed, []).append((yield Ask(glance)))
            for _ in range(player.rng.integers(3)):
                yield macro(int(player.rng.integers(1, 6)), forward=1, camera=(1, 7))

    seen, glance = [], Glance()
    for threads in 1, 3:
        seen.append({})
        runner = Runner(Simulator(load_task("Treechop"), 3, threads), program, range(5))
        assert sum(len(list(runner.play(11))) for _ in range(20)) == 5
    assert seen[0] == seen[1]


def test_small_grants_starve_no_world():
    backend = ToyBackend(4, max_ticks=1000)
    runner = Runner(backend, lambda player: (macro(10) for _ in count()), count())
    for _ in range(40):
        list(runner.play(7))
    assert backend.clock.min() >= 50


def test_each_seed_is_played_once_to_its_end():
    episodes = list(Runner(ToyBackend(4), wanderer, range(11)).play())
    assert sorted(episode.seed for episode in episodes) == list(range(11))
    assert {episode.ending for episode in episodes} == {Ending.TERMINATED, Ending.TRUNCATED}
    assert all(episode.milestones == {"log": episode.reward > 0} for episode in episodes)


def test_asks_are_batched_and_only_seeing_policies_cost_frames():
    blind, seeing, backend = Echo(), Echo(sees=True), ToyBackend(3)

    def program(player):
        for policy in (blind, seeing, blind):
            assert (yield Ask(policy, np.float32([player.seed]))) == player.seed
        yield macro([1, 2, 3][player.seed], **[{"back": 1}, {"sneak": 1}, {}][player.seed])

    list(Runner(backend, program, range(3)).play())
    assert (blind.batches, seeing.batches, backend.frames_drawn) == ([3, 3], [3], 3)
    assert seeing.endings == [Ending.TERMINATED, Ending.FAULTED, Ending.TRUNCATED]


def test_budget_notes_a_grant_first_and_stops_at_its_limit():
    noted = []
    budget = Budget(25, note=noted.append)
    assert [budget.grant(10) for _ in range(4)] == [10, 10, 5, 0]
    assert noted == [10, 20, 25, 25]
    assert [portion(11, rank, 3) for rank in range(3)] == [4, 4, 3]


def test_training_and_evaluation_share_no_seed():
    streams = [set(islice(training_seeds(0, *key), 500)) for key in [(), (0,), (1,), (0, 0)]]
    assert len(set.union(*streams)) == 2000
    assert min(set.union(*streams)) > evaluation_seeds(MAX_SEED, MAX_EPISODES)[-1]
    with pytest.raises(OreboundError, match="seed"):
        evaluation_seeds(-1, 5)


def test_logs_are_scored_by_their_peak():
    player = Player(load_task("ObtainDiamond"), 0, 0, None)
    player.peaks = np.arange(len(OBTAIN.items))
    assert logs_gained(player) == OBTAIN.index["log"]


def test_planks_tell_of_a_log_that_never_showed():
    player = Player(load_task("ObtainDiamond"), 0, 0, None)
    player.peaks[OBTAIN.index["planks"]] = 4
    assert [item for item in player.task.rewards.possess if player.reached(item)] == [
        "log",
        "planks",
    ]


@pytest.mark.parametrize("mistake", [None, 3, {"attack": 1}, [macro()], wanderer(None)])
def test_a_program_yields_only_macros_and_asks(mistake):
    with pytest.raises(OreboundError, match="must yield a macro or an Ask"):
        list(Runner(ToyBackend(1), lambda player: (mistake for _ in count()), [0]).play())
