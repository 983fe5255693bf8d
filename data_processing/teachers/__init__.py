"""Players that read the simulator's ground truth. They label and demonstrate, and never score."""
