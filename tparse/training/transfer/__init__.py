"""Parsers for other languages: heads over a multilingual encoder, taught in English and then by cues."""
