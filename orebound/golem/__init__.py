"""Golem Globe, a Wumpus World. Its rules run in Python, and the 3D world only shows them."""
