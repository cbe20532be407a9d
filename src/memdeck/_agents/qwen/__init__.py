"""Qwen Code, as measured with version 0.24.4."""
