"""The built-in Minecraft 1.11.2 simulator."""
