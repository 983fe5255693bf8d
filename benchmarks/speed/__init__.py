"""Times the simulator beside its peers, through the interfaces that users call."""
