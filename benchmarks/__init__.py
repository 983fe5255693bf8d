"""Measurements of speed, scores and fidelity. Run each as python -m benchmarks.NAME."""

import orebound.utility  # noqa: F401  # sets torch's threads as the command line does
