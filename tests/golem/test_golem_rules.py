from collections import Counter
from functools import partial
from itertools import combinations

import numpy as np
import pytest

from orebound.backends import open_backend
from orebound.golem.attempt import Attempt, write_masks
from orebound.golem.generator import random_map
from orebound.golem.inference import needs_guess, pit_risks
from orebound.golem.maps import Map, parse_map
from orebound.golem.remembered import RememberedMap
from orebound.golem.rules import (
    ACTIONS,
    BREEZE,
    GLITTER,
    REWARDS,
    SEEN,
    STENCH,
)
from orebound.tasks.files import load_task
from orebound.wrappers.golem.reference import Reference, target_costs
from orebound.wrappers.golem.targets import explore, target_actions
from orebound.wrappers.runner import Runner


def chart(*rows):
    return parse_map("\n".join(["GolemGlobe_map:test encoding=1", *rows]))


SMALL = chart("BBBPT", "BBGBB", "EBBBB")


def play(attempt, letters):
    return [attempt.step(ACTIONS.index(letter)) for letter in letters]


def allowed(attempt):
    masks = np.empty((1, len(ACTIONS)), bool)
    write_masks(attempt.slot, np.array([0]), masks)
    return "".join(ACTIONS[each] for each in masks[0].nonzero()[0])


def test_the_rewards_of_a_winning_walk():
    attempt = Attempt(SMALL)
    assert play(attempt, "fbfl") == [1, -2, -2, -199]
    assert play(attempt, "LFfffl") == [-20, 150, 1, -199, 1, 10_000]
    assert attempt.result == "gold" and attempt.percepts.marks == SEEN | BREEZE | GLITTER


def test_the_codes_rewards():
    attempt = Attempt(SMALL, REWARDS["code"])
    assert play(attempt, "flLLRFfffl") == [1, 1, -17, -100, -100, 250, 1, 1, 1, 1000]


def test_a_stench_forces_one_swing_on_each_entry_until_the_monster_is_dead():
    attempt = Attempt(SMALL)
    assert allowed(attempt) == "lfLF"
    play(attempt, "fl")
    assert attempt.percepts.marks == SEEN | STENCH and allowed(attempt) == "LFRB"
    assert play(attempt, "l") == [-20] and attempt.percepts.tile == 6  # played as a swing
    assert allowed(attempt) == ACTIONS
    play(attempt, "rl")
    assert allowed(attempt) == "LFRB"
    play(attempt, "Frl")
    assert attempt.percepts.marks == SEEN and allowed(attempt) == ACTIONS


def test_a_free_swing_is_optional_and_shows_its_target():
    attempt = Attempt(SMALL, free_swings=True)
    play(attempt, "ff")
    assert attempt.percepts.marks & STENCH and "f" in allowed(attempt)
    play(attempt, "flF")
    assert attempt.percepts.swing_marks & SEEN


@pytest.mark.parametrize(
    ("letters", "result"), [("flLf", "mauled"), ("llffRf", "fell"), ("fb" * 75, "timeout")]
)
def test_deaths(letters, result):
    attempt = Attempt(SMALL)
    *before, last = play(attempt, letters)
    assert (attempt.result, last) == (result, -10_000) and min(before) > -10_000


def test_the_edge_costs_a_step():
    attempt = Attempt(SMALL)
    assert play(attempt, "bR") == [-2, -2] and (attempt.trail, attempt.slot["tally"][0, 0]) == (
        [SMALL.start],
        2,
    )


def every_world(true_map, remembered):
    """Each placement of the pits and living monsters that fits what has been sensed."""
    grid, visited = true_map.grid, remembered.visited
    dead = {each for each in true_map.monsters if visited.intersection(grid.neighbours[each])}
    unknown = set(grid.tiles) - visited - dead
    for pits in map(set, combinations(unknown, len(true_map.pits))):
        if all(
            pits.isdisjoint(grid.neighbours[tile]) != bool(remembered.marks[tile] & BREEZE)
            for tile in visited
        ):
            for living in combinations(unknown - pits, len(true_map.monsters - dead)):
                if not any(visited.intersection(grid.neighbours[each]) for each in living):
                    yield pits


@pytest.mark.parametrize("seed", range(25))
def test_risks_equal_a_count_of_every_possible_world(seed):
    start, gold, *others = np.random.default_rng(seed).permutation(16).tolist()
    true_map = Map(4, 4, start, gold, frozenset(others[:3]), frozenset(others[3:5]))
    attempt, remembered = Attempt(true_map), RememberedMap(true_map.grid)
    remembered.note(attempt.percepts)
    while not attempt.result:
        if not attempt.percepts.marks & STENCH:
            worlds = list(every_world(true_map, remembered))
            counts = Counter(tile for pits in worlds for tile in pits)
            risks = pit_risks(remembered, 3, 2)
            assert risks == pytest.approx({tile: counts[tile] / len(worlds) for tile in risks})
        for action in target_actions(remembered, target_costs(remembered, 3, 2).argmin()):
            attempt.step(action)
            remembered.note(attempt.percepts)
    assert attempt.result == "gold" or needs_guess(true_map)


def test_what_needs_a_guess():
    assert needs_guess(chart("BBT", "BBB", "EPB"))  # a breeze at the start
    assert not needs_guess(SMALL)
    assert not needs_guess(chart("BBT", "GBB", "EPB"))  # where a monster died is no pit
    assert not needs_guess(chart("BBPT", "EBBB", "BBBB"))


def test_the_reference_wins_every_map_that_needs_no_guess():
    backend = open_backend(load_task("golem"), 8, "sim")
    episodes = list(Runner(backend, partial(explore, Reference()), range(60)).play())
    fair = [each for each in episodes if not needs_guess(random_map(each.seed))]
    assert 30 < len(fair) < 60 and all(each.won for each in fair)
    assert not any("mauled" in each.measures for each in episodes)
