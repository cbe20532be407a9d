"""Gemini CLI, as measured on 0.72.0.

The rules for Windows and macOS are read from its source. On Windows it skips system settings that others than
administrators may write, and memdeck, which reads no access lists, counts them.
"""
