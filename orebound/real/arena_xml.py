"""Writes one episode of an arena as Malmo's mission XML."""

from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, tostring

from orebound.arena.layout import EXTENT, FULL_FOOD, TOP, Layout
from orebound.game import things
from orebound.real.report import ENTITIES, GRID, MOB_NAMES
from orebound.task import Task

VOID = "3;minecraft:air;1;"  # a flat world of one layer of air, in the plains
# The game arms only the skeletons that spawn by themselves, and DrawEntity takes no equipment.
ARM_SKELETONS = "/replaceitem entity @e[type=skeleton] slot.weapon.mainhand bow"
_HANDLERS = (
    "ObservationFromFullStats",
    "ObservationFromRay",
    "HumanLevelCommands",
    "CameraCommands",
    "ChatCommands",
    "PauseCommand",
)


def mission_xml(task: Task, layout: Layout) -> str:
    """It has no rewards and no ending but death: the rules judge from its observations."""
    time = _tag(
        "Time",
        _value("StartTime", task.start_time),
        _value("AllowPassageOfTime", str(task.time_runs).lower()),
    )
    server = _tag(
        "ServerSection",
        _tag("ServerInitialConditions", time, _value("Weather", "clear")),
        _tag(
            "ServerHandlers",
            _tag("FlatWorldGenerator", generatorString=VOID, forceReset="true"),
            _tag("DrawingDecorator", *_drawings(layout)),
            _tag("ServerQuitWhenAnyAgentFinishes"),
        ),
    )
    agent = _tag(
        "AgentSection",
        _value("Name", "MineRLAgent0"),
        _tag("AgentStart", *_start(task, layout)),
        _tag("AgentHandlers", *_handlers(task)),
        mode="Survival",
    )
    about = _tag("About", _value("Summary", task.name))
    settings = _tag("ModSettings", _value("MsPerTick", 50))
    mission = _tag("Mission", about, settings, server, agent)
    mission.set("xmlns", "http://ProjectMalmo.microsoft.com")
    return tostring(mission, encoding="unicode")


def _drawings(layout: Layout) -> Iterator[Element]:
    """minerl groups these by tag, which keeps the order of the blocks as they are all cuboids."""
    for block, *corners in layout.boxes.tolist():
        named = dict(zip(("x1", "y1", "z1", "x2", "y2", "z2"), corners))
        yield _tag("DrawCuboid", type=things.NAMES[block], **named)
    for thing, x, y, z in layout.items:
        yield _tag("DrawItem", type=things.NAMES[thing], x=x, y=y, z=z)
    for kind, *place in layout.summoned:
        yield _tag("DrawEntity", type=MOB_NAMES[kind], **dict(zip("xyz", place)))


def _start(task: Task, layout: Layout) -> Iterator[Element]:
    place = dict(zip("xyz", layout.position))
    yield _tag("Placement", **place, yaw=layout.yaw, pitch=layout.pitch)
    stacks = [
        _tag("InventoryObject", slot=slot, type=item, metadata=0, quantity=count)
        for slot, (item, count) in enumerate(task.kit.items())
    ]
    yield _tag("Inventory", *stacks)
    if layout.food < FULL_FOOD:
        yield _tag("StartingFood", food=layout.food, foodSaturation=0)
    if task.break_speed != 1:
        yield _value("BreakSpeedMultiplier", task.break_speed)


def _handlers(task: Task) -> Iterator[Element]:
    assert task.grid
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
