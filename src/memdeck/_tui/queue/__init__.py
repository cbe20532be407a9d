"""All that needs a decision, as rows: what they are, and which are left."""
