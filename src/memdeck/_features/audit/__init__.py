"""Go through the facts that are there already, the most doubtful first."""
