"""Shows an episode to a person: as a video, or in a window."""
