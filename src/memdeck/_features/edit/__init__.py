"""Add, reword, replace and move facts, sections and notes."""
