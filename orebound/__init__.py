"""Minecraft worlds for reinforcement learning: a simulator, and real MineRL, behind one API."""

import gymnasium

from orebound.task import TASKS

for _name in TASKS:
    gymnasium.register(
        f"orebound/{_name}-v0",
        entry_point="orebound.envs.single:OreboundEnv",
        vector_entry_point="orebound.envs.vector:OreboundVectorEnv",
        kwargs={"task": _name},
    )

# Arena-v0 plays the task file that `task=` names.
for _name, _file in {
    "ZombieFight": "zombies",
    "GolemGlobe": "golem",
    "ShallowBlue": "diving",
    "Arena": None,
}.items():
    gymnasium.register(
        f"orebound/{_name}-v0",
        entry_point="orebound.envs.arena:ArenaEnv",
        vector_entry_point="orebound.envs.arena:ArenaVectorEnv",
        kwargs={"task": _file},
    )
