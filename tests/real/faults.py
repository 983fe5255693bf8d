"""A server that goes wrong on cue, in each of the ways that a game can."""

import os
import struct
import threading

from orebound.real.serve import wire
from orebound.real.serve.conversation import Conversation


def drop(connection, frame, result, info):
    raise EOFError


def drop_in_mid_frame(connection, frame, result, info):
    connection.sendall(struct.pack("!I", len(frame)) + frame[:100])
    raise EOFError


def stall(connection, frame, result, info):
    wire.receive(connection)  # until the client gives up
    raise EOFError


def noise(frame):
    return os.urandom(len(frame))


FAULTS = {
    "drop": drop,
    "drop in mid-frame": drop_in_mid_frame,
    "stall": stall,
    "short frame": lambda _, frame, result, info: [noise(frame)[:-5], result, info],
    "empty frame": lambda _, frame, result, info: [b"", result, info],
    "short result": lambda _, frame, result, info: [noise(frame), b"?", info],
    "wild reward": lambda _, frame, result, info: [noise(frame), b"\xff" * 8 + b"\0\1", info],
    "broken JSON": lambda _, frame, result, info: [noise(frame), result, b"\xff{"],
    "no inventory": lambda _, frame, result, info: [noise(frame), result, b"{}"],
}


class Saboteur:
    """`plan` maps the number of a step, counted over all clients, to a fault.

    Keeps what was honestly sent: the count of steps, and every frame.
    """

    def __init__(self, config, task_changes=None):
        self._task_changes = task_changes or {}
        self.config = dict(config)
        self.steps = self.good_steps = 0
        self.good_frames = set()
        self.missions = []
        self._lock = threading.Lock()

    def __call__(self, connection, backend_for):
        conversation = Conversation(
            connection, lambda task: backend_for(task.changed(self._task_changes))
        )
        honest = conversation.answer
        conversation.answer = lambda message: self._answer(connection, message, honest(message))
        return conversation

    def _answer(self, connection, message, replies):
        is_step = message.startswith(b"<StepClient")
        with self._lock:
            self.steps += is_step
            fault = self.config.pop(self.steps, None) if is_step else None
            self.good_steps += is_step and not fault
        if fault:
            return FAULTS[fault](connection, *replies)
        if len(replies) == 3:
            self.good_frames.add(replies[0])
        if message.startswith(b"<MissionInit"):
            self.missions.append(message)
        return replies

    def sent(self, frame):
        return frame[::-1].tobytes() in self.good_frames
