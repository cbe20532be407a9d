"""The commands. They never import Textual."""
