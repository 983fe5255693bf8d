"""Runs for the tests, spelt out as each version of MineRL stores them and not by our writer."""

import json

import numpy as np

from orebound.data_processing.run import OBTAIN
from orebound.game.vocabulary import KEYS

DIAMOND = "MineRLObtainDiamond-v0"


def arrays(version=4, ticks=20):
    """Jumps at tick 1, turns at 2, crafts planks at 3, and holds a stone axe from observation 6."""
    inventory = np.zeros((ticks + 1, len(OBTAIN.items)), np.int64)
    inventory[:5, OBTAIN.index["log"]] = 1
    inventory[5:, OBTAIN.index["planks"]] = 4
    held = np.where(np.arange(ticks + 1) < 6, 0, OBTAIN.held.index("stone_axe"))
    actions = {key: np.zeros(ticks, np.int64) for key in (*KEYS, *OBTAIN.commands)}
    actions["camera"] = np.zeros((ticks, 2), np.float32)
    actions["jump"][1], actions["camera"][2], actions["craft"][3] = 1, (5, -7.5), 3
    reward = {"reward": np.where(np.arange(ticks) == 3, 2, 0).astype(np.float32)}
    if version == 1:
        observations = {"observation_inventory": inventory, "observation_type": held}
        return reward | observations | {f"action_{key}": each for key, each in actions.items()}
    actions |= {key: np.array(words)[actions[key]] for key, words in OBTAIN.commands.items()}
    hand = "equipped_items.mainhand.type" if version == 3 else "equipped_items$mainhand$type"
    return {
        **reward,
        f"observation${hand}": np.array(OBTAIN.held)[held],
        **{f"observation$inventory${item}": inventory[:, i] for item, i in OBTAIN.index.items()},
        **{f"action${key}": each for key, each in actions.items()},
    }


def save(folder, content=None, **metadata):
    folder.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(folder / "rendered.npz", **(content or arrays()))
    (folder / "metadata.json").write_text(json.dumps({"success": "True", **metadata}))
    return folder
