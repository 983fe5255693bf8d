"""The error for everything that a user can put right."""


class OreboundError(ValueError):
    """Bad input or a missing requirement. The command line shows its message alone."""
