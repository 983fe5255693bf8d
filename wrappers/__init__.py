"""Between a backend and a learner: grouped actions, options, shaped rewards, the sample budget."""
