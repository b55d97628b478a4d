"""Sentences that the training text lacks."""
