"""A trained agent, and its two files: the weights, and JSON that says what they are."""

import logging
import secrets
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from torch import nn

from orebound.agents.migrations import upgraded_agent
from orebound.agents.networks import ensemble  # noqa: F401  any file may name it
from orebound.agents.networks.descriptions import SizeLimit, build, describe
from orebound.agents.recipes import find_recipe
from orebound.agents.recipes.recipe import Recipe
from orebound.agents.settings import validated
from orebound.agents.storage import read_json, reading, write_atomically, write_json
from orebound.errors import OreboundError
from orebound.real.env_backend import EnvBackend
from orebound.real.episode import MineRLEnv
from orebound.tasks.files import load_task, reference_of
from orebound.tasks.obfuscation import encoding_name
from orebound.tasks.task import Task
from orebound.wrappers.options import META, Option, option_names
from orebound.wrappers.player import EpisodeResult
from orebound.wrappers.programs import Program
from orebound.wrappers.runner import Runner

CARD, WEIGHTS = "agent.json", "agent.safetensors"
PRETRAINED = Path(__file__).parent / "pretrained"

log = logging.getLogger(__name__)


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
    members: tuple[int, ...] = ()  # the seeds of the runs that were combined into it

    @property
    def ticks(self) -> int:
        """All that went into the agent and those that it started from, but for a shipped one."""
        origin, ticks = asdict(self), 0
        while origin and not origin.get("shipped"):
            origin, ticks = origin["init"], ticks + origin["samples"]
        return ticks


@dataclass(frozen=True)
class StoredOption:
    """How a file lists an option."""

    name: str
    kind: str  # the name of the recipe's option whose code it runs
    policies: tuple[str, ...]  # the networks that it asks


class Agent:
    """Untrained, and with the recipe's options and networks, unless it is given others.

    `task` is a name, or what `reference_of` gives.
    """

    most_worlds = 32  # that it plays at once when it is evaluated

    def __init__(
        self,
        task: Any,
        recipe: str,
        settings: Any,
        origin: Origin,
        options: Sequence[Option] | None = None,
        networks: Mapping[str, nn.Module] | None = None,
    ) -> None:
        self.task = load_task(task)
        self.recipe_name = recipe
        self.recipe = find_recipe(self.task, recipe)
        if options:
            self.recipe = self.recipe.with_options(options)
        self.settings = validated(settings)
        self.origin = origin
        self.networks = nn.ModuleDict(networks or self.recipe.networks(settings))
        if self.options:
            _check_options(self.options, self.networks)

    @property
    def options(self) -> Sequence[Option]:
        return self.recipe.options

    def program(self) -> Program:
        return self.recipe.program(self.networks, self.settings)

    def play(self, env: MineRLEnv, task: str | None = None) -> EpisodeResult:
        """Play one episode on an env with MineRL's API. Threads may share the agent.

        `task` names what the env plays, if that is not what the agent was trained on.
        """
        played = load_task(task) if task else self.task
        if self.task.is_arena or (self.task.judged_from_raw and not self.task.target):
            raise OreboundError(f"no MineRL env plays {self.task.name}: use `orebound evaluate`")
        if played.kind != self.task.kind:
            raise OreboundError(f"the agent plays {self.task.kind}, not {played.kind}")
        if mismatch := self.encoding_mismatch(played, EnvBackend.name):
            log.warning("Unless the env wraps the simulator's, %s", mismatch)
        with closing(EnvBackend(played, [env])) as backend:
            [episode] = Runner(backend, self.program(), [secrets.randbits(32)]).play()
        return episode

    def encoding_mismatch(self, task: Task, backend: str) -> str | None:
        """Says so if the vectors of these worlds do not mean what they did in its training."""
        own = encoding_name(self.task, self.origin.backend or backend)
        if own == (other := encoding_name(task, backend)):
            return None
        return f"the agent learned vectors of the encoding {own}, and these worlds have {other}"

    def provenance(self) -> dict[str, Any] | None:
        """What a result says of its training."""
        return asdict(self.origin)

    def weights(self) -> dict[str, torch.Tensor]:
        return {name: each.cpu().contiguous() for name, each in self.networks.state_dict().items()}

    def state_dict(self) -> dict[str, Any]:
        """The weights, and the options and networks that give them their meaning."""
        parts = {"options": self._stored_options(), "networks": describe(self.networks)}
        return parts | {"weights": self.weights()}

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        """An agent with options takes the stored ones, and networks of the stored sizes."""
        resized = self.options and state["networks"] != describe(self.networks)
        if resized or state["options"] != self._stored_options():
            recipe = find_recipe(self.task, self.recipe_name)
            self.recipe = recipe.with_options(_options(recipe, state["options"]))
            device = next(self.networks.parameters()).device
            with SizeLimit(state["weights"].values()):
                self.networks.update(_built(state) or self.recipe.networks(self.settings))
            self.networks.to(device)
        self.networks.load_state_dict(state["weights"])

    def save(self, folder: Path) -> None:
        write_atomically(folder / WEIGHTS, safetensors.torch.save(self.weights()))
        card = {
            "task": reference_of(self.task),
            "recipe": self.recipe_name,
            "origin": asdict(self.origin),
            "settings": asdict(self.settings),
            "options": self._stored_options(),
            "networks": describe(self.networks),
        }
        write_json(folder / CARD, "agent", card)

    def _stored_options(self) -> list[dict[str, Any]]:
        return [
            {"name": each.name, "kind": each.kind or each.name, "policies": list(each.policies)}
            for each in self.options
        ]


def load_agent(path: Path | str | None = None) -> Agent:
    """The agent in a folder, or by default the shipped one."""
    folder = PRETRAINED / "diamond" if path is None else Path(path).expanduser()
    if folder.name in (CARD, WEIGHTS):
        folder = folder.parent
    if not (folder / CARD).exists():
        raise OreboundError(f"{folder} holds no agent: it has no {CARD}")
    card = read_json(folder / CARD, "agent")
    with reading(folder / WEIGHTS):
        weights = safetensors.torch.load_file(folder / WEIGHTS)
        if not all(each.isfinite().all() for each in weights.values()):
            raise OreboundError("some weights are not finite")
    with reading(folder / CARD):
        card, weights = upgraded_agent(card, weights)
        with SizeLimit(weights.values()):
            agent = _untrained(card)
        agent.program()  # fails if the file lacks a network that it needs
    with reading(folder / WEIGHTS):
        agent.networks.load_state_dict(weights)
    agent.networks.to("cuda" if torch.cuda.is_available() else "cpu")
    return agent


def _untrained(card: dict[str, Any]) -> Agent:
    recipe = find_recipe(load_task(card["task"]), card["recipe"])
    return Agent(
        card["task"],
        card["recipe"],
        recipe.stored_settings(card["settings"]),
        validated(Origin(), card["origin"]),
        _options(recipe, card["options"]),
        _built(card),
    )


def _built(stored: Mapping[str, Any]) -> dict[str, nn.Module]:
    return {name: build(each) for name, each in (stored["networks"] or {}).items()}


def _options(recipe: Recipe, stored: list[Any]) -> list[Option]:
    known = *recipe.untaught_options, *recipe.options
    kinds, options = {each.kind or each.name: each for each in known}, []
    for entry in (validated(StoredOption("", "", ()), each) for each in stored):
        if entry.kind not in kinds:
            raise OreboundError(f"unknown kind of option {entry.kind!r:.80}; there are {[*kinds]}")
        if len(entry.policies) != (wanted := len(kinds[entry.kind].policies)):
            raise OreboundError(f"the option {entry.name!r:.80} must name {wanted} of the networks")
        options.append(replace(kinds[entry.kind], **asdict(entry)))
    if kinds and not options:
        raise OreboundError("it lists no options")
    return options


def _check_options(options: Sequence[Option], networks: nn.ModuleDict) -> None:
    if len(set(names := option_names(options))) < len(names):
        raise OreboundError(f"two of the options have one name: {names}")
    if lacking := {META}.union(*(each.policies for each in options)) - set(networks):
        raise OreboundError(f"the options need a network named {min(lacking)!r:.80}")
    if (actions := networks[META].actions) != len(options):
        raise OreboundError(f"the meta-controller picks among {actions} options, not {len(names)}")
