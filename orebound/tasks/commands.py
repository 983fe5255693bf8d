"""What a task may do that is no key press. Each is a chat command of Minecraft 1.11."""

import math
import re
from collections.abc import Callable
from typing import NamedTuple

from orebound.errors import OreboundError
from orebound.game import things
from orebound.game.vocabulary import MOBS

EXTENT, TOP = 40, 250  # the most that x and z may be from 0, and y, in what a task draws
DIFFICULTIES = ("hard", "normal", "easy")
EFFECTS = ("water_breathing", "saturation")
ARMOUR = {
    "diamond_helmet": "head",
    "diamond_chestplate": "chest",
    "diamond_leggings": "legs",
    "diamond_boots": "feet",
}
assert ARMOUR.keys() <= things.BY_NAME.keys()


class Teleport(NamedTuple):
    x: float
    y: float
    z: float
    yaw: float
    pitch: float

    def chat(self) -> str:
        return f"/tp @p {_decimals(*self)}"


class Summon(NamedTuple):
    """The mob never despawns. One that is `still` neither moves nor attacks."""

    mob: str
    x: float
    y: float
    z: float
    still: bool = False

    def chat(self) -> str:
        tags = f"{{PersistenceRequired:1,NoAI:{self.still:d}}}"
        return f"/summon {self.mob} {_decimals(self.x, self.y, self.z)} {tags}"


class Remove(NamedTuple):
    """Takes away the mobs and items that reach into the cell around this point."""

    x: float
    y: float
    z: float

    def chat(self) -> str:
        x, y, z = map(math.floor, self)
        return f"/kill @e[x={x},y={y},z={z},dx=0,dy=0,dz=0,type=!player]"


class Wear(NamedTuple):
    item: str

    def chat(self) -> str:
        return f"/replaceitem entity @p slot.armor.{ARMOUR[self.item]} {self.item}"


class Effect(NamedTuple):
    """Water breathing holds the air for `amount` seconds; saturation gives that much food."""

    name: str
    amount: int

    def chat(self) -> str:
        return f"/effect @p {self.name} {self.amount} 0 true"


class Difficulty(NamedTuple):
    level: str

    def chat(self) -> str:
        return f"/difficulty {self.level}"


class GameRule(NamedTuple):
    name: str
    on: bool

    def chat(self) -> str:
        return f"/gamerule {self.name} {str(self.on).lower()}"


Command = Teleport | Summon | Remove | Wear | Effect | Difficulty | GameRule
# The game arms only the skeletons that spawn by themselves, and DrawEntity takes no equipment.
ARM_SKELETONS = "/replaceitem entity @e[type=skeleton] slot.weapon.mainhand bow"
REGENERATION, FEEDBACK = "naturalRegeneration", "sendCommandFeedback"


def _decimals(*numbers: float) -> str:
    """The game would move a whole number to the middle of its cell."""
    return " ".join(f"{number:.6f}" for number in numbers)


def _point(*parts: str) -> tuple[float, float, float]:
    x, y, z = map(float, parts)
    if max(abs(x), abs(z)) > EXTENT + 1 or abs(y) > TOP + 1:
        raise OreboundError(f"{x:g} {y:g} {z:g} lies outside any arena")
    return x, y, z


_N = r"(-?\d{1,9}(?:\.\d+)?)"
_READERS: dict[str, Callable[..., Command]] = {
    rf"/tp @p {_N} {_N} {_N} {_N} {_N}": lambda x, y, z, yaw, pitch: Teleport(
        *_point(x, y, z), float(yaw), float(pitch)
    ),
    rf"/summon ({'|'.join(MOBS)}) {_N} {_N} {_N} {{PersistenceRequired:1,NoAI:([01])}}": (
        lambda mob, x, y, z, still: Summon(mob, *_point(x, y, z), still == "1")
    ),
    rf"/kill @e\[x={_N},y={_N},z={_N},dx=0,dy=0,dz=0,type=!player]": (
        lambda *point: Remove(*_point(*point))
    ),
    rf"/replaceitem entity @p slot\.armor\.\w+ ({'|'.join(ARMOUR)})": Wear,
    rf"/effect @p ({'|'.join(EFFECTS)}) (\d{{1,6}}) 0 true": lambda name, n: Effect(name, int(n)),
    rf"/difficulty ({'|'.join(DIFFICULTIES)})": Difficulty,
    rf"/gamerule ({REGENERATION}|{FEEDBACK}) (true|false)": (
        lambda name, on: GameRule(name, on == "true")
    ),
}


def from_chat(line: str) -> Command:
    """Reads what `chat` writes."""
    for pattern, read in _READERS.items():
        if found := re.fullmatch(pattern, line):
            return read(*found.groups())
    raise OreboundError(f"the simulator does not honour the chat command {line[:60]!r}")
