"""A parsed sentence and its tree."""
