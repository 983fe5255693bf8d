"""A world's state, and the reading and writing of its blocks and light."""
