"""A task's rules in compiled code: its own actions, rewards, endings and observations.

They read raw observations and know nothing of the simulator, so every backend shares them.
"""
