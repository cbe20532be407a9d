"""A snapshot and the user's choice, made into a plan."""
