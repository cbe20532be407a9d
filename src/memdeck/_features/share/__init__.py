"""One source of instructions, which every agent gets once."""
