"""What the 2019 grader starts. EVALUATION_STAGE picks all, training, testing or manager."""

from orebound.utility import harness, submission
from orebound.utility.cli import as_program

if __name__ == "__main__":
    as_program(lambda: harness.run(submission.train, submission.test))
