"""Builds a task from Malmo's mission XML. What the simulator would not honour is refused."""

import hashlib
import json
from collections.abc import Callable, Iterator
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from orebound.errors import OreboundError
from orebound.game.things import BY_NAME
from orebound.task import Task

MS_PER_TICK = 50
NO_TIME_LIMIT = 2**31 - 1
STACK_SIZE = 64
# Of the generator options that MineRLTreechop-v0 sends, as JSON with sorted keys.
_TREECHOP_OPTIONS_SHA256 = "fcb4b330760791014e972871b8f13d6b1342148725e0c5387342357d111581fc"

Settings = dict[str, Any]  # some fields of a Task
Reader = Callable[[Element], Settings]


def task_from_xml(xml: bytes | str) -> Task:
    """Takes a <Mission>, or the <MissionInit> that minerl wraps it in."""
    mission = _parse(xml)
    if len(mission.findall("AgentSection")) != 1:
        raise OreboundError("a mission must have exactly one AgentSection")
    settings: Settings = {}
    refused = []
    for handler in _handlers(mission):
        try:
            found = READERS.get(handler.tag, _unknown)(handler)
            if repeated := (found.keys() & settings.keys()) - {"obtain"}:
                raise ValueError(f"sets {min(repeated)} twice")
            settings |= found
        except ValueError as error:
            refused.append(f"{handler.tag} ({error})" if str(error) else handler.tag)
    if refused:
        raise OreboundError(f"the simulator does not honour {', '.join(dict.fromkeys(refused))}")
    if "terrain" not in settings:
        raise OreboundError("the mission has no world generator")
    return Task(**_MALMO_DEFAULTS | settings)


def _parse(xml: bytes | str) -> Element:
    try:
        root: Element = ElementTree.fromstring(xml, forbid_dtd=True)
    except (ParseError, DefusedXmlException, LookupError, ValueError) as error:
        raise OreboundError(f"the mission is not plain XML: {error}") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    mission = next(root.iter("Mission"), None)
    if mission is None:
        raise OreboundError("the XML holds no Mission")
    return mission


def _handlers(mission: Element) -> Iterator[Element]:
    pending = [mission]
    for element in pending:
        if element.tag in SECTIONS:
            pending.extend(element)
        yield element


def _attributes(element: Element, *free: str, **fixed: str) -> None:
    """Refuses any attribute but the free ones and the fixed ones at their one value."""
    for name, value in element.attrib.items():
        if name not in free and "{" not in name and fixed.get(name) != value.strip():
            raise ValueError(f"{name}={value[:40]!r}")


def _children(element: Element, *tags: str) -> list[Element]:
    for child in element:
        if child.tag not in tags:
            raise ValueError(child.tag)
    return list(element)


def _text(element: Element) -> str:
    return (element.text or "").strip()


def _truth(text: str) -> bool:
    if text not in ("true", "false", "1", "0"):
        raise ValueError(f"{text[:40]!r} is neither true nor false")
    return text in ("true", "1")


def _whole(text: str | None, low: int = 0, high: int = NO_TIME_LIMIT) -> int:
    number = float(text or "nan")
    if not (low <= number <= high and number.is_integer()):
        raise ValueError(f"{text!r:.40} is not a whole number from {low} to {high}")
    return int(number)


def _item(element: Element) -> str:
    _children(element)
    name = element.get("type", "")
    if name not in BY_NAME or name == "air":
        raise ValueError(f"unknown item {name[:40]!r}")
    return name


def _unknown(element: Element) -> Settings:
    raise ValueError


def _section(element: Element) -> Settings:
    _attributes(element, "SchemaVersion", mode="Survival")
    return {}


def _flag(settings: Settings, **fixed: str) -> Reader:
    """A handler with nothing to choose."""

    def read(element: Element) -> Settings:
        _attributes(element, "description", **fixed)
        _children(element)
        return settings

    return read


def _only(value: str) -> Reader:
    def read(element: Element) -> Settings:
        if _text(element) != value:
            raise ValueError(f"only {value}")
        return {}

    return read


def _generator(element: Element) -> Settings:
    _attributes(element, "generatorOptions", "destroyAfterUse", forceReset="true")
    try:
        options = json.dumps(json.loads(element.get("generatorOptions") or "{}"), sort_keys=True)
    except RecursionError:
        raise ValueError("generatorOptions nest too deeply") from None
    if options == "{}":
        return {"terrain": "default"}
    if hashlib.sha256(options.encode()).hexdigest() == _TREECHOP_OPTIONS_SHA256:
        return {"terrain": "forest"}
    raise ValueError("generatorOptions other than none or Treechop's")


def _time_limit(element: Element) -> Settings:
    _attributes(element, "timeLimitMs", "description")
    return {"max_ticks": _whole(element.get("timeLimitMs"), MS_PER_TICK) // MS_PER_TICK}


def _kit(element: Element) -> Settings:
    kit: dict[str, int] = {}
    stacks = {_whole(each.get("slot")): each for each in _children(element, "InventoryObject")}
    if stacks and 0 not in stacks:
        raise ValueError("items but an empty slot 0")
    for _, stack in sorted(stacks.items()):
        _attributes(stack, "slot", "type", "quantity", metadata="0")
        item = _item(stack)
        kit[item] = kit.get(item, 0) + _whole(stack.get("quantity", "1"), 1, STACK_SIZE)
    return {"kit": kit}


def _video(element: Element) -> Settings:
    _attributes(element, want_depth="false", viewpoint="0")
    _children(element, "Width", "Height")
    return {"frame_size": tuple(_whole(element.findtext(side), 1) for side in ("Height", "Width"))}


def _rewards(element: Element) -> Settings:
    _attributes(element, "sparse", "excludeLoops")
    dense = not _truth(element.get("sparse", "false"))
    if dense and not _truth(element.get("excludeLoops", "false")):
        raise ValueError("dense rewards without excludeLoops")
    rewards = {}
    for item in _children(element, "Item"):
        _attributes(item, "type", "reward", amount="1")
        rewards[_item(item)] = _whole(item.get("reward"))
    return {"rewards": rewards, "dense": dense}


def _goal(element: Element) -> Settings:
    _attributes(element)
    items = _children(element, "Item")
    if len(items) != 1:
        raise ValueError("other than one item")
    _attributes(items[0], "type", "amount", "description")
    return {"goal": (_item(items[0]), _whole(items[0].get("amount", "1"), 1))}


def _crafting_goal(element: Element) -> Settings:
    settings = _goal(element)
    # The simulator's goal is to hold. That is the same only for one of what must be crafted.
    if not settings["goal"][0].endswith("axe") or settings["goal"][1] != 1:
        raise ValueError("other than one axe or pickaxe")
    return settings


_MALMO_DEFAULTS: Settings = {
    "name": "Mission",
    "max_ticks": NO_TIME_LIMIT,
    "obtain": False,
    "start_time": 0,
    "mobs": False,
}
SECTIONS = (
    "Mission",
    "About",
    "ModSettings",
    "ServerSection",
    "ServerInitialConditions",
    "Time",
    "ServerHandlers",
    "AgentSection",
    "AgentStart",
    "AgentHandlers",
)
_NO_EFFECT = (
    "Description",
    "Name",
    "ServerQuitWhenAnyAgentFinishes",
    "HumanLevelCommands",
    "CameraCommands",
    # minerl adds these three to every mission, and none of its own envs reads them.
    "FileBasedPerformanceProducer",
    "ObservationFromDamage",
    "PauseCommand",
)
_OBTAIN = (
    "ObservationFromFullInventory",
    "ObservationFromEquippedItem",
    "PlaceCommands",
    "EquipCommands",
    "SimpleCraftCommands",
    "NearbyCraftCommands",
    "NearbySmeltCommands",
)
READERS: dict[str, Reader] = {
    **dict.fromkeys(SECTIONS, _section),
    **dict.fromkeys(_NO_EFFECT, _flag({})),
    **dict.fromkeys(_OBTAIN, _flag({"obtain": True}, flat="false")),
    "Summary": lambda each: {"name": _text(each).removeprefix("MineRL").removesuffix("-v0")},
    "MsPerTick": _only(str(MS_PER_TICK)),
    "StartTime": lambda each: {"start_time": _whole(_text(each))},
    "AllowPassageOfTime": lambda each: {"time_runs": _truth(_text(each))},
    "AllowSpawning": lambda each: {"mobs": _truth(_text(each))},
    "Weather": _only("clear"),
    "DefaultWorldGenerator": _generator,
    "ServerQuitFromTimeUp": _time_limit,
    "Inventory": _kit,
    "BreakSpeedMultiplier": lambda each: {"break_speed": float(_text(each))},
    "VideoProducer": _video,
    "RewardForPossessingItem": _rewards,
    "AgentQuitFromPossessingItem": _goal,
    "AgentQuitFromCraftingItem": _crafting_goal,
}
