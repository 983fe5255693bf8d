"""Turns the decisions of one policy, at any level of a hierarchy, into transitions."""

from dataclasses import dataclass

from orebound.wrappers.player import Player
from orebound.wrappers.programs import Features, Frames, Mask
from orebound.wrappers.rewards import Score


@dataclass(slots=True)
class Decision:
    frame: Frames | None
    features: Features | None
    mask: Mask | None
    action: int
    log_probability: float
    value: float
    # What followed, up to the policy's next decision in that episode or the episode's end.
    reward: float = 0.0
    ticks: int = 0
    next_value: float = 0.0
    is_last: bool = False  # of its trajectory: the next decision in a batch does not follow it


class Trajectories:
    """A decision stays open, across updates too, until the next one or the ending closes it."""

    def __init__(self, score: Score) -> None:
        self._score = score
        self._open: dict[int, tuple[Decision, float, int]] = {}  # with the score and the tick then
        self._closed: dict[int, list[Decision]] = {}

    def __len__(self) -> int:
        return sum(map(len, self._closed.values()))

    def latest(self, player: Player) -> Decision | None:
        return self._open[player.world][0] if player.world in self._open else None

    def add(self, player: Player, decision: Decision) -> None:
        score = self._score(player)
        if player.world in self._open:
            self._close(player, score, decision.value)
        self._open[player.world] = decision, score, player.ticks

    def end(self, player: Player, final_value: float) -> None:
        self._close(player, self._score(player), final_value).is_last = True

    def take(self) -> list[Decision]:
        """Remove the closed decisions, world after world."""
        trails, self._closed = self._closed.values(), {}
        for trail in trails:
            trail[-1].is_last = True
        return [decision for trail in trails for decision in trail]

    def _close(self, player: Player, score: float, next_value: float) -> Decision:
        decision, earlier_score, earlier_ticks = self._open.pop(player.world)
        decision.reward = score - earlier_score
        decision.ticks = player.ticks - earlier_ticks
        decision.next_value = next_value
        self._closed.setdefault(player.world, []).append(decision)
        return decision
