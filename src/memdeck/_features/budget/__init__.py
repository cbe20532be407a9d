"""Where the startup tokens go, and loading a section only when it is needed."""
