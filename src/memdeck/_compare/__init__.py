"""What two texts have in common, and what changed between them."""
