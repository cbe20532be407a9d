"""Take private memory to a folder, and offer what a folder or another agent has."""
