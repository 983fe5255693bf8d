import math

import numpy as np
import pytest
import torch

from orebound.agents.algorithms import maths
from orebound.wrappers.drawing import sample


def test_advantages_on_known_values():
    # Two steps that end in death, then one that is cut short and bootstrapped from 10.
    result = maths.advantages(
        rewards=np.array([1.0, 2, 3]),
        values=np.array([0.5, 1, 4]),
        next_values=np.array([1.0, 0, 10]),
        discounts=np.array([0.9, 0.9, 0.5]),
        lambdas=np.array([0.8, 0, 0]),
    )
    assert result == pytest.approx([1.4 + 0.72 * 1, 1, 4])


def test_with_lambda_one_an_advantage_is_the_return_less_the_value():
    rng = np.random.default_rng(0)
    rewards, values = rng.normal(size=6), rng.normal(size=7)
    result = maths.advantages(rewards, values[:-1], values[1:], np.full(6, 0.9), np.ones(6))
    discounted = np.append(rewards, values[-1]) @ 0.9 ** np.arange(7)
    assert result[0] == pytest.approx(discounted - values[0])


def test_the_clip_stops_gains_but_not_losses():
    ratios, advantages = torch.tensor([1.5, 1.5, 0.5, 0.5]), torch.tensor([2.0, -2, 2, -2])
    assert maths.clipped_loss(ratios.log(), advantages, 0.1).tolist() == pytest.approx(
        [-2.2, 3, -1, 1.8]
    )


def test_a_masked_action_has_no_probability_entropy_or_gradient():
    logits = torch.tensor([[0.0, 9, 0]], requires_grad=True)
    entropy = maths.entropy(maths.log_probabilities(logits, torch.tensor([[True, False, True]])))
    entropy.backward()
    assert entropy.item() == pytest.approx(math.log(2))
    assert logits.grad.tolist() == [pytest.approx([0, 0, 0], abs=1e-6)]


def test_sampling_follows_the_probabilities():
    probabilities = np.tile(np.float32([0, 0.25, 0, 0.75, 0]), (4, 1))
    uniforms = np.array([0, 0.24, 0.25, 1 - 2**-53])
    assert sample(probabilities, uniforms).tolist() == [1, 1, 3, 3]


def test_diagnostics():
    assert maths.approximate_kl(torch.tensor([1.0, 2]).log()).tolist() == pytest.approx(
        [0, 1 - math.log(2)]
    )
    returns = np.array([1.0, 3])
    assert maths.explained_variance(returns + 5, returns) == 1
    assert maths.explained_variance(returns / 2, returns) == 0.75
