"""Writes one episode of a task in a void as Malmo's mission XML."""

from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, tostring

from orebound.errors import OreboundError
from orebound.game import things
from orebound.game.constants import FULL_FOOD
from orebound.tasks.commands import EXTENT, TOP
from orebound.tasks.missions import ENTITIES, GRID, MOB_NAMES, MS_PER_TICK, VOID
from orebound.tasks.scene import Scene, stacks_of
from orebound.tasks.task import Task

_HANDLERS = (
    "ObservationFromFullStats",
    "ObservationFromRay",
    "HumanLevelCommands",
    "CameraCommands",
    "ChatCommands",
    "PauseCommand",
)


def mission_xml(task: Task, scene: Scene) -> str:
    """It has no rewards and no ending but death: the rules judge from its observations."""
    time = _tag(
        "Time",
        _value("StartTime", task.world.time),
        _value("AllowPassageOfTime", str(task.world.time_runs).lower()),
    )
    server = _tag(
        "ServerSection",
        _tag("ServerInitialConditions", time, _value("Weather", "clear")),
        _tag(
            "ServerHandlers",
            _tag("FlatWorldGenerator", generatorString=VOID, forceReset="true"),
            _tag("DrawingDecorator", *_drawings(scene)),
            _tag("ServerQuitWhenAnyAgentFinishes"),
        ),
    )
    agent = _tag(
        "AgentSection",
        _value("Name", "MineRLAgent0"),
        _tag("AgentStart", *_start(task, scene)),
        _tag("AgentHandlers", *_handlers(task)),
        mode="Survival",
    )
    about = _tag("About", _value("Summary", task.name))
    settings = _tag("ModSettings", _value("MsPerTick", MS_PER_TICK))
    mission = _tag("Mission", about, settings, server, agent)
    mission.set("xmlns", "http://ProjectMalmo.microsoft.com")
    return tostring(mission, encoding="unicode")


def _drawings(scene: Scene) -> Iterator[Element]:
    """minerl groups these by tag, which keeps the order of the blocks as they are all cuboids."""
    for block, *corners in scene.boxes:
        named = dict(zip(("x1", "y1", "z1", "x2", "y2", "z2"), corners))
        yield _tag("DrawCuboid", type=things.NAMES[block], **named)
    for thing, x, y, z in scene.items:
        yield _tag("DrawItem", type=things.NAMES[thing], x=x, y=y, z=z)
    for kind, *place in scene.summoned:
        yield _tag("DrawEntity", type=MOB_NAMES[kind], **dict(zip("xyz", place)))


def _start(task: Task, scene: Scene) -> Iterator[Element]:
    if scene.position is None:
        raise OreboundError(f"{task.name} draws nothing for the player to stand on")
    place = dict(zip("xyz", scene.position))
    yield _tag("Placement", **place, yaw=scene.yaw, pitch=scene.pitch)
    stacks = [
        _tag("InventoryObject", slot=slot, type=things.NAMES[thing], metadata=0, quantity=count)
        for slot, (thing, count, _) in enumerate(stacks_of(task.player.kit))
    ]
    yield _tag("Inventory", *stacks)
    if scene.food < FULL_FOOD:
        yield _tag("StartingFood", food=scene.food, foodSaturation=0)
    if task.world.break_speed != 1:
        yield _value("BreakSpeedMultiplier", task.world.break_speed)


def _handlers(task: Task) -> Iterator[Element]:
    height, width = task.frame_size
    yield _tag("VideoProducer", _value("Width", width), _value("Height", height))
    yield from map(_tag, _HANDLERS)
    yield _tag("ObservationFromFullInventory", flat="false")
    everywhere = {"xrange": 4 * EXTENT, "yrange": TOP, "zrange": 4 * EXTENT}
    yield _tag("ObservationFromNearbyEntities", _tag("Range", name=ENTITIES, **everywhere))
    corners = (_tag(end, **dict(zip("xyz", cell))) for end, cell in zip(("min", "max"), task.grid))
    yield _tag("ObservationFromGrid", _tag("Grid", *corners, name=GRID))


def _tag(tag: str, /, *children: Element, **attributes: Any) -> Element:
    element = Element(tag, {name: _decimal(value) for name, value in attributes.items()})
    element.extend(children)
    return element


def _value(tag: str, value: Any) -> Element:
    element = Element(tag)
    element.text = _decimal(value)
    return element


def _decimal(value: Any) -> str:
    """The schema allows no exponent."""
    return f"{value:.6f}" if isinstance(value, float) else str(value)
