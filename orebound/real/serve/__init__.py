"""The simulator behind MineRL's socket protocol."""
