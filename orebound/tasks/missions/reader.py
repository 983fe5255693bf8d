"""Builds a task from Malmo's mission XML. What the simulator would not honour is refused."""

import hashlib
import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError

import tomli
from defusedxml import DefusedXmlException, ElementTree

from orebound.errors import OreboundError
from orebound.game.constants import DAY_TICKS, STACK_SIZE
from orebound.game.vocabulary import ALL_ITEMS, COMMANDS, ITEMS
from orebound.tasks.content import with_changes
from orebound.tasks.missions import MS_PER_TICK
from orebound.tasks.missions.elements import (
    NO_TIME_LIMIT,
    Keys,
    Reader,
    check_attributes,
    children_of,
    only_child,
    text_of,
    truth,
    type_of,
    whole,
)
from orebound.tasks.missions.scenery import ARENA_READERS, take_scene
from orebound.tasks.scene import Scene
from orebound.tasks.task import Task

_HANDLERS = tomli.loads(Path(__file__).with_name("handlers.toml").read_text(encoding="utf-8"))
_GIFTS = ("commands", "belongings", "full")  # which several handlers may give
# Of the generator options that MineRLTreechop-v0 sends, as JSON with sorted keys.
_TREECHOP_OPTIONS_SHA256 = "fcb4b330760791014e972871b8f13d6b1342148725e0c5387342357d111581fc"


def read_mission(xml: bytes | str) -> tuple[Task, Scene | None]:
    """Takes a <Mission>, or the <MissionInit> that minerl wraps it in. A void has a scene."""
    mission = _parse(xml)
    if len(mission.findall("AgentSection")) != 1:
        raise OreboundError("a mission must have exactly one AgentSection")
    keys: Keys = {}
    refused = []
    for handler in _handlers(mission):
        try:
            if handler.tag not in READERS:
                raise ValueError
            found = READERS[handler.tag](handler)
            if repeated := (found.keys() & keys.keys()) - {*_GIFTS}:
                raise ValueError(f"sets {min(repeated)} twice")
            keys |= found
        except ValueError as error:
            refused.append(f"{handler.tag} ({error})" if str(error) else handler.tag)
    if refused:
        raise OreboundError(f"the simulator does not honour {', '.join(dict.fromkeys(refused))}")
    if "world.terrain" not in keys:
        raise OreboundError("the mission has no world generator")
    scene = take_scene(keys)
    commands, belongings, full = (keys.pop(name, False) for name in _GIFTS)
    # Malmo's handlers take any item. It is minerl's specs that know only a few.
    if commands:
        keys["actions.commands"] = COMMANDS
    if (commands or belongings) and not scene:  # a void's report has the inventory
        keys |= {"observations.inventory": ALL_ITEMS, "observations.held": True}
    keys["observations.full"] = bool(full or scene)
    keys = _HANDLERS["defaults"] | {"endings.ticks": NO_TIME_LIMIT} | keys
    return Task.of(with_changes({}, keys), "the mission"), scene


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
        if element.tag in _HANDLERS["sections"]:
            pending.extend(element)
        yield element


def _section(element: Element) -> Keys:
    check_attributes(element, "SchemaVersion", mode="Survival")
    return {}


def _plain(group: dict[str, Any], element: Element) -> Keys:
    check_attributes(element, "description", **group.get("attributes", {}))
    children_of(element)
    return group.get("gives", {})


def _only(value: str, element: Element) -> Keys:
    if text_of(element) != value:
        raise ValueError(f"only {value}")
    return {}


def _generator(element: Element) -> Keys:
    check_attributes(element, "generatorOptions", "destroyAfterUse", forceReset="true")
    try:
        options = json.dumps(json.loads(element.get("generatorOptions") or "{}"), sort_keys=True)
    except RecursionError:
        raise ValueError("generatorOptions nest too deeply") from None
    if options == "{}":
        return {"world.terrain": "default"}
    if hashlib.sha256(options.encode()).hexdigest() == _TREECHOP_OPTIONS_SHA256:
        return {"world.terrain": "forest"}
    raise ValueError("generatorOptions other than none or Treechop's")


def _time_limit(element: Element) -> Keys:
    check_attributes(element, "timeLimitMs", "description")
    return {"endings.ticks": whole(element.get("timeLimitMs"), MS_PER_TICK) // MS_PER_TICK}


def _kit(element: Element) -> Keys:
    kit: dict[str, int] = {}
    stacks = {whole(each.get("slot")): each for each in children_of(element, "InventoryObject")}
    if stacks and 0 not in stacks:
        raise ValueError("items but an empty slot 0")
    for _, stack in sorted(stacks.items()):
        item = type_of(stack, ITEMS, "slot", "quantity", metadata="0")
        kit[item] = kit.get(item, 0) + whole(stack.get("quantity", "1"), 1, STACK_SIZE)
    return {"player.kit": kit}


def _video(element: Element) -> Keys:
    check_attributes(element, want_depth="false", viewpoint="0")
    children_of(element, "Width", "Height")
    return {"observations.frame": [whole(element.findtext(n), 1) for n in ("Height", "Width")]}


def _rewards(element: Element) -> Keys:
    check_attributes(element, "sparse", "excludeLoops")
    dense = not truth(element.get("sparse", "false"))
    if dense and not truth(element.get("excludeLoops", "false")):
        raise ValueError("dense rewards without excludeLoops")
    rewards = {
        type_of(item, ITEMS, "reward", amount="1"): whole(item.get("reward"))
        for item in children_of(element, "Item")
    }
    return {"rewards.possess": rewards, "rewards.dense": dense}


def _goal(element: Element) -> Keys:
    check_attributes(element)
    item = only_child(element, "Item")
    name = type_of(item, ITEMS, "amount", "description")
    return {"endings.possess": {name: whole(item.get("amount", "1"), 1)}}


def _crafting_goal(element: Element) -> Keys:
    keys = _goal(element)
    # The simulator's goal is to hold. That is the same only for one of what must be crafted.
    [(item, count)] = keys["endings.possess"].items()
    if not item.endswith("axe") or count != 1:
        raise ValueError("other than one axe or pickaxe")
    return keys


READERS: dict[str, Reader] = {
    **dict.fromkeys(_HANDLERS["sections"], _section),
    **{tag: partial(_plain, group) for group in _HANDLERS["plain"] for tag in group["tags"]},
    **ARENA_READERS,
    "MsPerTick": partial(_only, str(MS_PER_TICK)),
    "StartTime": lambda each: {"world.time": whole(text_of(each)) % DAY_TICKS},
    "AllowPassageOfTime": lambda each: {"world.time_runs": truth(text_of(each))},
    "AllowSpawning": lambda each: {"world.spawning": truth(text_of(each))},
    "Weather": partial(_only, "clear"),
    "DefaultWorldGenerator": _generator,
    "ServerQuitFromTimeUp": _time_limit,
    "Inventory": _kit,
    "BreakSpeedMultiplier": lambda each: {"world.break_speed": float(text_of(each))},
    "VideoProducer": _video,
    "RewardForPossessingItem": _rewards,
    "AgentQuitFromPossessingItem": _goal,
    "AgentQuitFromCraftingItem": _crafting_goal,
}
