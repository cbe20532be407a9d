"""Undo, redo, and committing a change to git."""
