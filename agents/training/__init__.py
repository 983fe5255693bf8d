"""A run: its stages, its folder and its logs."""
