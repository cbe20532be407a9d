"""Read-only access to the machine."""
