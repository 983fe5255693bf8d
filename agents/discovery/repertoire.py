"""All that was found in the demonstrations, kept among an agent's weights."""

from types import SimpleNamespace
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from orebound.agents.discovery.goods import LEAST_STEP, MOST_GOODS, Levels
from orebound.agents.discovery.primitives import FIRST_TAP, MOST_TAPS, PRIMITIVES, STRIDES
from orebound.agents.discovery.subgoals import MOST_SUBGOALS, PAY
from orebound.agents.networks.descriptions import registered
from orebound.game.constants import VECTOR_WIDTH

SYMBOLS = 2 + STRIDES + MOST_TAPS  # the idle one and the held one come first
_SHAPES = {
    # The fields of `Goods`.
    "origin": (VECTOR_WIDTH,),
    "axes": (MOST_GOODS, VECTOR_WIDTH),
    # For the primitives.
    "symbols": (SYMBOLS, VECTOR_WIDTH),
    "tilts": (SYMBOLS,),  # how many degrees the view is usually down with each
    "tilt_range": (2,),
    "glides": (2, VECTOR_WIDTH),
    # For each subgoal's option.
    "goods": (MOST_SUBGOALS,),
    "rewards": (MOST_SUBGOALS,),
    "tapped": (MOST_SUBGOALS,),  # whether a tap can reach it
    "follows": (MOST_SUBGOALS, MOST_SUBGOALS),  # how often each must have been reached before
    "least": (MOST_SUBGOALS, MOST_GOODS),  # the levels with which it may start
    "most": (MOST_SUBGOALS, MOST_GOODS),
    "allowed": (MOST_SUBGOALS, PRIMITIVES),
    "hold_ticks": (MOST_SUBGOALS,),
    "patiences": (MOST_SUBGOALS,),  # ticks after which it gives up; 0 marks no subgoal
}


@registered
class Repertoire(nn.Module):
    """Before anything is found it has one subgoal and one primitive, so that an agent can play."""

    def __init__(self) -> None:
        super().__init__()
        for name, shape in _SHAPES.items():
            self.register_buffer(name, torch.zeros(shape))
        self.keep(goods=[PAY], allowed=np.eye(1, PRIMITIVES), hold_ticks=[20], patiences=[100])

    def keep(self, **found: Any) -> None:
        for name, rows in found.items():
            self.get_buffer(name)[: len(rows)] = torch.tensor(np.array(rows))

    def arrays(self) -> Any:
        """The buffers, as attributes."""
        return SimpleNamespace(**{k: v.numpy(force=True) for k, v in self.named_buffers()})

    def names(self) -> list[str]:
        """Of the options."""
        found = self.arrays()
        rewards = found.rewards[found.patiences > 0]
        return [f"{place}: earn {reward:g}" for place, reward in enumerate(rewards, 1)]

    def table(self) -> list[dict[str, Any]]:
        """What a reader wants to know of each option."""
        found = self.arrays()
        return [
            {
                "Option": name,
                "Starts after": ", ".join(map(str, np.flatnonzero(found.follows[n]) + 1)),
                "Reached by": "a tap" if found.tapped[n] else "holds and strides",
                "Taps it may use": int(found.allowed[n, FIRST_TAP:].sum()),
                "Ticks of a hold": int(found.hold_ticks[n]),
                "Gives up after": int(found.patiences[n]),
            }
            for n, name in enumerate(self.names())
        ]


def may_start(found: Any, levels: Levels, reached: np.ndarray, time: float) -> NDArray[np.bool_]:
    """For each subgoal of a repertoire's arrays: whether demonstrations pursued it from here.

    `reached` counts each so far, and `time` is the share of the episode that has passed. Less and
    less of their stocks will do, until it is half over.
    """
    needed = np.minimum(found.follows, np.maximum(found.follows * (1 - 2 * time), 1))
    within = (found.least - 2 * LEAST_STEP <= levels) & (levels <= found.most + 2 * LEAST_STEP)
    return within.all(axis=1) & (reached >= needed).all(axis=1) & (found.patiences > 0)
