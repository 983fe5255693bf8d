"""Measurements of speed, scores and fidelity. Run each as python -m benchmarks.NAME."""
