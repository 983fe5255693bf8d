"""Follows one episode, a few ticks at a time."""

from orebound.backend import Backend
from orebound.wrappers.player import EpisodeResult, Player
from orebound.wrappers.programs import Program, Steps
from orebound.wrappers.runner import Runner


class Spectator:
    player: Player  # once the first ticks are played

    def __init__(self, backend: Backend, program: Program, seed: int) -> None:
        def followed(player: Player) -> Steps:
            self.player = player
            return program(player)

        self._runner = Runner(backend, followed, [seed])
        self.episode: EpisodeResult | None = None  # once it is over
        self.milestones: dict[str, int] = {}  # the tick at which each was first noticed

    @property
    def ticks(self) -> int:
        return self._runner.ticks

    def advance(self, ticks: int) -> None:
        self.episode = next(self._runner.play(ticks), self.episode)
        for item in self.player.task.rewards.possess:
            if self.player.reached(item):
                self.milestones.setdefault(item, self.ticks)
