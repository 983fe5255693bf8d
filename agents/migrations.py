"""Turns what was stored in format version 1 into today's form."""

import json
from typing import Any

from torch import Tensor

from orebound.agents.algorithms.tables import SampleTable
from orebound.agents.algorithms.two_tables import LastMap
from orebound.golem.maps import parse_map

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


def agent_from_version_1(recipe: str, weights: dict[str, Tensor]) -> dict[str, Any]:
    """An `Agent.state_dict`."""
    has_meta = any(name.startswith("meta.") for name in weights)  # Treechop's craftrl has none
    options = _OPTIONS[recipe] if has_meta else {}
    return {
        "options": [{"name": name, "kind": name, "policies": options[name]} for name in options],
        "weights": _tables(weights) if recipe == "qtable" else weights,
    }


def checkpoint_from_version_1(checkpoint: dict[str, Any], recipe: str) -> dict[str, Any]:
    learners = {name: _learner(state) for name, state in checkpoint.pop("optimizers").items()}
    return checkpoint | agent_from_version_1(recipe, checkpoint["weights"]) | {"learners": learners}


def _learner(optimizer: dict[str, Any]) -> dict[str, Any]:
    group = optimizer["param_groups"][0]
    epsilon = {"epsilon": group.pop("epsilon")} if "epsilon" in group else {}
    return {"optimizer": optimizer} | epsilon


def _tables(weights: dict[str, Tensor]) -> dict[str, Tensor]:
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
