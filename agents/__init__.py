"""Networks, learners and the recipes that train them."""

from orebound.agents.agent import Agent, load_agent

__all__ = ["Agent", "load_agent"]
