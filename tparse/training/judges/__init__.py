"""Focused contrastive training of judges."""
