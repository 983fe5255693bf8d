from dataclasses import replace
from functools import partial

import numpy as np
import pytest
import torch

from orebound.agents import load_agent
from orebound.agents.agent import Agent, Origin
from orebound.agents.algorithms.cloning import CloningSettings, Examples, relabelled
from orebound.agents.algorithms.cluster import join_cluster
from orebound.agents.algorithms.dagger import Dagger, DaggerSettings
from orebound.agents.algorithms.decisive import DecisivePolicy
from orebound.agents.algorithms.policies import NetworkPolicy
from orebound.agents.networks.pointer import PointerNetwork
from orebound.agents.recipes import diamond, untaught
from orebound.agents.training.loop import Session, train
from orebound.agents.training.runs import RunConfig
from orebound.data_processing import labelling
from orebound.data_processing.run import Run
from orebound.data_processing.teachers.policies import Planner, teachers
from orebound.errors import OreboundError
from orebound.macro import chain, macro
from orebound.sim.backend import Simulator
from orebound.tasks.files import load_task
from orebound.wrappers.diamond import crafting, hierarchy
from orebound.wrappers.diamond.memory import Memory
from orebound.wrappers.diamond.pointing import CELL_CLASSES, CELLS, GRID
from orebound.wrappers.options import Option
from orebound.wrappers.player import Player
from orebound.wrappers.programs import Ask, ObservationBatch
from orebound.wrappers.runner import Runner
from orebound.wrappers.seeds import evaluation_seeds
from orebound.wrappers.teaching import Advice, Teacher

DIAMOND = load_task("ObtainDiamond")


def test_the_shipped_agent_reaches_the_iron_pickaxe():
    """Processors round differently, so each draws its own sample of the agent's rate."""
    simulator = Simulator(
        DIAMOND.changed({"endings.possess": {"diamond": False, "iron_pickaxe": 1}}), 32, threads=1
    )
    episodes = list(Runner(simulator, load_agent().program(), evaluation_seeds(0, 32)).play())
    reached = sum(each.milestones["iron_pickaxe"] for each in episodes)
    assert reached >= 22


class Spot(Teacher):
    """Points at the one bright cell of the frame."""

    def advise(self, observations):
        bright = observations.frames[:, 2::4, 2::4, 0].reshape(-1, CELLS) == 255
        return Advice(np.pad(bright, ((0, 0), (0, 2))).astype(np.float32), bright.astype(np.uint8))


def spots(rng):
    frames, cells = rng.integers(60, 120, (32, 64, 64, 3), np.uint8), rng.integers(CELLS, size=32)
    for frame, (row, column) in zip(frames, zip(*divmod(cells, GRID))):
        frame[4 * row : 4 * row + 4, 4 * column : 4 * column + 4, 0] = 255
    players = [Player(DIAMOND, n, n, None) for n in range(32)]
    return ObservationBatch(players, frames, np.zeros((32, 1), np.float32), None), cells


def test_dagger_teaches_the_pointer_to_point():
    torch.manual_seed(0)
    rng, settings = np.random.default_rng(0), DaggerSettings(memory=500, minibatch=32, replays=2)
    student = DecisivePolicy(PointerNetwork(1, 0, 2, CELL_CLASSES), 3, {range(CELLS): 1})
    learner = Dagger(student, Spot(), settings, join_cluster())
    asked, cells = spots(rng)
    assert np.mean(student(asked) == cells) < 0.2
    for turn in range(40):
        learner(spots(rng)[0])
        learner.learn(turn / 40)
    assert np.mean(student(asked) == cells) > 0.9


def test_a_run_takes_the_sizes_of_the_networks_that_it_starts_from():
    small, large = (
        Agent(DIAMOND.name, "diamond", diamond.Settings(width=width, depth=depth), Origin())
        for width, depth in ((16, 1), (24, 2))
    )
    small.load_state_dict(large.state_dict())
    torch.testing.assert_close(small.weights(), large.weights())


@pytest.fixture(scope="module")
def demonstration():
    """A run of the teachers, and the choices that they really made in it, by tick."""
    simulator = Simulator(DIAMOND.changed({"endings.ticks": 8000}))
    policies = teachers(simulator)
    ticks, inventories, chosen = [], [np.zeros(18, np.int16)], {name: {} for name in policies}

    def watched(player):
        steps, answer = hierarchy.hierarchy(policies, player), None
        while True:
            request, answer = steps.send(answer), None
            if isinstance(request, Ask):
                answer = yield request
                name = next(name for name in policies if policies[name] is request.policy)
                chosen[name][player.ticks] = answer
                continue
            for tick in request:
                yield tick[None]
                ticks.append(tick[None])
                inventories.append(player.inventory)

    [episode] = Runner(simulator, watched, [1]).play()
    assert episode.milestones["stone_pickaxe"]
    run = Run(None, chain(*ticks), np.zeros(len(ticks)), np.array(inventories, np.int16), None, {})
    return run, chosen


def test_hindsight_recovers_the_chop_policys_choices(demonstration):
    run, chosen = demonstration
    found = list(labelling.chop_choices(labelling.Timeline(run)))
    right = sum(each.action == chosen["chop"].get(each.tick) for each in found)
    assert right > 0.7 * len(found) and right > 0.6 * len(chosen["chop"])


def test_hindsight_finds_every_craft_and_ignores_failed_ones(demonstration):
    run, chosen = demonstration
    actions = run.actions.copy()
    actions[50] += macro(nearbyCraft="iron_pickaxe", craft="torch")[0]

    def names(options):
        return [hierarchy.OPTION_NAMES[each] for each in options]

    found = names(
        each.action
        for each in labelling.meta_choices(labelling.Timeline(replace(run, actions=actions)))
    )
    made = partial(filter, hierarchy.MADE.__contains__)
    assert list(made(found)) == list(made(names(chosen["meta"].values())))
    assert found[0] == "gather_wood" and "descend" in found


def test_without_ground_truth_every_network_is_cloned(tmp_path):
    config = RunConfig.default(DIAMOND, 6000, "diamond")
    settings = replace(
        config.settings, ground_truth=False, frame_cloning=CloningSettings(60, 64, 1e-2)
    )
    training = train(replace(config, settings=settings), tmp_path, Session(tmp_path / "none"))
    assert training.agent.origin.demonstrations == {"scripted": 1}
    assert (training.agent.origin.finished, training.samples) == (True, 6000)
    assert untaught.gropes(load_agent(tmp_path).options)
    demonstrated = untaught.demonstrated(training)
    for name, untrained in diamond.networks(settings, training.options).items():
        actions, features, frames, masks = demonstrated[name]
        before, after = (
            -NetworkPolicy(network)
            .assess(ObservationBatch([], frames, features, masks))[0][
                np.arange(len(actions)), actions
            ]
            .mean()
            for network in (untrained, training.networks[name])
        )
        assert after < 0.9 * before, name


class Examiner(Teacher):
    """Plays as its teacher does, and keeps each question with the teacher's answer."""

    sees = True

    def __init__(self, teacher):
        self.teacher, self.exam = teacher, []

    def advise(self, observations):
        advice = self.teacher.advise(observations)
        self.exam.append((observations, advice.probabilities))
        return advice

    def cross_entropy(self, network):
        policy = NetworkPolicy(network)
        return -np.concatenate([(p * policy.assess(q)[0]).sum(1) for q, p in self.exam]).mean()


@pytest.fixture(scope="module")
def examiners():
    simulator = Simulator(DIAMOND.changed({"endings.ticks": 5000}), 4, threads=1)
    policies = {name: Examiner(teacher) for name, teacher in teachers(simulator).items()}
    list(Runner(simulator, partial(hierarchy.hierarchy, policies), evaluation_seeds(0, 4)).play())
    return policies


@pytest.mark.parametrize(("name", "steps"), [("meta", 120_000), ("chop", 80_000), ("mine", 80_000)])
def test_the_default_recipe_teaches_each_network(tmp_path, examiners, name, steps):
    """That network starts untrained among the shipped ones, and is examined in unseen worlds."""
    agent, examiner = load_agent(), examiners[name]
    shipped = examiner.cross_entropy(agent.networks[name])
    torch.manual_seed(0)
    agent.networks[name] = diamond.networks(agent.settings)[name]
    agent.save(tmp_path)
    config = replace(RunConfig.default(DIAMOND, steps, "diamond"), init=str(tmp_path))
    small = replace(config.settings.chop_dagger, minibatch=32)  # or it would take too few steps
    config = replace(config, settings=replace(config.settings, chop_dagger=small))
    training = train(config, tmp_path / "run", Session(tmp_path / "none"))
    assert training.agent.origin.demonstrations == {}
    before, after = (examiner.cross_entropy(each.networks[name]) for each in (agent, training))
    assert before - after > 0.15 * (before - shipped) > 0


@pytest.mark.parametrize("player", ["teacher", "shipped"])
@pytest.mark.parametrize(("pickaxe", "wins"), [("iron_pickaxe", True), ("stone_pickaxe", False)])
def test_a_tunnel_that_passes_diamond_ore_wins_it(player, pickaxe, wins):
    boxes = [["stone", -20, 0, -20, 20, 20, 40], ["air", 0, 10, -2, 0, 11, 0]]
    boxes += [["diamond_ore", side, 10, 3, side, 11, 4] for side in (-1, 1)]
    scene = {"boxes": boxes, "position": (0.5, 10, 0.5), "inventory": {pickaxe: 1}}
    simulator = Simulator(
        load_task("Sandbox", {"rewards.possess.diamond": 1024, "endings.possess.diamond": 1})
    )
    simulator.reset = partial(simulator.reset_with, options=[scene])
    agent = load_agent()
    shipped = diamond.policies(agent.networks, agent.settings)
    [tunnel] = (each for each in agent.options if each.name == "tunnel")
    program = partial(tunnel.run, policies=shipped if player == "shipped" else teachers(simulator))
    [episode] = Runner(simulator, program, [0]).play()
    assert (episode.won, episode.reward) == (wins, 1024 * wins)


def played_in_rock(player, boxes, inventory, ticks, heading=0):
    """From a lit pocket at y 10, as if at the bottom. Returns the result and the world."""
    rock = [["stone", -30, 0, -30, 30, 20, 60], ["air", 0, 10, -2, 0, 11, 0]]
    scene = {"boxes": rock + boxes, "position": (0.5, 10, 0.5), "inventory": inventory}
    rules = {"rewards.possess.diamond": 1024, "endings.possess.diamond": 1, "endings.ticks": ticks}
    simulator = Simulator(load_task("Sandbox", rules))
    simulator.reset = partial(simulator.reset_with, options=[scene])
    agent = load_agent()
    policies = teachers(simulator)
    if player == "shipped":
        policies |= {"mine": diamond.policies(agent.networks, agent.settings)["mine"]}
    options = [each for each in agent.options if each.name not in ("descend", "gather_wood")]
    policies["meta"] = Tunneller(simulator, options)

    def program(player):
        player.memory[Memory].levellings = 1
        yield from crafting.light_up(player)
        yield macro(3, camera=(0, heading / 3))
        yield from hierarchy.hierarchy(policies, player, options)

    [episode] = Runner(simulator, program, [0]).play()
    return episode, simulator.worlds[0]


class Tunneller(Planner):
    """Takes every height for the bottom."""

    def __init__(self, simulator, options):
        super().__init__(simulator, options)
        self.worlds = np.zeros(1, [("player", [("y", float)])])


KIT = {"stone_pickaxe": 1, "crafting_table": 1, "cobblestone": 30, "planks": 16, "torch": 40}


@pytest.mark.parametrize("player", ["teacher", "shipped"])
def test_it_goes_back_for_a_diamond_that_it_saw_too_early(player):
    boxes = [["diamond_ore", 1, 10, 4, 1, 11, 5]]  # on the left: so it turns right, and meets iron
    boxes += [["iron_ore", -9, 10, 3, -8, 11, 4]]
    episode, _ = played_in_rock(player, boxes, KIT, 2000)
    assert episode.won and episode.ticks > 400


@pytest.mark.parametrize("player", ["teacher", "shipped"])
@pytest.mark.parametrize("heading", [-30, 20])
def test_it_regains_its_bearings(player, heading):
    _, world = played_in_rock(player, [], KIT, 500, heading)
    assert abs((world["player"]["yaw"] + 45) % 90 - 45) <= 10


@pytest.mark.parametrize("player", ["teacher", "shipped"])
@pytest.mark.parametrize("height", [9, 10, 11, 12])
def test_it_survives_lava_across_its_way(player, height):
    episode, world = played_in_rock(player, [["lava", -3, height, 6, 3, height, 9]], KIT, 700)
    assert (episode.ticks, world["player"]["health"]) == (700, 20)


@pytest.mark.parametrize("name", ["chop", "mine"])
@pytest.mark.parametrize(
    ("world", "features"),
    [(0, None), (0, np.zeros((1, 2))), (0, np.zeros((0, 8))), (0, np.zeros(4)), (1, 0), (-1, 0)],
)
def test_a_teacher_checks_what_it_hands_to_its_kernel(name, world, features):
    observations = ObservationBatch([Player(DIAMOND, world, 0, None)], None, features, None)
    with pytest.raises(OreboundError, match="worlds" if world else "features for each"):
        teachers(Simulator(DIAMOND))[name].advise(observations)


def test_the_planner_and_the_labels_cope_with_other_options():
    rest, (gather_wood, descend, *_) = Option("rest", None), hierarchy.OPTIONS
    simulator, observations = (
        Simulator(DIAMOND),
        ObservationBatch([Player(DIAMOND, 0, 0, None)], *[None] * 3),
    )
    for options, odds in ([rest, gather_wood], [0, 1]), ([rest, descend], [0.5, 0.5]):
        advice = teachers(simulator, options)["meta"].advise(observations)
        assert advice.probabilities.tolist() == [odds]
    examples = relabelled(Examples(np.array([0, 1, 2]), np.eye(3)), "abc", "cxa")
    assert (examples.actions.tolist(), examples.features.argmax(1).tolist()) == ([2, 0], [0, 2])


def test_a_new_option_needs_no_other_change(tmp_path, monkeypatch):
    def rest(player):
        yield macro(20)

    options = Option("rest", rest), *hierarchy.OPTIONS
    monkeypatch.setattr(diamond, "RECIPE", diamond.RECIPE.with_options(options))
    train(RunConfig.default(DIAMOND, 3000, "diamond"), tmp_path, Session(tmp_path / "none"))
    meta = load_agent(tmp_path).networks["meta"]
    start = torch.from_numpy(hierarchy.player_features(Player(DIAMOND, 0, 0, None)))
    assert options[meta(None, start[None])[0][0, :4].argmax()].name == "gather_wood"


def test_stored_settings_keep_their_stages_and_lose_what_did_nothing():
    settings = diamond.RECIPE.stored_settings({"mine_hindsight": {"replays": 3, "guidance": 0.3}})
    assert settings.mine_hindsight.replays == 3
    assert [each.name for each in diamond.stages(settings)] == ["clone", "chop", "mine", "meta"]
