"""Minecraft worlds for reinforcement learning: a simulator, and real MineRL, behind one API."""
