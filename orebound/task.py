"""A task is data. Both backends are built from it."""

import math
from dataclasses import dataclass, field, replace
from numbers import Integral, Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from orebound.arena.senses import Grid
from orebound.errors import OreboundError
from orebound.game.vocabulary import MILESTONE_REWARDS

if TYPE_CHECKING:
    from orebound.arena.description import Arena

MAX_FRAME_SIZE = 4096


@dataclass(frozen=True)
class Task:
    name: str
    max_ticks: int
    # Whether the commands (place, craft...) act and the inventory is shown. Treechop has neither.
    obtain: bool = True
    # An item pays for the first one held or, if dense, for each above its earlier peak count.
    rewards: dict[str, int] = field(default_factory=dict)
    dense: bool = False
    goal: tuple[str, int] | None = None  # holding this many of the item ends the episode
    kit: dict[str, int] = field(default_factory=dict)  # the first item is in hand
    terrain: Literal["default", "forest", "empty"] = "default"
    world: Path | None = None  # a Minecraft save to play in, in place of that terrain
    start_time: int = 6000
    time_runs: bool = True
    mobs: bool = True
    break_speed: float = 1.0
    frame_size: tuple[int, int] = (64, 64)  # height, width
    random_looks: bool = False  # textures, colours, gamma and field of view differ by episode
    grid: Grid | None = None  # with one, the backend has Malmo's observations: `sense`
    arena: "Arena | None" = None  # the task file that this came from

    def __post_init__(self) -> None:
        if not isinstance(self.max_ticks, Integral) or self.max_ticks < 1:
            raise OreboundError(f"max_ticks must be a whole number above 0, not {self.max_ticks!r}")
        if not isinstance(self.break_speed, Real) or not 0 < self.break_speed < math.inf:
            raise OreboundError(f"break_speed must be a number above 0, not {self.break_speed!r}")
        sides = self.frame_size
        if len(sides) != 2 or not all(
            isinstance(side, Integral) and 0 < side <= MAX_FRAME_SIZE for side in sides
        ):
            raise OreboundError(
                f"frame_size must be a height and a width from 1 to {MAX_FRAME_SIZE}, not {sides!r}"
            )

    @property
    def minerl_id(self) -> str:
        return f"MineRL{self.name}-v0"

    @property
    def label(self) -> str:
        return self.name if self.arena else self.minerl_id

    @property
    def reference(self) -> str | dict[str, Any]:
        """How runs and agents store it. An arena goes in whole, as its file may change."""
        return self.arena.as_dict() if self.arena else self.minerl_id

    @property
    def standard_rules(self) -> bool:
        """Whether scores compare with those of the MineRL env of this name, on any terrain."""
        plain = replace(self, world=None, random_looks=False)
        return self.grid is None and plain == TASKS.get(self.name)


_DIAMOND = Task("ObtainDiamond", 18000, rewards=MILESTONE_REWARDS, goal=("diamond", 1))
_IRON_PICKAXE = Task(
    "ObtainIronPickaxe",
    6000,
    rewards={item: reward for item, reward in MILESTONE_REWARDS.items() if item != "diamond"},
    goal=("iron_pickaxe", 1),
)
TASKS = {
    task.name: task
    for task in (
        Task(
            "Treechop",
            8000,
            obtain=False,
            rewards={"log": 1},
            dense=True,
            goal=("log", 64),
            kit={"iron_axe": 1},
            terrain="forest",
            start_time=0,
            time_runs=False,
        ),
        _DIAMOND,
        replace(_DIAMOND, name="ObtainDiamondDense", dense=True),
        _IRON_PICKAXE,
        replace(_IRON_PICKAXE, name="ObtainIronPickaxeDense", dense=True),
        # DreamerV3's setting. Play goes on after the diamond.
        Task(
            "DreamerDiamond",
            36000,
            rewards=dict.fromkeys(MILESTONE_REWARDS, 1),
            start_time=0,
            break_speed=100.0,
            grid=Grid(),
        ),
        Task("Sandbox", 18000, terrain="empty", mobs=False),
    )
}
