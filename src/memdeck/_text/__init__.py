"""Plain text: its encodings, its secrets, its differences, and how it is shown."""
