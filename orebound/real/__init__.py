"""Real MineRL: the backend that drives it, and the server that stands in for its game."""
