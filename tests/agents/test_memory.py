"""A cue is shown once, and must be repeated three decisions later."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count

import numpy as np
import pytest
import torch
from toy import ToyBackend

from orebound.agents.algorithms.cluster import join_cluster
from orebound.agents.algorithms.dagger import Dagger, DaggerSettings
from orebound.agents.algorithms.policies import NetworkPolicy
from orebound.agents.algorithms.ppo import PPO, PPOSettings
from orebound.agents.networks.layers import ActorCritic, Recurrent, mlp
from orebound.macro import macro
from orebound.wrappers.programs import Ask
from orebound.wrappers.runner import Runner
from orebound.wrappers.teaching import Advice, Teacher


def recall(policy, player):
    """A right answer is followed by one more tick, which is the score."""
    for features in [2 * (player.seed % 2) - 1, 0], [0, 0], [0, 0], [0, 1]:
        answer = yield Ask(policy, np.float32(features))
        yield macro()
    yield macro(int(answer == player.seed % 2))
    yield macro(back=1)


class Oracle(Teacher):
    def advise(self, observations):
        cues = np.eye(2, dtype=np.float32)[[player.seed % 2 for player in observations.players]]
        return Advice(np.where(observations.features[:, 1:], cues, np.float32(0.5)))


def ppo(network):
    settings = PPOSettings(decisions=256, minibatch=64, learning_rate=1e-2, clip=0.2)
    return PPO(network, settings, join_cluster(), lambda player: player.ticks == 6)


def dagger(network):
    settings = DaggerSettings(memory=1000, learning_rate=2e-2, sequence_length=4, replays=1)
    return Dagger(NetworkPolicy(network), Oracle(), settings, join_cluster())


def successes(policy, worlds=16):
    episodes = Runner(ToyBackend(worlds), partial(recall, policy), range(200)).play()
    return {each.seed for each in episodes if each.ticks == 6}


@pytest.mark.parametrize("learner_for", [ppo, dagger])
@pytest.mark.parametrize(("kind", "least", "most"), [(Recurrent, 190, 200), (ActorCritic, 0, 125)])
def test_only_a_recurrent_network_learns_to_recall(learner_for, kind, least, most):
    torch.manual_seed(0)
    learner = learner_for(kind(mlp(2, 16), 16, 2))
    runner = Runner(ToyBackend(32), partial(recall, learner), count(1000))
    for turn in range(40):
        list(runner.play(333))  # which cuts episodes anywhere
        learner.learn(turn / 40)
    assert least <= len(successes(NetworkPolicy(learner.network))) <= most


def loud_network():
    """Its answers depend much on its state."""
    torch.manual_seed(0)
    network = Recurrent(mlp(2, 16), 16, 2)
    network.policy.weight.data *= 1000
    return network


def test_each_episode_has_a_state_of_its_own_in_any_world_or_thread():
    policy = NetworkPolicy(loud_network())
    with ThreadPoolExecutor(3) as pool:
        alone, *others = pool.map(partial(successes, policy), [200, 1, 7])
    assert others == [alone, alone]


@pytest.mark.parametrize("length", [1, 3, 16])
def test_an_update_replays_the_states_that_were_played(length):
    settings = PPOSettings(decisions=2, epochs=1, learning_rate=1e-12, sequence_length=length)
    learner = PPO(loud_network(), settings, join_cluster())
    runner = Runner(ToyBackend(5), partial(recall, learner), count())
    for _ in range(4):
        list(runner.play(37))
        assert learner.learn(0)["kl"] == pytest.approx(0, abs=1e-7)
