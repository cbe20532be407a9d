"""Antigravity, as measured on the engine in its SDK 0.1.22. Its CLI has never been run.

That engine was told the two file names, so the CLI may differ.
"""
