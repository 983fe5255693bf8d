"""Reads the parts of a mission that make it an arena."""

from dataclasses import fields
from xml.etree.ElementTree import Element

import numpy as np

from orebound.errors import OreboundError
from orebound.game.constants import FULL_FOOD
from orebound.game.vocabulary import BLOCKS, ITEMS
from orebound.tasks.commands import EXTENT, TOP
from orebound.tasks.missions import ENTITIES, GRID, MOB_KINDS, VOID
from orebound.tasks.missions.elements import (
    Keys,
    Reader,
    check_attributes,
    children_of,
    only_child,
    type_of,
    whole,
)
from orebound.tasks.raw import MAX_GRID_REACH
from orebound.tasks.scene import Scene

MAX_CUBOID_CELLS = 2**25  # all together
_CORNERS = ("x1", "y1", "z1", "x2", "y2", "z2")


def take_scene(keys: Keys) -> Scene | None:
    """Moves a scene's fields out of the keys."""
    given = {each.name: keys.pop(each.name) for each in fields(Scene) if each.name in keys}
    void = keys["world.terrain"] == "void"
    if not given and not void:
        return None
    if not void or not {"boxes", "position"} <= given.keys():
        raise OreboundError(
            "the simulator honours FlatWorldGenerator, DrawingDecorator and Placement only "
            "together, and StartingFood only with them"
        )
    return Scene(**given)


def _number(element: Element, name: str, limit: float, default: str = "nan") -> float:
    if not abs(number := float(element.get(name, default))) <= limit:
        raise ValueError(f"{name} is not from {-limit} to {limit}")
    return number


def _point(element: Element) -> tuple[float, float, float]:
    x, z = (_number(element, name, EXTENT + 1) for name in "xz")
    return x, _number(element, "y", TOP), z


def _cell(element: Element, *names: str) -> list[int]:
    limits = {"x": (-EXTENT, EXTENT), "y": (0, TOP), "z": (-EXTENT, EXTENT)}
    return [whole(element.get(name), *limits[name[0]]) for name in names]


def _void(element: Element) -> Keys:
    check_attributes(element, "destroyAfterUse", forceReset="true", generatorString=VOID)
    if "generatorString" not in element.attrib:
        raise ValueError(f"only {VOID}")
    return {"world.terrain": "void"}


def _drawings(element: Element) -> Keys:
    boxes, items, mobs = [], [], []
    for each in children_of(element, "DrawCuboid", "DrawBlock", "DrawItem", "DrawEntity"):
        if each.tag == "DrawCuboid":
            corners = np.sort(np.reshape(_cell(each, *_CORNERS), (2, 3)), axis=0)
            boxes.append([BLOCKS[type_of(each, BLOCKS, *_CORNERS)], *corners.flat])
        elif each.tag == "DrawBlock":
            boxes.append([BLOCKS[type_of(each, BLOCKS, *"xyz")], *_cell(each, *"xyzxyz")])
        elif each.tag == "DrawItem":
            items.append((ITEMS[type_of(each, ITEMS, *"xyz")], *_cell(each, *"xyz")))
        else:
            mobs.append((MOB_KINDS[type_of(each, MOB_KINDS, *"xyz")], *_point(each)))
    rows = np.array(boxes, np.int64).reshape(-1, 7)
    if (rows[:, 4:] - rows[:, 1:4] + 1).prod(axis=1).sum() > MAX_CUBOID_CELLS:
        raise ValueError(f"over {MAX_CUBOID_CELLS:,} blocks")
    return {"boxes": rows.tolist(), "items": items, "summoned": mobs}


def _placement(element: Element) -> Keys:
    check_attributes(element, *"xyz", "yaw", "pitch")
    yaw, pitch = _number(element, "yaw", 360, "0"), _number(element, "pitch", 90, "0")
    return {"position": _point(element), "yaw": yaw, "pitch": pitch}


def _food(element: Element) -> Keys:
    check_attributes(element, "food", foodSaturation="0")
    return {"food": whole(element.get("food"), 0, FULL_FOOD - 1)}


def _entities(element: Element) -> Keys:
    ranges = only_child(element, "Range")
    check_attributes(ranges, "xrange", "yrange", "zrange", name=ENTITIES)
    if not all(float(ranges.get(f"{axis}range", 0)) >= 2 * EXTENT for axis in "xyz"):
        raise ValueError(f"a range under {2 * EXTENT}")
    return {"full": True}


def _grid(element: Element) -> Keys:
    check_attributes(grid := only_child(element, "Grid"), name=GRID)
    low, high = (
        tuple(whole(end.get(axis), -MAX_GRID_REACH, MAX_GRID_REACH) for axis in "xyz")
        for end in children_of(grid, "min", "max")
    )
    if any(least > most for least, most in zip(low, high)):
        raise ValueError("min exceeds max")
    return {"observations.grid": {"from": low, "to": high}, "full": True}


ARENA_READERS: dict[str, Reader] = {
    "FlatWorldGenerator": _void,
    "DrawingDecorator": _drawings,
    "Placement": _placement,
    "StartingFood": _food,
    "ObservationFromNearbyEntities": _entities,
    "ObservationFromGrid": _grid,
}
