"""Codex CLI, as measured on 0.177.3.

That was through `codex exec` and `codex exec resume --last`. Not measured: the system's `config.toml`, that
`memories_v2` has the same layout, and whether a deleted fact stays deleted under a real model.
"""
