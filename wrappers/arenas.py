"""Programs for any arena."""

from orebound.wrappers.player import Player
from orebound.wrappers.programs import Ask, Features, Policy, Steps


def features_of(player: Player) -> Features:
    return player.malmo.features()


def choose_actions(policy: Policy, player: Player) -> Steps:
    """Let a policy pick each of the task file's actions, from the task file's observations."""
    episode = player.malmo
    while True:
        yield from episode.step((yield Ask(policy, episode.features(), episode.mask())))


def act_at_random(player: Player) -> Steps:
    while True:
        allowed = player.episode.mask().nonzero()[0]
        yield from player.episode.step(allowed[player.rng.integers(len(allowed))])
