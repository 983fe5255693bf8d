"""The game's frame may be a tick old, so it may not show the latest turn."""

from collections.abc import Container

import numpy as np

from orebound.macro import PITCH, SNEAK, YAW, Macro, macro
from orebound.wrappers.programs import Ask, Policy, Steps, relayed

_WAITS = macro(), macro(sneak=1)


def settled(steps: Steps, seeing: Container[Policy]) -> Steps:
    """The same program, with a tick's wait between any turn and an ask of these policies."""
    last = _WAITS[0][0]

    def relay(request: Macro | Ask) -> Steps:
        nonlocal last
        if isinstance(request, np.ndarray) and request.size:
            last = request[-1]
        elif isinstance(request, Ask) and request.policy in seeing and (last[PITCH] or last[YAW]):
            wait = _WAITS[int(last[SNEAK])]
            last = wait[0]
            yield wait
        return (yield request)

    return relayed(steps, relay)
