"""The recipes and the tasks that they train for."""

from importlib import import_module
from typing import TYPE_CHECKING

from orebound.errors import OreboundError
from orebound.task import TASKS, Task

if TYPE_CHECKING:
    from agents.recipe import Recipe

# For each game and recipe name, the module here that defines RECIPE. A game's first is its default.
RECIPES = {
    ("diamond", "craftrl"): "craftrl",
    ("diamond", "diamond"): "diamond",
    ("treechop", "craftrl"): "treechop",
}
GAMES = {"diamond": TASKS["ObtainDiamond"], "treechop": TASKS["Treechop"]}
ENVS = {task.minerl_id: task for task in TASKS.values() if task.goal}
NAMES = GAMES | ENVS


def find_task(name: str) -> Task:
    """The task for a game's name or for the id of a MineRL env."""
    for known, task in NAMES.items():
        if name.lower() == known.lower():
            return task
    raise OreboundError(f"unknown task {name!r}; the tasks are {', '.join(NAMES)}")


def game_of(task: Task) -> str:
    """The Obtain envs differ only in rewards and endings, so one agent plays them all."""
    return "diamond" if task.obtain else "treechop"


def recipe_names(task: Task) -> list[str]:
    return [name for game, name in RECIPES if game == game_of(task)]


def find_recipe(task: Task, name: str) -> "Recipe":
    if name not in (names := recipe_names(task)):
        raise OreboundError(f"unknown recipe {name!r}; {game_of(task)} has {', '.join(names)}")
    return import_module(f"{__name__}.{RECIPES[game_of(task), name]}").RECIPE
