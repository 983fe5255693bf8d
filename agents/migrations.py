"""Turns agents and checkpoints of earlier format versions into today's form."""

import json
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from orebound.agents.algorithms.tables import SampleTable
from orebound.agents.algorithms.two_tables import LastMap
from orebound.agents.networks.descriptions import describe
from orebound.agents.networks.layers import ActorCritic, mlp
from orebound.agents.networks.pointer import PointerNetwork
from orebound.golem.maps import parse_map

type Weights = dict[str, Tensor]

# Version 1 named no options. These were each recipe's in order, with the networks they asked.
_OPTIONS: dict[str, dict[str, list[str]]] = {
    "diamond": {"gather_wood": ["chop"], "descend": ["mine"], "tunnel": ["mine"]}
    | {name: [] for name in ("light_up", "planks", "stick", "crafting_table", "wooden_pickaxe")}
    | {name: [] for name in ("stone_pickaxe", "furnace", "iron_ingot", "iron_pickaxe")},
    "craftrl": {"chop_tree": ["chop"]}
    | {name: [] for name in ("dig_down", "wooden_pickaxe", "stone_pickaxe", "furnace")},
    "diver": {f"swim to target {rank}": [] for rank in range(1, 7)}
    | {name: [] for name in ("mine", "surface", "roam")},
}


# Version 3 gave the `diamond` recipe's networks more inputs and outputs. By the network's job and
# the parameter: the axis that grew, and for each new slice, the old one that it stands before.
_SIGHTS = {f"cell_sights.{part}": (0, [15] * 6) for part in ("weight", "bias")}
_GROWTH = {
    "meta": {"body.0.weight": (1, [2, 2, 32] + [40] * 5)},
    "chop": _SIGHTS,
    "mine": _SIGHTS
    | {"situation.weight": (1, [7] * 3)}
    | {f"scores.{part}": (0, [12] * 8) for part in ("weight", "bias")},
}
_JOBS = {"gather_wood": "chop", "descend": "mine", "tunnel": "mine"}
_DIG = 1  # its row of the mine policy's scores
_UNLIKELY = 12.0  # new actions start with the logit of digging, less this


def upgraded_agent(card: dict[str, Any], weights: Weights) -> tuple[dict[str, Any], Weights]:
    if card["version"] == 1:
        state = _state_from_version_1(card["recipe"], weights)
        card, weights = card | {"options": state["options"], "networks": None}, state["weights"]
    if card["version"] < 3 and card["recipe"] == "diamond":
        weights = _widened(weights, _jobs(card["options"]))
        card = card | {"settings": card["settings"] | {"disturbances": False, "caution": 1.0}}
        card["networks"] = _redescribed(card["networks"], card["options"])
    return card, weights


def upgraded_settings(stored: Any) -> Any:
    """0.4.0 stored a teacher's settings for hindsight, which has no teacher."""
    if not isinstance(stored, dict) or not isinstance(old := stored.get("mine_hindsight"), dict):
        return stored
    unused = "guidance", "sight_weight", "cells_named"
    return stored | {"mine_hindsight": {key: old[key] for key in old if key not in unused}}


def upgraded_checkpoint(checkpoint: dict[str, Any], recipe: str) -> dict[str, Any]:
    if checkpoint["version"] == 1:
        learners = {name: _learner(state) for name, state in checkpoint.pop("optimizers").items()}
        checkpoint |= _state_from_version_1(recipe, checkpoint["weights"]) | {"learners": learners}
    checkpoint.setdefault("networks", None)
    if checkpoint["version"] < 3 and recipe == "diamond":
        checkpoint["networks"] = _redescribed(None, checkpoint["options"])
        jobs = _jobs(checkpoint["options"])
        for name, learner in checkpoint["learners"].items():
            network = name.split("/")[1]
            keys = [key for key in checkpoint["weights"] if key.startswith(f"{network}.")]
            for index, moments in learner["optimizer"]["state"].items():
                for moment in ("exp_avg", "exp_avg_sq"):
                    moments[moment] = _padded(keys[index], moments[moment], jobs)
        checkpoint["weights"] = _widened(checkpoint["weights"], jobs)
    return checkpoint


def _state_from_version_1(recipe: str, weights: Weights) -> dict[str, Any]:
    """An `Agent.state_dict`."""
    has_meta = any(name.startswith("meta.") for name in weights)  # Treechop's craftrl has none
    options = _OPTIONS[recipe] if has_meta else {}
    return {
        "options": [{"name": name, "kind": name, "policies": options[name]} for name in options],
        "weights": _tables(weights) if recipe == "qtable" else weights,
    }


def _jobs(options: list[dict[str, Any]]) -> dict[str, str]:
    """Of each network, by its name."""
    steered = [each for each in options if each["kind"] in _JOBS]
    named = {name: _JOBS[each["kind"]] for each in steered for name in each["policies"]}
    return {job: job for job in _GROWTH} | named


def _padded(key: str, tensor: Tensor, jobs: dict[str, str]) -> Tensor:
    network, _, parameter = key.partition(".")
    axis, places = _GROWTH.get(jobs.get(network, ""), {}).get(parameter, (0, []))
    return torch.from_numpy(np.insert(tensor.numpy(), places, 0, axis)) if places else tensor


def _widened(weights: Weights, jobs: dict[str, str]) -> Weights:
    """The networks ignore their new inputs, and do not take their new actions."""
    weights = {key: _padded(key, tensor, jobs) for key, tensor in weights.items()}
    _, places = _GROWTH["mine"]["scores.bias"]
    new = slice(places[0], places[0] + len(places))
    for network in (name for name, job in jobs.items() if job == "mine"):
        rows, biases = weights[f"{network}.scores.weight"], weights[f"{network}.scores.bias"]
        rows[new], biases[new] = rows[_DIG], biases[_DIG] - _UNLIKELY
    return weights


def _redescribed(networks: dict[str, Any] | None, options: list[Any]) -> dict[str, Any]:
    """Networks that were not described are those that the recipe then built."""
    networks = networks or describe(
        nn.ModuleDict(
            {
                "meta": ActorCritic(mlp(41, 128, 128), 128, len(options)),
                "chop": PointerNetwork(4, 2, 4, 27),
                "mine": PointerNetwork(8, 0, 11, 27),
            }
        )
    )
    assert networks
    grown = {"features": "situation.weight", "others": "scores.bias", "classes": "cell_sights.bias"}
    for name, job in _jobs(options).items():
        added = {parameter: len(places) for parameter, (_, places) in _GROWTH[job].items()}
        if job == "meta":
            networks[name]["body"]["layers"][0]["shape"][0] += added["body.0.weight"]
        elif name in networks:
            for argument, parameter in grown.items():
                networks[name][argument] += added.get(parameter, 0)
    return networks


def _learner(optimizer: dict[str, Any]) -> dict[str, Any]:
    group = optimizer["param_groups"][0]
    epsilon = {"epsilon": group.pop("epsilon")} if "epsilon" in group else {}
    return {"optimizer": optimizer} | epsilon


def _tables(weights: Weights) -> Weights:
    """Both were stored as the bytes of a text."""
    previous, last_map = SampleTable(), LastMap()
    samples, remembered = (
        weights[f"{name}._extra_state"].numpy().tobytes().decode()
        for name in ("previous", "last_map")
    )
    previous.merge_text(samples, "the table")
    if (chart_and_marks := json.loads(remembered))[0]:
        last_map.keep(parse_map(chart_and_marks[0]), chart_and_marks[1])
    return previous.state_dict(prefix="previous.") | last_map.state_dict(prefix="last_map.")
