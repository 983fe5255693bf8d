"""The competition's evaluation entry point. It obeys the MINERL_* variables and reads train/."""

from orebound.utility.cli import as_entry_point
from orebound.utility.submission import test as main

if __name__ == "__main__":
    as_entry_point(main, "evaluate")
