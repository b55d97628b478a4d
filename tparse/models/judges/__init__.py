"""Grammaticality models, which score each span by its constituency tests."""
