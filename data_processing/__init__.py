"""MineRL's dataset format: download, read, record, segment."""
