"""Every operation, whole: choose, draft, warn.

An operation takes an `Action`, edits its draft and returns a label. Several compose on one action, and the caller
makes the plan once.
"""
