"""What a person or the competition harness runs."""

import os

# Torch and the simulator take turns on the same cores. By default torch's idle threads spin for
# milliseconds, in the simulator's way. This is read once, when torch is first imported.
os.environ.setdefault("GOMP_SPINCOUNT", "10000")
