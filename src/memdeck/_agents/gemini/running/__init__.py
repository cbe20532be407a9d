"""Get a change to a running Gemini CLI, through the bridge or tmux."""
