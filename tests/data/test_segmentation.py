from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from orebound.data_processing.events import MADE_BY, Event, find_events
from orebound.data_processing.run import OBTAIN, Run
from orebound.data_processing.segmentation import craftrl_samples, find_segments
from orebound.game.recipes import RECIPES
from orebound.macro import macro
from orebound.wrappers.craftrl import META_ITEMS, OPTION_NAMES


class Story:
    """Builds a run whose inventory trails its actions by `lag` ticks."""

    def __init__(self, ticks=1000, lag=2):
        inventory = np.zeros((ticks + 1, len(OBTAIN.items)), np.int16)
        self.run = Run(Path(), macro(ticks), np.zeros(ticks, np.float32), inventory, None, {})
        self.lag = lag
        self.gain(-1 - lag, log=50, planks=200, stick=99, cobblestone=400, iron_ore=50, coal=50)
        self.gain(-1 - lag, iron_ingot=150)

    def gain(self, tick, **items):
        for item, amount in items.items():
            self.run.inventory[tick + 1 + self.lag :, OBTAIN.index[item]] += amount
        return self

    def ask(self, tick, item):
        self.run.actions[tick] = macro(**{MADE_BY[item]: item})
        return self

    def make(self, tick, item):
        recipe = RECIPES[item]
        costs = {name: -count for name, count in recipe.ingredients.items()}
        return self.gain(tick, **costs, **{item: recipe.amount})

    def craft(self, tick, item):
        return self.ask(tick, item).make(tick, item)

    def events(self):
        return [(event.tick, event.item) for event in find_events(self.run)]


@pytest.mark.parametrize("lag", [0, 1, 2])
def test_an_event_is_at_its_command_whatever_the_lag(lag):
    events = find_events(Story(lag=lag).craft(10, "stick").run)
    assert events == [Event(10, 11 + lag, "stick", 4, commanded=True)]


def test_a_failed_craft_is_no_event():
    story = Story().ask(10, "furnace").ask(50, "furnace").craft(90, "furnace").ask(91, "furnace")
    assert story.events() == [(90, "furnace")]


def test_a_gain_with_no_command_is_an_event():
    events = find_events(Story().gain(10, stone_pickaxe=1).run)
    assert events == [Event(12, 13, "stone_pickaxe", 1, commanded=False)]


@pytest.mark.parametrize("item", ["crafting_table", "furnace", "torch"])
def test_taking_back_what_was_placed_is_no_event(item):
    story = Story().craft(10, item).gain(20, **{item: -1}).gain(300, **{item: 1})
    story.gain(400, **{item: -1}).ask(700, item).gain(700, **{item: 1})  # with a failed craft
    assert story.events() == [(10, item)]


def test_a_second_table_counts_while_the_first_stands():
    story = Story().craft(10, "crafting_table").gain(20, crafting_table=-1)
    story.craft(50, "crafting_table").make(70, "crafting_table")
    story.gain(400, planks=-4).ask(430, "crafting_table").gain(430, crafting_table=1)  # in a menu
    assert [tick for tick, _ in story.events()] == [10, 50, 72, 430]


def test_coal_is_an_event_if_smelted_but_not_if_mined():
    assert Story().gain(10, coal=1).craft(50, "coal").events() == [(50, "coal")]


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(
    lag=st.integers(0, 2),
    steps=st.lists(st.tuples(st.sampled_from(list(MADE_BY)), st.booleans()), max_size=30),
)
def test_any_mix_of_crafts_and_failures(lag, steps):
    story = Story(lag=lag)
    for number, (item, works) in enumerate(steps):
        (story.craft if works else story.ask)(3 * number, item)
    expected = [(3 * number, item) for number, (item, works) in enumerate(steps) if works]
    assert story.events() == expected
    segments = find_segments(story.run)
    assert [each.stop for each in segments] == [tick for tick, _ in expected] + [1000]
    assert all(each.ticks >= 0 for each in segments)


def test_crafts_on_consecutive_ticks():
    story = Story().craft(10, "planks").craft(11, "planks").craft(12, "stick")
    assert story.events() == [(10, "planks"), (11, "planks"), (12, "stick")]
    assert [each.ticks for each in find_segments(story.run)] == [10, 0, 0, 985]


def labels(story):
    """Each sample's tick and option. The cobblestone count serves as a clock."""
    clock = META_ITEMS.index("cobblestone")
    story.run.inventory[:, OBTAIN.index["cobblestone"]] = np.arange(story.run.ticks + 1)
    samples = craftrl_samples([story.run])
    return [(row[clock], OPTION_NAMES[option]) for row, option in zip(*samples)]


def test_craftrl_samples():
    story = Story(3000).craft(100, "planks").craft(1400, "wooden_pickaxe")
    story.craft(2300, "stone_pickaxe").craft(2400, "furnace")
    assert labels(story) == [
        *[(tick, "chop_tree") for tick in (0, 500, 1000)],
        (1400, "wooden_pickaxe"),
        *[(tick, "dig_down") for tick in (1403, 1803)],
        (2300, "stone_pickaxe"),
        (2400, "furnace"),
        (2403, "dig_down"),
    ]


def test_a_run_that_crafts_nothing_is_all_chopping():
    assert labels(Story(100)) == [(0, "chop_tree")]
