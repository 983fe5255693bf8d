"""The one task type: its sections, its loaders, its rules in compiled code, the shipped tasks."""
