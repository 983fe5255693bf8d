"""Every recipe's settings are checked, however they arrive."""

import json
import math
import re
from dataclasses import asdict
from functools import reduce

import pytest

from orebound.agents.recipes import RECIPES, find_recipe
from orebound.agents.settings import validated
from orebound.errors import OreboundError
from orebound.tasks.files import load_task


def defaults(game, name):
    return find_recipe(load_task(game), name).settings


def numbers(values):
    for key, value in values.items():
        if isinstance(value, dict):
            yield from ((key, *path) for path in numbers(value))
        elif type(value) in (int, float):
            yield (key,)


@pytest.mark.parametrize(("game", "name"), [each for each in RECIPES if each[0] != "arena"])
def test_settings_survive_json_and_every_number_has_bounds(game, name):
    settings = defaults(game, name)
    assert validated(settings, json.loads(json.dumps(asdict(settings)))) == settings
    for path in numbers(asdict(settings)):
        for bad in -1, math.inf:
            with pytest.raises(OreboundError, match=rf"^{'.'.join(path)} should .+, not {bad}$"):
                validated(settings, reduce(lambda value, key: {key: value}, path[::-1], bad))


@pytest.mark.parametrize(
    ("stored", "message"),
    [
        ({"dqn": {"gama": 1}}, "unknown setting 'dqn.gama'"),
        ({"dqn": {"gamma": math.nan}}, "dqn.gamma should be a finite number, not nan"),
        ({"worlds": 1.5}, "worlds should be a valid integer"),
        ({"network": {"hidden": [8, 10**6]}}, "network.hidden.1 should be less than or equal to"),
        ({"network": {"activation": "step"}}, "network.activation should be 'relu'"),
        ({"dqn": 3}, "dqn should be a dictionary"),
        (None, "settings should be a dictionary"),
    ],
)
def test_a_mistake_is_named(stored, message):
    with pytest.raises(OreboundError, match=f"^{re.escape(message)}"):
        validated(defaults("diving", "dqn"), stored)


def test_a_setting_that_a_file_lacks_keeps_the_recipes_default():
    dqn = validated(defaults("diving", "dqn"), {"dqn": {"memory": 7}}).dqn
    assert (dqn.memory, dqn.gamma) == (7, 0.98)
