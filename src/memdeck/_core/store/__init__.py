"""The one write path: a plan is carried out whole or not at all, and recorded for undo."""
