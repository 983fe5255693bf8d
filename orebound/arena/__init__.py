"""Malmo-style arenas, described by task files.

A backend only builds a layout, obeys commands and reports senses. A `Match` holds the rules.
"""
