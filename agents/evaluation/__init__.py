"""Scores our agents and other people's on unseen worlds."""
