"""The sample budget: every tick played in training counts."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass
class Budget:
    """Ticks are granted before they are played, so a kill can only overstate the noted count."""

    limit: int
    spent: int = 0
    note: Callable[[int], None] = lambda spent: None  # stores the count

    def grant(self, wanted: int) -> int:
        granted = max(0, min(wanted, self.limit - self.spent))
        self.spent += granted
        self.note(self.spent)
        return granted


def portion(ticks: int, rank: int, ranks: int) -> int:
    """One rank's part of a grant. The parts add up to it exactly."""
    return ticks // ranks + (rank < ticks % ranks)
