"""Writes one episode of a task in a void as Malmo's mission XML, by the template mission.xml."""

import jinja2

from orebound.errors import OreboundError
from orebound.game import constants, things
from orebound.tasks import commands, missions
from orebound.tasks.scene import Scene, stacks_of
from orebound.tasks.task import Task

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(missions.__name__, ""),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    finalize=lambda value: f"{value:.6f}" if isinstance(value, float) else value,  # no exponent
)
_NAMES = vars(missions) | {"NAMES": things.NAMES.tolist(), "FULL_FOOD": constants.FULL_FOOD}
_NAMES |= {"EXTENT": commands.EXTENT, "TOP": commands.TOP, "stacks_of": stacks_of}


def mission_xml(task: Task, scene: Scene) -> str:
    if scene.position is None:
        raise OreboundError(f"{task.name} draws nothing for the player to stand on")
    return _TEMPLATES.get_template("mission.xml").render(_NAMES, task=task, scene=scene)
