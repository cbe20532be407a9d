"""The rules: a scope in, findings out."""
