"""One client's connection. minerl 0.4 opens a new one for every episode."""

import json
import re
import secrets
import socket
import struct
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from orebound.arena.senses import Grid
from orebound.backend import Ending, Outcome
from orebound.errors import OreboundError
from orebound.game.things import BY_NAME, DURABILITY, NAMES, SHOWN_AS
from orebound.game.vocabulary import HELD_TYPES, INVENTORY_ITEMS
from orebound.real.mission import read_mission
from orebound.real.report import write_report
from orebound.real.serve import wire
from orebound.real.serve.commands import Controls
from orebound.sim.venue import SimulatedVenue
from orebound.task import Task

HELLO = b"<MalmoEnv0.37.0/>"
OK = struct.pack("!I", 1)
SEEDS = 2**63
_STEP = re.compile(rb"<StepClient0>(.*)</StepClient0 ?>", re.DOTALL)
# Episode id, role, resets, agents, whether in lockstep, and perhaps a seed.
_TOKEN = re.compile(rb"[^:]*:0:\d+:1:true(?::(-?\d{1,20}))?")
_WORLD = [0]
_TRAILING = [BY_NAME[item] for item in INVENTORY_ITEMS]
# Statistics that the simulator does not report, at the values that minerl assumes for missing ones.
# Without them, minerl logs an error for each in every step.
_FIXED_STATS = {
    **dict.fromkeys(("score", "xp", "biome_id", "is_raining"), 0),
    **dict.fromkeys(("biome_rainfall", "biome_temperature"), 0.5),
    **{"saturation": 5.0, "sun_brightness": 0.94, "sky_light_level": 0.71},
    **{"light_level": 15, "can_see_sky": 1, "sea_level": 63},
}


class Conversation:
    def __init__(
        self, connection: socket.socket, backend_for: Callable[[Task], SimulatedVenue]
    ) -> None:
        self._connection, self._backend_for = connection, backend_for
        self._backend: SimulatedVenue | None = None
        self._has_senses = False  # whether the mission asks for Malmo's observations and chat
        self._outcome: Outcome
        self._controls = Controls()

    def run(self) -> None:
        """Answers until the client says goodbye. It may think for as long as it likes."""
        while (message := wire.receive(self._connection)) != b"<Disconnect/>":
            wire.send(self._connection, *self.answer(message))

    def answer(self, message: bytes) -> list[bytes]:
        if step := _STEP.fullmatch(message):
            return self._step(step[1].decode(errors="replace"))
        if message == b"<StepServer></StepServer>":  # the simulator's tick is client and server
            return []
        if message == b"<Peek/>":
            return [self._frame(), self._info(), struct.pack("!b", self._done())]
        if message.startswith(b"<MissionInit"):
            self._start(message, wire.receive(self._connection, wire.PATIENCE))
            return [OK]
        if message in (b"<Quit/>", b"<Exit>NOW</Exit>"):  # others may be playing: never exit
            self._backend = None
            return [OK]
        raise OreboundError(f"unknown message {message[:60]!r}")

    def _start(self, xml: bytes, token: bytes) -> None:
        task, layout = read_mission(xml)
        if not (fields := _TOKEN.fullmatch(token)):
            raise OreboundError(f"the token {token[:80]!r} is not that of one agent in lockstep")
        seed = int(fields[1]) % SEEDS if fields[1] else secrets.randbelow(SEEDS)
        self._has_senses = task.grid is not None
        self._backend = self._backend_for(replace(task, grid=task.grid or Grid()))
        if layout is None:
            self._outcome = self._backend.reset(_WORLD, [seed])
        else:
            self._outcome = self._backend.build(_WORLD, [seed], [layout])
        self._controls = Controls()

    def _step(self, lines: str) -> list[bytes]:
        tick, chat = self._controls.tick(lines)
        if chat and not self._has_senses:
            raise OreboundError("chat commands need a mission that has ChatCommands")
        self._playing().command(_WORLD[0], chat)
        self._outcome = self._playing().run(_WORLD, [tick])
        result = struct.pack("!dbb", self._outcome.reward[0], self._done(), True)
        return [self._frame(), result, self._info()]

    def _playing(self) -> SimulatedVenue:
        if self._backend is None:
            raise OreboundError("no mission has been started")
        return self._backend

    def _done(self) -> bool:
        return bool(self._outcome.ending[0] != Ending.RUNNING)

    def _frame(self) -> bytes:
        return self._playing().frames(_WORLD)[0, ::-1].tobytes()  # bottom row first

    def _info(self) -> bytes:
        [senses] = self._playing().sense(_WORLD)
        alive = senses.stats.life > 0
        if not self._has_senses:  # ObtainDiamond's items trail, as they do in the game
            senses.inventory[_TRAILING] = self._outcome.inventory[0]
        report = write_report(senses)
        held = HELD_TYPES[self._outcome.held[0]]
        in_hand = NAMES[SHOWN_AS[self._playing().worlds["stacks"]["thing"][0, 0]]]
        if held == "other" and in_hand not in HELD_TYPES:
            held = in_hand
        if not alive and self._playing().task.obtain:  # the dead drop all that they carry
            report["inventory"], held = [], "air"
        durability = int(DURABILITY[BY_NAME[held]]) if held in BY_NAME else 0
        info: dict[str, Any] = {
            "is_dead": not alive,
            "inventory": report["inventory"],
            "equipped_items": {"mainhand": {"type": held, "metadata": 0, "maxDamage": durability}},
        }
        if self._has_senses:
            info |= _FIXED_STATS | {"is_alive": alive} | report
        return json.dumps(info).encode()
