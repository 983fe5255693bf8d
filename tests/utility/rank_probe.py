"""Run by torchrun: `orebound train`, noting what this rank really played and learned."""

import hashlib
import json
import sys
from pathlib import Path

from orebound.agents.algorithms.cluster import Cluster, join_cluster
from orebound.agents.training.loop import Training
from orebound.sim.backend import Simulator
from orebound.utility import cli, jobs

notes = {"ticks": 0, "seeds": [], "weights": []}
reset, run, share_weights = Simulator.reset, Simulator.run, Cluster.share_weights


def noted_reset(backend, worlds, seeds):
    notes["seeds"] += [int(seed) for seed in seeds]
    return reset(backend, worlds, seeds)


def noted_run(*arguments):
    outcome = run(*arguments)
    notes["ticks"] += int(outcome.ticks.sum())
    return outcome


def note_weights(networks):
    weights = b"".join(each.detach().cpu().numpy().tobytes() for each in networks.parameters())
    notes["weights"].append(hashlib.sha256(weights).hexdigest())


def noted_start(training):
    note_weights(training.networks)
    run_stages(training)


def noted_sharing(cluster, networks):
    """Before the leader's weights are copied, which would hide a drift between the ranks."""
    note_weights(networks)
    share_weights(cluster, networks)


def close(*arguments):
    Path(f"rank{join_cluster().rank}.json").write_text(json.dumps(notes))
    return closing_score(*arguments)


run_stages, Training.run_stages = Training.run_stages, noted_start
closing_score, jobs._closing_score = jobs._closing_score, close
Simulator.reset, Simulator.run, Cluster.share_weights = noted_reset, noted_run, noted_sharing
cli.main(["train", *sys.argv[1:]])
cli.main(["evaluate", "--episodes", "3", "--json"])
