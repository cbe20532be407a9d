"""A project as both front ends use it: scan gives a snapshot, and commit takes a plan."""
