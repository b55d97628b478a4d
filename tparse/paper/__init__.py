"""Roth and Çano's experiments, from text to tables; scripts/reproduce_paper.py runs them."""
