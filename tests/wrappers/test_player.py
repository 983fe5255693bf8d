from contextlib import closing

from orebound.backends import open_backend
from orebound.macro import macro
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
