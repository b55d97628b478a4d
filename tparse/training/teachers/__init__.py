"""What says which spans of raw text are phrases."""
