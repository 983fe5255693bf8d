"""Mining without teachers: the labels, the scripts, the verdicts and the learner."""

from functools import partial

import numpy as np
import pytest
import torch
from sandbox import Sandbox

from orebound.agents.algorithms.augmenting import varied
from orebound.agents.algorithms.cloning import Examples, relabelled
from orebound.agents.algorithms.cluster import join_cluster
from orebound.agents.algorithms.dagger import ReplaySettings
from orebound.agents.algorithms.hindsight import Hindsight
from orebound.agents.algorithms.policies import NetworkPolicy
from orebound.agents.networks.spotter import Spotter
from orebound.backend import Ending
from orebound.data_processing import prospecting
from orebound.data_processing.felling import views_of
from orebound.data_processing.run import Run
from orebound.macro import chain, macro
from orebound.sim.backend import Simulator
from orebound.tasks.files import load_task
from orebound.wrappers.diamond import (
    foraging,
    groping,
    hierarchy,
    moves,
    situation,
    thrift,
    verdicts,
)
from orebound.wrappers.diamond.groping import CARRY_ON, SHY
from orebound.wrappers.diamond.memory import Memory
from orebound.wrappers.diamond.pointing import CELLS, GRID, HEADINGS, cell_turns
from orebound.wrappers.diamond.woodcutting import STEP
from orebound.wrappers.player import Player
from orebound.wrappers.programs import ObservationBatch, Policy
from orebound.wrappers.runner import Runner

DIAMOND = load_task("diamond")
FEATURES = np.zeros(situation.FEATURES, np.float32)
WANTING_IRON = situation.wanting_only(FEATURES, "iron_ore")


def test_ore_is_put_down_to_the_long_aim_and_not_to_the_rock_after_it():
    rock = ["stone", -5, 10, -5, 5, 14, 5], ["air", 0, 10, 0, 0, 11, 0]
    game = Sandbox(*rock, ["iron_ore", -1, 10, 0, -1, 10, 0], inventory={"stone_pickaxe": 1})
    actions = chain(
        macro(12, equip="stone_pickaxe"),
        macro(9, camera=(6, 10)),
        macro(25, attack=1),
        macro(9, camera=(0, -10)),
        macro(13, attack=1),
        macro(30),
    )
    seen = [game.last, *(game.sim.run([0], [tick[None]]) for tick in actions)]
    inventory, held = (
        np.array([each.inventory[0] for each in seen]),
        [each.held[0] for each in seen],
    )
    run = Run(None, actions, np.zeros(len(actions)), inventory, np.array(held), {})
    found = list(prospecting.sightings(run))
    assert found and {each.ore for each in found} == {"iron_ore"}
    for tick, _, cell in found:
        view = views_of(run)[tick]
        assert view + cell_turns(view[0])[cell] == pytest.approx((54, 90), abs=12)


class Blind(Policy):
    def __call__(self, observations):
        assert observations.masks.sum(1).tolist() == [CELLS + 2]
        return [CARRY_ON]


@pytest.mark.parametrize("x", [0.5, 0.95], ids=["over its hole", "astride it"])
def test_it_plunges_through_gravel_to_bedrock_and_builds_up(x):
    boxes = [["stone", -4, 3, -4, 4, 59, 4], ["bedrock", -4, 0, -4, 4, 2, 4]]
    boxes += [["gravel", -4, 14, -4, 4, 17, 4]]
    scene = {"boxes": boxes, "position": (x, 60, 0.5), "inventory": {"iron_pickaxe": 2}}

    def program(player):
        while not player.memory[Memory].levellings and player.ticks < 5000:
            yield from groping.plunge(blind, player)
        yield macro(10)

    blind = Blind()
    assert body_after(program, **scene)["y"] == 10


def body_after(program, **scene):
    simulator = Simulator(load_task("Sandbox"))
    simulator.reset = partial(simulator.reset_with, options=[scene])
    list(Runner(simulator, program, [0]).play())
    return simulator.worlds[0]["player"]


def test_it_stops_digging_under_water_and_seeks_the_shore():
    def program(player):
        while player.memory[Memory].surfaced < 0 and player.ticks < 1000:
            yield from groping.plunge(blind, player)
        kit = {"stone_pickaxe": 1, "log": 20}
        assert sensible(player.ticks, player.memory[Memory], **kit) == {"gather_wood"}
        assert "descend" in sensible(player.ticks + 1, player.memory[Memory], **kit)

    blind = Blind()
    lake = [["stone", -30, 40, -30, 30, 59, 30], ["water", -29, 57, -29, 29, 59, 29]]
    body = body_after(program, boxes=lake, position=(0.5, 57, 0.5), inventory={"stone_pickaxe": 1})
    assert body["health"] == 20 and body["y"] > 58.5


def test_a_forager_that_only_walks_at_the_wall_gets_out_of_a_pit():
    class Walker(Policy):
        def __call__(self, observations):
            return [STEP + HEADINGS // 2]

    def program(player):
        while player.ticks < 1200:
            yield from foraging.forage(walker, player)

    walker = Walker()
    pit = [["dirt", -9, 5, -9, 9, 12, 400], ["air", 0, 10, 0, 0, 12, 0]]
    assert body_after(program, boxes=pit, position=(0.5, 10, 0.5))["y"] >= 13


def test_labels_and_masks_follow_the_names_of_other_options():
    shown = Examples(np.array([0, 1, 2]), masks=np.eye(3, dtype=bool))
    actions, _, _, masks = relabelled(shown, ["a", "b", "c"], ["c", "new", "a"])
    assert actions.tolist() == [2, 0] and masks.tolist() == [[0, 1, 1], [1, 1, 0]]


def sensible(tick=0, memory=None, **counts):
    has = dict.fromkeys(hierarchy.ITEMS, 0) | counts
    names = [each.name for each in hierarchy.UNTAUGHT_OPTIONS]
    return {name for name in names if thrift.is_sensible(name, has, tick, memory or Memory())}


def test_it_goes_deep_only_with_an_iron_pickaxe_and_makes_nothing_twice():
    assert sensible() == {"gather_wood"}
    assert sensible(log=3) == {"gather_wood", "wooden_pickaxe"}
    assert sensible(5000, log=3) == {"wooden_pickaxe"}
    kit = {"planks": 6, "crafting_table": 1, "furnace": 1, "stone_pickaxe": 1, "cobblestone": 40}
    assert sensible(5000, Memory(depth=30), **kit) == {"tunnel"}
    assert sensible(5000, Memory(depth=30), **kit, iron_pickaxe=1) == {"descend"}


def test_some_option_is_always_sensible():
    rng = np.random.default_rng(0)
    for _ in range(2000):
        counts = {item: int(rng.choice([0, 0, 1, 3, 9])) for item in hierarchy.ITEMS}
        memory = Memory(depth=int(rng.integers(70)), levellings=int(rng.integers(2)))
        assert sensible(rng.integers(18000), memory, **counts)


def test_a_pickaxe_is_made_from_logs_in_one_option():
    simulator = Simulator(load_task("Sandbox"))
    scene = {"boxes": [["stone", -4, 9, -4, 4, 9, 4]], "inventory": {"log": 4}}
    simulator.reset = partial(simulator.reset_with, options=[scene | {"position": (0.5, 10, 0.5)}])

    def program(player):
        yield from thrift.make("wooden_pickaxe", player)
        counts.extend(map(player.count, ("wooden_pickaxe", "log", "planks", "stick")))

    counts = []
    list(Runner(simulator, program, [0]).play())
    assert counts == [1, 1, 3, 2]


class Diary:
    def __init__(self):
        self.player = Player(DIAMOND, 0, 0, None)

    def decide(self, tick, action, **counts):
        self.player.ticks = tick
        for item, count in counts.items():
            self.player.inventory[DIAMOND.vocabulary.index[item]] = count
        return verdicts.after_decision(self.player, tick, 4 * WANTING_IRON, action)


@pytest.mark.parametrize("gain", ["iron_ore", "cobblestone"])
def test_a_swing_is_judged_by_what_comes_in_after_it(gain):
    diary = Diary()
    assert not diary.decide(0, 100) + diary.decide(22, CARRY_ON, cobblestone=1)  # the dig before
    [verdict] = diary.decide(38, CARRY_ON, **{gain: 2})
    assert verdict.frame == 0 and np.array_equal(verdict.features, WANTING_IRON)
    assert verdict.accepted[[100, CARRY_ON]].tolist() == [gain == "iron_ore", gain != "iron_ore"]


@pytest.mark.parametrize(
    ("ending", "blamed"), [(Ending.TERMINATED, {80}), (Ending.TRUNCATED, set())]
)
def test_only_a_death_is_blamed_on_the_last_digs(ending, blamed):
    diary = Diary()
    diary.decide(0, CARRY_ON), diary.decide(80, CARRY_ON)
    diary.player.ticks = 100
    found = verdicts.after_ending(diary.player, ending)
    assert {each.frame for each in found if each.accepted[SHY]} == blamed


def specks(rng, count):
    frames, cells = (
        rng.integers(60, 90, (count, 64, 64, 3), np.uint8),
        rng.integers(CELLS, size=count),
    )
    for frame, (row, column) in zip(frames, zip(*divmod(cells, GRID))):
        frame[4 * row : 4 * row + 4, 4 * column : 4 * column + 4, 0] = 200
    return frames, cells


def test_a_few_verdicts_teach_the_spotter_and_it_passes_what_is_not_wanted():
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    shown = [
        verdicts.Verdict(f, WANTING_IRON, verdicts.around(c)) for f, c in zip(*specks(rng, 20))
    ]
    bare = rng.integers(60, 90, (20, 64, 64, 3), np.uint8)
    shown += [verdicts.Verdict(f, WANTING_IRON, np.arange(moves.ACTIONS) == CARRY_ON) for f in bare]
    policy = NetworkPolicy(Spotter(moves.ACTIONS, situation.WANTS, SHY))
    settings = ReplaySettings(100, replays=150, minibatch=16, learning_rate=1e-2)
    Hindsight(policy, groping.ALLOWED, shown, settings, join_cluster()).learn(0)

    def choices(frames, features):
        rows = np.tile(features, (len(frames), 1)), np.tile(groping.ALLOWED, (len(frames), 1))
        return policy.assess(ObservationBatch([], frames, *rows))[0].argmax(1)

    frames, cells = specks(rng, 20)
    assert all(verdicts.around(c)[a] for c, a in zip(cells, choices(frames, WANTING_IRON)))
    assert {*choices(frames, FEATURES), *choices(bare, WANTING_IRON)} == {CARRY_ON}


def test_a_varied_frame_still_shows_what_its_action_points_at():
    rng = np.random.default_rng(0)
    frames, cells = specks(rng, 50)
    actions, _, frames, _ = varied(Examples(cells, None, frames), rng, 2, 3)
    assert (frames[np.arange(50), actions // GRID * 4, actions % GRID * 4, 0] == 200).all()

    frames = np.zeros((50, 64, 64, 3), np.uint8)
    frames[:, :, 19:21] = 1  # astride the line after the fifth column
    running = np.full(50, CELLS + HEADINGS + 4)
    actions, _, frames, _ = varied(Examples(running, None, frames), rng, 2, 3)
    assert (frames[np.arange(50), 0, (actions - CELLS - HEADINGS + 1) * 4, 0] == 1).all()
