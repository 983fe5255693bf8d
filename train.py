"""The competition's training entry point. It obeys the MINERL_* variables and writes train/."""

from orebound.utility.cli import as_entry_point
from orebound.utility.submission import train as main

if __name__ == "__main__":
    as_entry_point(main, "train")
