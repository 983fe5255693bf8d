"""One client's connection. minerl 0.4 opens a new one for every episode."""

import json
import re
import secrets
import socket
import struct
from collections.abc import Callable
from typing import Any, cast

from orebound.arena.referee import Venue
from orebound.backend import Backend, Ending, Outcome
from orebound.errors import OreboundError
from orebound.game.things import BY_NAME, DURABILITY
from orebound.game.vocabulary import HELD_TYPES, INVENTORY_ITEMS
from orebound.real.mission import read_mission
from orebound.real.report import write_report
from orebound.real.serve import wire
from orebound.real.serve.commands import Controls
from orebound.task import Task

HELLO = b"<MalmoEnv0.37.0/>"
OK = struct.pack("!I", 1)
SEEDS = 2**63
_STEP = re.compile(rb"<StepClient0>(.*)</StepClient0 ?>", re.DOTALL)
# Episode id, role, resets, agents, whether in lockstep, and perhaps a seed.
_TOKEN = re.compile(rb"[^:]*:0:\d+:1:true(?::(-?\d{1,20}))?")
_WORLD = [0]
# Statistics that the simulator does not report, at the values that minerl assumes for missing ones.
# Without them, minerl logs an error for each in every step.
_FIXED_STATS = {
    **dict.fromkeys(("score", "xp", "biome_id", "is_raining"), 0),
    **dict.fromkeys(("biome_rainfall", "biome_temperature"), 0.5),
    **{"saturation": 5.0, "sun_brightness": 0.94, "sky_light_level": 0.71},
    **{"light_level": 15, "can_see_sky": 1, "sea_level": 63},
}


class Conversation:
    def __init__(self, connection: socket.socket, backend_for: Callable[[Task], Backend]) -> None:
        self._connection, self._backend_for = connection, backend_for
        self._backend: Backend | None = None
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
        self._backend = self._backend_for(task)
        if layout is None:
            self._outcome = self._backend.reset(_WORLD, [seed])
        else:
            self._outcome = self._venue().build(_WORLD, [seed], [layout])
        self._controls = Controls()

    def _step(self, lines: str) -> list[bytes]:
        tick, chat = self._controls.tick(lines)
        if chat:
            self._venue().command(_WORLD[0], chat)
        self._outcome = self._playing().run(_WORLD, [tick])
        result = struct.pack("!dbb", self._outcome.reward[0], self._done(), True)
        return [self._frame(), result, self._info()]

    def _playing(self) -> Backend:
        if self._backend is None:
            raise OreboundError("no mission has been started")
        return self._backend

    def _venue(self) -> Venue:
        if self._playing().task.grid is None:
            raise OreboundError("chat commands need a mission that has ChatCommands")
        return cast(Venue, self._backend)

    def _done(self) -> bool:
        return bool(self._outcome.ending[0] != Ending.RUNNING)

    def _frame(self) -> bytes:
        return self._playing().frames(_WORLD)[0, ::-1].tobytes()  # bottom row first

    def _info(self) -> bytes:
        counts = zip(INVENTORY_ITEMS, self._outcome.inventory[0].tolist())
        held = HELD_TYPES[self._outcome.held[0]]
        durability = int(DURABILITY[BY_NAME[held]]) if held in BY_NAME else 0
        info: dict[str, Any] = {
            "inventory": [
                {"type": item, "metadata": 0, "quantity": count} for item, count in counts if count
            ],
            "equipped_items": {"mainhand": {"type": held, "metadata": 0, "maxDamage": durability}},
        }
        if self._playing().task.grid is not None:
            [senses] = self._venue().sense(_WORLD)
            info |= _FIXED_STATS | {"is_alive": senses.stats.life > 0} | write_report(senses)
        return json.dumps(info).encode()
