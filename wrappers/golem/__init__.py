"""How agents see and move in Golem Globe. Nothing here reads the true map."""
