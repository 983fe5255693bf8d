"""The first-person picture."""
