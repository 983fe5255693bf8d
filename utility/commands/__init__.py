"""One module for each subcommand. Each parses its own arguments, and imports late."""
