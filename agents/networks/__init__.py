"""Networks, and the parts to build them from."""
