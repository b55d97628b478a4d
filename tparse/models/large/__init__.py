"""Heads over a frozen pretrained encoder."""
