"""The game's rules as tables, read by the simulator and the agents alike."""
