"""Which agent a new run starts from, and what it takes over besides the weights."""

from dataclasses import replace

from orebound.agents.agent import PRETRAINED, load_agent
from orebound.agents.recipes import find_recipe
from orebound.agents.training.runs import RunConfig
from orebound.tasks.files import load_task


def with_start(config: RunConfig, from_scratch: bool = False) -> RunConfig:
    """The real game is slow and has no teachers, so a run there tunes the shipped agent."""
    task, settings = load_task(config.task), config.settings
    recipe, init = find_recipe(task, config.recipe), config.init
    if not (init or from_scratch) and config.backend == "minerl" and recipe.tunes_shipped(settings):
        init = str((PRETRAINED / task.kind).resolve())
    if not (init and recipe.play_settings):
        return config
    theirs = load_agent(init).settings
    kept = {
        name: getattr(theirs, name)
        for name in recipe.play_settings
        if hasattr(theirs, name) and getattr(settings, name) == getattr(recipe.settings, name)
    }
    return replace(config, init=init, settings=replace(settings, **kept))
