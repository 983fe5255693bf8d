"""The 2021 competition's training entry point."""

from orebound.utility import harness, submission


def main() -> None:
    harness.use_the_real_game()
    submission.train()
