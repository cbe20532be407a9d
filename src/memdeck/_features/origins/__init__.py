"""Who saved a fact, when and after which words; and how often a file is read."""
