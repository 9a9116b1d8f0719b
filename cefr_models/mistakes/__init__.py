"""Which differences between a learner's sentence and a better one are really mistakes."""
