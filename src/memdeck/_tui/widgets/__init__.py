"""What screens are made of. None of it knows of memory."""
