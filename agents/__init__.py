"""Networks, learners and the recipes that train them."""

from agents.agent import Agent, load_agent

__all__ = ["Agent", "load_agent"]
