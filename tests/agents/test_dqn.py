from types import SimpleNamespace

import numpy as np
import pytest
import torch
from torch import nn

from orebound.agents.algorithms.cluster import join_cluster
from orebound.agents.algorithms.dqn import DQN, DQNSettings
from orebound.agents.networks.encoders import ArenaEncoder
from orebound.agents.networks.layers import QNetwork, Standardiser
from orebound.agents.recipes.zombies import CONVOLUTIONS
from orebound.backend import Ending
from orebound.wrappers.programs import ObservationBatch


def after_playing(rewards, dies=False, **settings):
    """A state's features are its step and a constant. The last state earns nothing yet."""
    network = QNetwork(nn.Sequential(Standardiser(2)), 2, 2)
    learner = DQN(network, DQNSettings(**settings), join_cluster(), final=None)
    player = SimpleNamespace(world=0, reward=0, ticks=0, rng=np.random.default_rng(0))
    for step, reward in enumerate(rewards):
        features = np.array([[step, 5]], np.float32)
        learner(ObservationBatch([player], None, features, np.ones((1, 2), bool)))
        player.reward += reward
    if dies:
        learner.episode_ended(player, Ending.TERMINATED, look=None)
    return learner


@pytest.mark.parametrize(
    ("dies", "rewards", "discounts"),
    [(True, [6, 12, 16, 16], [0.125, 0, 0, 0]), (False, [6, 8, 8], [0.125, 0.25, 0.5])],
)
def test_a_target_stops_at_a_death_and_at_the_newest_state(dies, rewards, discounts):
    learner = after_playing([1, 2, 4, 8], dies, n_step=3, gamma=0.5, reward_scale=2)
    reached, outcomes = learner._outcomes(learner.buffer.closed_slots())
    assert set(reached) == {3}
    assert (outcomes["rewards"].tolist(), outcomes["discounts"].tolist()) == (rewards, discounts)


def test_updates_epsilon_and_the_learning_rate_keep_their_schedules():
    learner = after_playing([0] * 10, warm_up=2, update_every=4, exploration=0.5, anneal=True)
    assert learner.learn(0.2)["epsilon"] == pytest.approx(0.6)
    assert {int(each["step"]) for each in learner.optimizer.state.values()} == {2}
    assert learner.optimizer.param_groups[0]["lr"] == pytest.approx(0.8 * 5e-4)


def test_inputs_are_standardised_once_and_a_constant_one_stays_finite():
    learner = after_playing([0] * 10, warm_up=2)
    learner.learn(0.1)
    [layer] = learner.network.head[0]
    assert layer.mean.tolist() == [4, 5] and layer(torch.tensor([4.0, 6.0])).abs().max() < 2
    learner._standardise(np.array([0]))
    assert layer.mean.tolist() == [4, 5]


def test_a_pooling_encoder_skips_only_pixels_that_cannot_matter():
    encoder, frames = ArenaEncoder(CONVOLUTIONS, pool=True), torch.randint(256, (2, 84, 84, 3))
    cropped, used = encoder(frames), encoder.used_side
    encoder.used_side = 84
    assert used == 72 and torch.allclose(cropped, encoder(frames), atol=1e-5)
