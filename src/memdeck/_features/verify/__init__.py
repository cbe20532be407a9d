"""The user's own agent holds facts against the code. memdeck checks its evidence, and the user decides."""
