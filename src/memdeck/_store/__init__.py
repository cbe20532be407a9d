"""The only code that writes: commits, the history, and memdeck's own state."""
