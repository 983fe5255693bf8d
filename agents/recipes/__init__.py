"""The recipes and the tasks that they train for."""

from importlib import import_module
from typing import Any

from orebound.agents.recipes.recipe import Recipe
from orebound.arena.files import arena_task, shipped_names
from orebound.errors import OreboundError
from orebound.task import TASKS, Task

# For each game and recipe name, the module here that defines RECIPE or, where that depends on the
# task file, `recipe(task)`. `module:function` names another. A game's first is its default.
RECIPES = {
    ("diamond", "diamond"): "diamond",
    ("diamond", "craftrl"): "craftrl",
    ("treechop", "craftrl"): "treechop",
    ("zombies", "hunter"): "hunter",
    ("zombies", "dqn"): "zombies:dqn",
    ("zombies", "resnet50"): "zombies:resnet50",
    ("zombies", "autoencoder"): "zombies:autoencoder",
    ("zombies", "ppo"): "arena:ppo",
    ("golem", "dagger"): "golem",
    ("golem", "qtable"): "qtable",
    ("diving", "diver"): "diver",
    ("diving", "dqn"): "diving:dqn",
    ("diving", "ppo"): "diving:ppo",
    ("arena", "ppo"): "arena:ppo",
    ("arena", "dqn"): "arena:dqn",
}
GAMES = {"diamond": TASKS["ObtainDiamond"], "treechop": TASKS["Treechop"]}
ENVS = {task.minerl_id: task for task in TASKS.values() if task.goal}
_DREAMER = TASKS["DreamerDiamond"]
NAMES = GAMES | ENVS | {"dreamer": _DREAMER, _DREAMER.minerl_id: _DREAMER}


def names_a_task(word: str) -> bool:
    word = word.lower()
    return word.endswith(".toml") or word in map(str.lower, (*NAMES, *shipped_names()))


def find_task(name: str | dict[str, Any], changes: dict[str, Any] | None = None) -> Task:
    """The task for a game's name, the id of a MineRL env, a task file, or a `Task.reference`."""
    if isinstance(name, str) and not names_a_task(name):
        choices = ", ".join((*NAMES, *shipped_names()))
        raise OreboundError(f"unknown task {name!r}; the tasks are {choices} and any FILE.toml")
    for known, task in NAMES.items():
        if isinstance(name, str) and name.lower() == known.lower():
            if changes:
                raise OreboundError(f"--set changes a task file, and {name} is not one")
            return task
    return arena_task(name, changes)


def game_of(task: Task) -> str:
    """The Obtain envs differ only in rewards and endings, so one agent plays them all."""
    if task.arena:
        return task.arena.game
    return "diamond" if task.obtain else "treechop"


def recipe_names(task: Task) -> list[str]:
    return [name for game, name in RECIPES if game == game_of(task)]


def find_recipe(task: Task, name: str) -> Recipe:
    if name not in (names := recipe_names(task)):
        raise OreboundError(f"unknown recipe {name!r}; {game_of(task)} has {', '.join(names)}")
    file, _, function = RECIPES[game_of(task), name].partition(":")
    module = import_module(f"{__name__}.{file}")
    return getattr(module, "RECIPE", None) or getattr(module, function or "recipe")(task)
