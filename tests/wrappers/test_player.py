from contextlib import closing

from orebound.backends import open_backend
from orebound.macro import chain, macro
from orebound.tasks.files import load_task
from orebound.wrappers.runner import Runner

YARD = {
    "name": "yard",
    "blocks": {"floor": {"block": "stone", "from": [-2, 0, -2], "to": [2, 0, 2]}},
    "items": {"gift": {"item": "apple", "from": [0, 1, 0], "to": [0, 1, 0]}},
    "actions": {"keyboard": True},
    "observations": {"frame": [8, 8]},
    "rewards": {"step": 1, "possess": {"apple": 5, "diamond": 100}},
    "endings": {"ticks": 30},
}


def test_another_reward_is_no_milestone():
    def wait(player):
        yield macro(30)

    with closing(open_backend(load_task(YARD), 1, "sim")) as backend:
        [result] = Runner(backend, wait, [0]).play()
    assert (result.reward, result.milestones) == (35, {"apple": True, "diamond": False})


def test_granite_pays_as_the_stone_that_it_shows_as():
    task = load_task("Sandbox", {"rewards.possess": {"stone": 7}})
    pit = {"boxes": [("granite", -1, 0, -1, 1, 1, 1)], "position": (0.5, 2, 0.5), "pitch": 90}
    with closing(open_backend(task, 1, "sim")) as backend:
        backend.reset_with([0], [0], [pit | {"inventory": {"iron_pickaxe": 1}}])
        outcome = backend.run([0], [chain(macro(5), macro(12, attack=1), macro(25))])
    assert outcome.reward[0] == 7
