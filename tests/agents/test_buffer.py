from types import SimpleNamespace

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from orebound.agents.algorithms.buffer import NO_SLOT, SequenceBuffer


def players(count):
    return [SimpleNamespace(world=world, reward=0, ticks=0) for world in range(count)]


def test_a_ring_links_each_state_to_the_next_of_its_own_world():
    buffer, both = SequenceBuffer(5), players(2)
    for step in range(3):
        buffer.add(both, states=np.array([step, 10 + step]))
        both[1].reward += 1 + step
    buffer.forget(both[0])
    buffer.end(both[1])
    slots = buffer.closed_slots()
    following = buffer["following"][slots]
    after = np.where(following == NO_SLOT, -1, buffer["states"][following])
    rows = zip(buffer["states"][slots], buffer["rewards"][slots], after)
    assert sorted(rows) == [(1, 0, 2), (10, 1, 11), (11, 2, 12), (12, 3, -1)]


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.sets(st.integers(0, 3), min_size=1), st.booleans()), min_size=1),
    st.integers(1, 9),
    st.booleans(),
)
def test_a_sequence_is_always_an_unbroken_part_of_one_episode(turns, capacity, grows):
    """A state is 1000 times its episode's number, plus its step."""
    buffer, everyone = SequenceBuffer(capacity, grows=grows), players(4)
    states, episodes = 1000 * np.arange(4), 4
    for worlds, ends in turns:
        worlds = sorted(worlds)
        buffer.add([everyone[world] for world in worlds], states=states[worlds])
        states[worlds] += 1
        if ends:
            buffer.end(everyone[worlds[0]])
            states[worlds[0]], episodes = 1000 * episodes, episodes + 1
    held = buffer["states"][: len(buffer)]
    assert len(held) == (buffer.added if grows else min(buffer.added, capacity))
    assert (buffer["steps"][: len(buffer)] == held % 1000).all()
    for first, sequence in zip(held, buffer.sequences(np.arange(len(held)), 3).T):
        expected = [state for state in range(first, first + 3) if state in held]
        assert held[sequence[sequence != NO_SLOT]].tolist() == expected


def test_an_open_decision_outlasts_an_update():
    buffer, both = SequenceBuffer(1, grows=True), players(2)
    for step in range(2):
        buffer.add(both, states=np.array([step, 10 + step]))
    assert buffer["states"][buffer.trajectories()].tolist() == [0, 10]
    buffer.keep_only_open()
    both[1].reward, both[1].ticks = 5, 7
    buffer.add(both[1:], states=np.array([12]))
    [slot] = buffer.trajectories()
    assert [buffer[name][slot] for name in ("states", "rewards", "ticks", "steps")] == [11, 5, 7, 1]
