"""Where chunks come from: the seeded generator, and real saves."""
