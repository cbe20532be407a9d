"""Find facts by their words, and the facts that are related to one."""
