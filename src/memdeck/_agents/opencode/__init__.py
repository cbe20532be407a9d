"""OpenCode, as measured with version 1.19.5."""
