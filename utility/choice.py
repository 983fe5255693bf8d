"""The agent and the task that a command's flags name."""

from agents import Agent, load_agent
from agents.recipes import find_task
from orebound.task import Task
from utility import jobs


def agent_and_task(agent_name: str | None, task_name: str | None) -> tuple[Agent, Task]:
    task = find_task(task_name or "diamond")
    agent = load_agent(agent_name) if agent_name else jobs.trained_or_shipped(task)
    return agent, task if task_name else agent.task
