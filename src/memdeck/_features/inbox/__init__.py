"""Decide on what an agent proposes, or saved without asking."""
