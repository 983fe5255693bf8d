"""Whatever becomes of a client's bytes, the server answers, refuses or sees it hang up."""

import socket
import struct
from contextlib import suppress
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from orebound.backends import open_backend
from orebound.errors import OreboundError
from orebound.real.serve.conversation import Conversation

MISSION = b"""<MissionInit><Mission><ServerSection><ServerHandlers><DefaultWorldGenerator/>
<ServerQuitFromTimeUp timeLimitMs="5000"/></ServerHandlers></ServerSection><AgentSection>
<AgentStart><Inventory><InventoryObject slot="0" type="dirt" quantity="3"/></Inventory>
<BreakSpeedMultiplier>2.5</BreakSpeedMultiplier></AgentStart><AgentHandlers><PlaceCommands/>
<VideoProducer><Width>8</Width><Height>6</Height></VideoProducer>
<RewardForPossessingItem sparse="true"><Item type="log" reward="1"/></RewardForPossessingItem>
</AgentHandlers></AgentSection></Mission></MissionInit>"""
MESSAGES = [
    MISSION,
    b"id:0:0:1:true:7",
    b"<Peek/>",
    b"<StepClient0>forward 1\ncamera 1.5 -2\nplace dirt</StepClient0 >",
    b"<Disconnect/>",
]
STREAM = b"".join(struct.pack("!I", len(each)) + each for each in MESSAGES)


def converse(stream):
    """The bytes that the server sent back."""
    ours, theirs = socket.socketpair()
    with ours, theirs:
        ours.sendall(stream)
        ours.shutdown(socket.SHUT_WR)
        Conversation(theirs, lambda task: open_backend(task, 1, "sim")).run()
        theirs.close()
        return ours.makefile("rb").read()


@cache
def clean_reply():
    return converse(STREAM)


def test_the_clean_stream_is_played():
    assert np.frombuffer(clean_reply()[8:12], ">u4") == 6 * 8 * 3  # the first frame's length


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(0, len(STREAM) - 1))
def test_a_cut_stream_is_a_hang_up(length):
    with pytest.raises(EOFError):
        converse(STREAM[:length])


@settings(max_examples=80, deadline=None, derandomize=True)
@given(st.integers(0, len(STREAM) - 1), st.binary(min_size=1, max_size=3))
def test_a_garbled_stream_is_played_or_refused(place, noise):
    with suppress(OreboundError, EOFError):
        reply = converse(STREAM[:place] + noise + STREAM[place + len(noise) :])
        assert reply[:8] == clean_reply()[:8]
