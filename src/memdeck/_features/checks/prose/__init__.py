"""What a fact's words and position say about how it is meant."""
