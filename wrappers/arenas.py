"""Programs for any arena."""

from orebound.wrappers.player import Player
from orebound.wrappers.programs import Ask, Features, Mask, Policy, Steps


def features_of(player: Player) -> Features:
    return player.malmo.features()


def features_and_mask(player: Player) -> tuple[Features, Mask]:
    return features_of(player), player.episode.mask()


def choose_actions(policy: Policy, player: Player) -> Steps:
    """Let a policy pick each of the task file's actions, from the task file's observations."""
    while True:
        yield from player.episode.step((yield Ask(policy, *features_and_mask(player))))


def act_at_random(player: Player) -> Steps:
    while True:
        allowed = player.episode.mask().nonzero()[0]
        yield from player.episode.step(allowed[player.rng.integers(len(allowed))])
