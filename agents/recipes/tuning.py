"""How the `diamond` recipe fine-tunes an agent by reward, where there are no teachers.

Copies of its policies learn, while the agent itself stays as it was. They take its policies'
place only if they score more, so a run that is cut short or goes wrong loses nothing.
"""

import logging
from copy import deepcopy

from torch import nn

from orebound.agents.algorithms.trial import Trial
from orebound.agents.networks.pointer import PointerNetwork
from orebound.agents.recipes.recipe import Training

LEAST_LEAD = 1.0  # standard errors
_COPIES = {name: f"{name}_candidate" for name in ("meta", "chop", "mine")}

log = logging.getLogger(__name__)


def candidates(training: Training) -> nn.ModuleDict:
    """The agent's networks, with the copies in place. Its file keeps them until the trial ends."""
    networks = training.networks
    for name, copy in _COPIES.items():
        if copy not in networks:
            networks[copy] = deepcopy(networks[name])
    # Reward says where ore is, and nothing of how to work the shaft.
    for part in networks[_COPIES["mine"]].modules():
        if isinstance(part, PointerNetwork):
            part.learn_only_cells()
    return nn.ModuleDict({**networks, **{name: networks[copy] for name, copy in _COPIES.items()}})


def conclude(training: Training, trial: Trial) -> None:
    better = (lead := trial.lead()) > LEAST_LEAD
    for name, copy in _COPIES.items():
        candidate = training.networks.pop(copy)
        if better:
            training.networks[name].load_state_dict(candidate.state_dict())
    if training.cluster.leads:
        outcome = "takes its tuned policies" if better else "stays as it was"
        log.info(
            f"Tuning leads by {lead:.1f} standard errors in {len(trial.returns)} episodes, "
            f"so the agent {outcome}"
        )
