"""Bolt, as read from its source around version 1.20. It has never been run against memdeck.

Kilo CLI 7.7.9, whose store differs in its folder and in one word, confirms the manifest, `state.json`, the three fact
files, the rebuilding of the index, and the bytes of 46 operations of saving and removing. Only read from the source:
the folder's name, the queue, the ledgers, the lock, the digests, the team file, recall and the instruction files.
"""
