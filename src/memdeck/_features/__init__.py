"""One folder for each thing that memdeck does, with its queries, its actions and its stored state."""
