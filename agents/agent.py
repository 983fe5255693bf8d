"""A trained agent, and its two files: the weights, and JSON that says where they came from."""

import secrets
from contextlib import closing
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from torch import nn

from orebound.agents.recipes import find_recipe, find_task
from orebound.agents.settings import validated
from orebound.agents.storage import read_json, reading, write_atomically, write_json
from orebound.errors import OreboundError
from orebound.real.env_backend import EnvBackend
from orebound.real.episode import MineRLEnv
from orebound.wrappers.player import Episode
from orebound.wrappers.programs import Program
from orebound.wrappers.runner import Runner

CARD, WEIGHTS = "agent.json", "agent.safetensors"
PRETRAINED = Path(__file__).parent / "pretrained"


@dataclass
class Origin:
    """How an agent was trained."""

    backend: str = ""
    rules_version: Any = None  # the simulator's, if that was the backend
    seed: int = 0  # the training worlds' seeds follow from it
    ranks: int = 1
    samples: int = 0
    budget: int = 0
    finished: bool = False
    demonstrations: dict[str, int] = field(default_factory=dict)  # runs, by source
    init: Any = None  # the origin of the agent that training started from


class Agent:
    """Untrained when made. `task` is a `Task.reference`."""

    most_worlds = 32  # that it plays at once when it is evaluated

    def __init__(self, task: Any, recipe: str, settings: Any, origin: Origin) -> None:
        self.task = find_task(task)
        self.recipe_name = recipe
        self.recipe = find_recipe(self.task, recipe)
        self.settings = validated(settings)
        self.origin = origin
        self.networks = nn.ModuleDict(self.recipe.networks(settings))

    def program(self) -> Program:
        return self.recipe.program(self.networks, self.settings)

    def play(self, env: MineRLEnv) -> Episode:
        """Play one episode on an env with MineRL's API. Threads may share the agent."""
        if self.task.arena:
            raise OreboundError(f"no MineRL env plays {self.task.name}: use `orebound evaluate`")
        with closing(EnvBackend(self.task, [env])) as backend:
            [episode] = Runner(backend, self.program(), [secrets.randbits(32)]).play()
        return episode

    def provenance(self) -> dict[str, Any] | None:
        """What a result says of its training."""
        return asdict(self.origin)

    def weights(self) -> dict[str, torch.Tensor]:
        return {name: each.cpu().contiguous() for name, each in self.networks.state_dict().items()}

    def save(self, folder: Path) -> None:
        write_atomically(folder / WEIGHTS, safetensors.torch.save(self.weights()))
        card = {
            "task": self.task.reference,
            "recipe": self.recipe_name,
            "origin": asdict(self.origin),
            "settings": asdict(self.settings),
        }
        write_json(folder / CARD, "agent", card)


def load_agent(path: Path | str | None = None) -> Agent:
    """The agent in a folder, or by default the shipped one."""
    folder = PRETRAINED / "diamond" if path is None else Path(path).expanduser()
    if folder.name in (CARD, WEIGHTS):
        folder = folder.parent
    if not (folder / CARD).exists():
        raise OreboundError(f"{folder} holds no agent: it has no {CARD}")
    with reading(folder / CARD):
        card = read_json(folder / CARD, "agent")
        recipe = find_recipe(find_task(card["task"]), card["recipe"])
        settings = validated(recipe.settings, card["settings"])
        origin = validated(Origin(), card["origin"])
        agent = Agent(card["task"], card["recipe"], settings, origin)
    with reading(folder / WEIGHTS):
        weights = safetensors.torch.load_file(folder / WEIGHTS)
        if not all(each.isfinite().all() for each in weights.values()):
            raise OreboundError("some weights are not finite")
        agent.networks.load_state_dict(weights)
    agent.networks.to("cuda" if torch.cuda.is_available() else "cpu")
    return agent
