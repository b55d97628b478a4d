"""A parser that learns from the verdicts of judges, and from nothing else."""
