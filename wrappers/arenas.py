"""Programs for any arena."""

from orebound.wrappers.player import Player
from orebound.wrappers.programs import Ask, Features, Policy, Steps


def features_of(player: Player) -> Features:
    return player.match.features()


def choose_actions(policy: Policy, player: Player) -> Steps:
    """Let a policy pick each of the task file's actions, from the task file's observations."""
    match = player.match
    while True:
        yield from match.step((yield Ask(policy, match.features(), match.mask())))


def act_at_random(player: Player) -> Steps:
    while True:
        allowed = player.match.mask().nonzero()[0]
        yield from player.match.step(allowed[player.rng.integers(len(allowed))])
