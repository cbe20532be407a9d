"""The model that tells what a fact means: getting it, running it, and keeping its vectors."""
