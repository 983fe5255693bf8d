"""The options of the `diamond` recipe, which reach from the first log to the diamond."""
