"""Golem Globe, a Wumpus World. Its maps and rules, which need no 3D world."""
