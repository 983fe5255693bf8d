"""Builds a task from Malmo's mission XML. What the simulator would not honour is refused."""

import hashlib
import json
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from orebound.errors import OreboundError
from orebound.game.constants import STACK_SIZE
from orebound.game.vocabulary import ALL_ITEMS, COMMANDS
from orebound.tasks.content import with_changes
from orebound.tasks.missions import MS_PER_TICK
from orebound.tasks.missions.elements import (
    NO_TIME_LIMIT,
    Reader,
    Settings,
    check_attributes,
    children_of,
    item_of,
    text_of,
    truth,
    whole,
)
from orebound.tasks.missions.scenery import ARENA_READERS, take_scene
from orebound.tasks.scene import Scene
from orebound.tasks.task import Task

# Of the generator options that MineRLTreechop-v0 sends, as JSON with sorted keys.
_TREECHOP_OPTIONS_SHA256 = "fcb4b330760791014e972871b8f13d6b1342148725e0c5387342357d111581fc"


def read_mission(xml: bytes | str) -> tuple[Task, Scene | None]:
    """Takes a <Mission>, or the <MissionInit> that minerl wraps it in. A void has a scene."""
    mission = _parse(xml)
    if len(mission.findall("AgentSection")) != 1:
        raise OreboundError("a mission must have exactly one AgentSection")
    settings: Settings = {}
    refused = []
    for handler in _handlers(mission):
        try:
            found = READERS.get(handler.tag, _unknown)(handler)
            if repeated := (found.keys() & settings.keys()) - {"has_items", "observations.full"}:
                raise ValueError(f"sets {min(repeated)} twice")
            settings |= found
        except ValueError as error:
            refused.append(f"{handler.tag} ({error})" if str(error) else handler.tag)
    if refused:
        raise OreboundError(f"the simulator does not honour {', '.join(dict.fromkeys(refused))}")
    if "world.terrain" not in settings:
        raise OreboundError("the mission has no world generator")
    scene = take_scene(settings)
    if settings.pop("has_items", False) and not scene:
        settings |= _ITEM_SETTINGS
    settings = _MALMO_DEFAULTS | settings | ({"observations.full": True} if scene else {})
    return Task.of(with_changes({}, settings), "the mission"), scene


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


def _unknown(element: Element) -> Settings:
    raise ValueError


def _section(element: Element) -> Settings:
    check_attributes(element, "SchemaVersion", mode="Survival")
    return {}


def _flag(settings: Settings, **fixed: str) -> Reader:
    """A handler with nothing to choose."""

    def read(element: Element) -> Settings:
        check_attributes(element, "description", **fixed)
        children_of(element)
        return settings

    return read


def _only(value: str) -> Reader:
    def read(element: Element) -> Settings:
        if text_of(element) != value:
            raise ValueError(f"only {value}")
        return {}

    return read


def _generator(element: Element) -> Settings:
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


def _time_limit(element: Element) -> Settings:
    check_attributes(element, "timeLimitMs", "description")
    return {"endings.ticks": whole(element.get("timeLimitMs"), MS_PER_TICK) // MS_PER_TICK}


def _kit(element: Element) -> Settings:
    kit: dict[str, int] = {}
    stacks = {whole(each.get("slot")): each for each in children_of(element, "InventoryObject")}
    if stacks and 0 not in stacks:
        raise ValueError("items but an empty slot 0")
    for _, stack in sorted(stacks.items()):
        check_attributes(stack, "slot", "type", "quantity", metadata="0")
        item = item_of(stack)
        kit[item] = kit.get(item, 0) + whole(stack.get("quantity", "1"), 1, STACK_SIZE)
    return {"player.kit": kit}


def _video(element: Element) -> Settings:
    check_attributes(element, want_depth="false", viewpoint="0")
    children_of(element, "Width", "Height")
    return {
        "observations.frame": tuple(
            whole(element.findtext(side), 1) for side in ("Height", "Width")
        )
    }


def _rewards(element: Element) -> Settings:
    check_attributes(element, "sparse", "excludeLoops")
    dense = not truth(element.get("sparse", "false"))
    if dense and not truth(element.get("excludeLoops", "false")):
        raise ValueError("dense rewards without excludeLoops")
    rewards = {}
    for item in children_of(element, "Item"):
        check_attributes(item, "type", "reward", amount="1")
        rewards[item_of(item)] = whole(item.get("reward"))
    return {"rewards.possess": rewards, "rewards.dense": dense}


def _goal(element: Element) -> Settings:
    check_attributes(element)
    items = children_of(element, "Item")
    if len(items) != 1:
        raise ValueError("other than one item")
    check_attributes(items[0], "type", "amount", "description")
    return {"endings.possess": {item_of(items[0]): whole(items[0].get("amount", "1"), 1)}}


def _crafting_goal(element: Element) -> Settings:
    settings = _goal(element)
    # The simulator's goal is to hold. That is the same only for one of what must be crafted.
    [(item, count)] = settings["endings.possess"].items()
    if not item.endswith("axe") or count != 1:
        raise ValueError("other than one axe or pickaxe")
    return settings


_MALMO_DEFAULTS: Settings = {
    "name": "Mission",
    "world.time": 0,
    "world.time_runs": True,
    "actions.keyboard": True,
    "observations.frame": (64, 64),
    "endings.ticks": NO_TIME_LIMIT,
}
# Malmo's handlers take any item. It is minerl's specs that know only a few.
_ITEM_SETTINGS: Settings = {
    "actions.commands": COMMANDS,
    "observations.inventory": ALL_ITEMS,
    "observations.held": True,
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
    "Summary",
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
    **dict.fromkeys(_OBTAIN, _flag({"has_items": True}, flat="false")),
    **dict.fromkeys(
        ("ObservationFromFullStats", "ChatCommands"), _flag({"observations.full": True})
    ),
    "ObservationFromRay": _flag({"observations.full": True}, includeNBT="false"),
    **ARENA_READERS,
    "MsPerTick": _only(str(MS_PER_TICK)),
    "StartTime": lambda each: {"world.time": whole(text_of(each)) % 24000},
    "AllowPassageOfTime": lambda each: {"world.time_runs": truth(text_of(each))},
    "AllowSpawning": lambda each: {"world.spawning": truth(text_of(each))},
    "Weather": _only("clear"),
    "DefaultWorldGenerator": _generator,
    "ServerQuitFromTimeUp": _time_limit,
    "Inventory": _kit,
    "BreakSpeedMultiplier": lambda each: {"world.break_speed": float(text_of(each))},
    "VideoProducer": _video,
    "RewardForPossessingItem": _rewards,
    "AgentQuitFromPossessingItem": _goal,
    "AgentQuitFromCraftingItem": _crafting_goal,
}
