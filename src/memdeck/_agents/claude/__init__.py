"""Claude Code, as measured on 2.1.358.

For Windows and macOS, the managed folders are named in its program, and the spellings of a project's folder come from
its users' bug reports: `C--code-shop` for `C:\\code\\shop`, in any letter case. Not known here: `--add-dir`,
`--settings` and `--agent`, a plugin's output styles, and plugin folders that only a marketplace names.
"""
