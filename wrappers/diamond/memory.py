"""What the agent remembers: its own actions, and what they brought in."""

from dataclasses import dataclass, field
from typing import Any

from orebound.macro import Macro, chain, macro
from orebound.wrappers.player import Player


@dataclass
class Memory:
    pitch: float = 0.0
    yaw: float = 0.0
    # The table and furnace that stand nearby, in order of placing, with the view that faces each.
    stations: dict[str, tuple[float, float]] = field(default_factory=dict)
    course: float | None = None  # the yaw to go back to once they are packed up
    looks: int = 0  # turns on the spot, one after another
    strides: int = 0  # moves since the last of those
    last_gain: int = 0  # the tick at which the inventory last grew
    carried: int = 0  # how many things it held then
    digs: int = 0  # of the miner, one after another
    dry: int = 0  # of those, the latest that brought nothing in
    slow: int = 0  # blocks of the shaft, one after another, that each took several digs
    surfaced: int = -1  # the tick at which it last swam up from a shallow shaft
    # When it last went for ore, how much it had, and whether the time before had been in vain.
    vein: tuple[int, int, bool] = (0, 0, False)
    straight: int = 0  # level digs since it last did anything else but mine ore
    detour: int = 0  # digs to go, away from a danger, before the shaft carries on
    wall: tuple[int, int] = (0, 0)  # the last action that walled something off, and its tick
    shuffles: int = 0  # small moves, one after another
    in_vain: int = 0  # how often it has dug a step for too long
    carried_at_step: int = 0  # how many things it held at the last step down
    sounded: str = ""  # the block with which it has found a floor for the next step
    depth: int = 0  # steps taken down the shaft
    levellings: int = 0  # how often the miner has judged that it is at the bottom
    next_check: int = 0  # the tick at which it will look to its bearings
    doubts: list[int] = field(default_factory=list)  # the turns that the last checks advised
    unlit: float = 1.0  # blocks that it has come since the last torch
    last_torch: int = 0  # a tick
    iron_pickaxes: int = 0  # at the last count
    iron_uses: float = 0.0  # left in them all, by the count of swings
    # Since it passed a diamond that it could not take: a yaw for each dig, first that of the find.
    trail: list[float] = field(default_factory=list)
    trail_drops: bool = False  # whether it has stepped down on that way

    def look(self, pitch: float, yaw: float, **action: Any) -> Macro:
        """One tick that turns the camera to these angles.

        The pitch stops at straight up or down, so overshooting makes good any turn that was lost.
        """
        down = 2 * pitch if abs(pitch) == 90 else pitch - self.pitch
        turn = down, (yaw - self.yaw + 180) % 360 - 180
        self.pitch, self.yaw = pitch, yaw
        return macro(camera=turn, **action)

    def look_afresh(self, pitch: float, yaw: float, **action: Any) -> Macro:
        """Two ticks, which reach this pitch from any."""
        return chain(self.look(-90, yaw, **action), self.look(pitch, yaw, **action))

    def stalled(self, player: Player) -> int:
        """Ticks since the inventory last reached a new high: digging up its own wall is no gain."""
        carried = int(player.inventory.sum())
        if carried > self.carried:
            self.carried, self.last_gain = carried, player.ticks
        return player.ticks - self.last_gain

    def note_gain(self, player: Player) -> int:
        """How many things have come in since the last dig. It counts the digs that were dry."""
        carried = int(player.inventory.sum())
        gained, self.carried_at_step = max(carried - self.carried_at_step, 0), carried
        self.dry = 0 if gained else self.dry + 1
        return gained
