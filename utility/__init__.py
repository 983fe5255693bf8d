"""What a person or the competition harness runs."""
