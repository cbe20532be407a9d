"""Delete facts everywhere, if need be for good, and find the traces that remain."""
